/* SPDX-License-Identifier: BSD-3-Clause */
/* Finds the programs that start short threads, and samples them with a faster clock. */
#include "short_threads.h"

#include <stdlib.h>

#include "mem/heap/clock.h"

enum {
	FAST_PERIOD_NS = 100003,
	/* One in this many of its samples is kept. */
	SPEED_UP = 10,
	/*
	 * These times are CPU time, so that a busy machine changes nothing. A thread loses half a
	 * period on average, which is an eighth of this.
	 */
	SHORT_NS = 4 * 1000 * 1000,
	/* So many of them within this time start the faster clock, and none for as long ends it. */
	ENOUGH = 32,
	SERIES_NS = 1000 * 1000 * 1000,
};

struct thread {
	uint64_t began, sampled_time;
	uint32_t creator;
	bool has_fast_clock;
};

static struct thread *thread_of(struct short_threads *state, uint32_t tid)
{
	return table_get(&state->threads, &tid, sizeof(tid), sizeof(struct thread), NULL);
}

static bool has_fast_clock(struct short_threads *state, uint32_t tid, uint64_t time)
{
	if (!state->sampler || time < state->since)
		return false;

	const struct thread *thread = thread_of(state, tid);

	return tid == state->target || (thread->has_fast_clock && thread->began >= state->since);
}

void short_threads_follow(struct short_threads *state, const struct evfit_task_record *record)
{
	if (record->change == EVFIT_TASK_FORK) {
		struct thread *thread = thread_of(state, record->tid);

		thread->began = record->time;
		thread->creator = record->parent_tid;
		thread->has_fast_clock = has_fast_clock(state, record->parent_tid, record->time);
	}
	/* A script's short processes are no reason to slow the program that it goes on to start. */
	if (record->change == EVFIT_TASK_EXIT && record->tid != record->pid)
		*APPEND(&state->ended) = record->tid;
}

static void count_short_thread(struct short_threads *state, const struct thread *thread)
{
	if (state->sampled_time > state->first_end + SERIES_NS) {
		state->first_end = state->sampled_time;
		state->count = 0;
	}
	state->count++;
	state->creator = thread->creator;
	state->last_end = state->sampled_time;
}

/* Each CPU has its own ring, so a thread's end may come before its beginning and its samples. */
static void judge_ended_threads(struct short_threads *state)
{
	for (size_t i = 0; i < state->ended.count; i++) {
		struct thread *thread = thread_of(state, state->ended.items[i]);

		if (thread->began && thread->sampled_time < SHORT_NS)
			count_short_thread(state, thread);
		thread->sampled_time = 0;
	}
	state->ended.count = 0;
}

static void start_fast_clock(struct short_threads *state, struct evfit_sampler *output,
			     uint64_t now)
{
	const struct evfit_options options = { .size = sizeof(options),
					       .pid = (pid_t)state->creator,
					       .flags = EVFIT_INHERIT };
	const struct evfit_sampler_options extras = { .size = sizeof(extras),
						      .output = output,
						      .period = FAST_PERIOD_NS };
	const uint64_t before = clock_ns(CLOCK_MONOTONIC);

	state->count = 0;
	if (evfit_sampler_open("MEM_TIME", &options, &extras, &state->sampler) != EVFIT_OK)
		return;
	if (evfit_sampler_start(state->sampler) != EVFIT_OK) {
		evfit_sampler_free(state->sampler);
		state->sampler = NULL;
	}
	/* A thread that began meanwhile may have the clock on only some CPUs. */
	state->since = now + (clock_ns(CLOCK_MONOTONIC) - before);
	state->target = state->creator;
}

void short_threads_adapt(struct short_threads *state, struct evfit_sampler *output, uint64_t now)
{
	judge_ended_threads(state);
	if (!state->sampler && state->count >= ENOUGH) {
		start_fast_clock(state, output, now);
	} else if (state->sampler && state->sampled_time > state->last_end + SERIES_NS) {
		evfit_sampler_free(state->sampler);
		state->sampler = NULL;
		state->count = 0;
	}
}

bool short_threads_keep(struct short_threads *state, struct evfit_sample *sample)
{
	if (sample->source != EVFIT_SOURCE_TIME)
		return true;

	const bool is_fast = sample->period == FAST_PERIOD_NS;

	if (is_fast != has_fast_clock(state, sample->tid, sample->time))
		return false;
	state->sampled_time += sample->period;
	thread_of(state, sample->tid)->sampled_time += sample->period;
	if (!is_fast)
		return true;
	sample->period *= SPEED_UP;
	return random() % SPEED_UP == 0;
}

void short_threads_free(struct short_threads *state)
{
	evfit_sampler_free(state->sampler);
	table_free(&state->threads);
	free(state->ended.items);
}
