/* SPDX-License-Identifier: BSD-3-Clause */
/* Opens and drains the samplers of evfit mem. */
#include "sampling.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "commands.h"
#include "message.h"

enum {
	DRAIN_BATCH = 512,
	/* Under a flood, the preload library still gets its turns. */
	BATCHES_A_TURN = 256,
	/* To read an event, the kernel visits its copy in each thread. */
	LOSS_INTERVAL_NS = 200 * 1000 * 1000,
	/* Beside time samples these only add detail, so their periods are this many times longer.
	 */
	HARDWARE_PERIOD_FACTOR = 13,
	FAULT_PERIOD_FACTOR = 61,
};

/* Each event takes a descriptor for each CPU. The command has been forked, and keeps its limit. */
static void raise_descriptor_limit(void)
{
	struct rlimit limit;

	if (getrlimit(RLIMIT_NOFILE, &limit) != 0)
		return;
	limit.rlim_cur = limit.rlim_max;
	setrlimit(RLIMIT_NOFILE, &limit);
}

static void on_task_record(const struct evfit_task_record *record, void *argument)
{
	struct sampling *sampling = argument;

	sampling->live_tasks += record->change == EVFIT_TASK_FORK;
	sampling->live_tasks -= record->change == EVFIT_TASK_EXIT;
	if (sampling->chooses_rate)
		short_threads_follow(&sampling->short_threads, record);
	recorder_add_task(sampling->recorder, record);
}

static bool add_sampler(struct sampling *sampling, const char *event, pid_t pid,
			uint32_t period_factor)
{
	const struct evfit_options options = { .size = sizeof(options),
					       .pid = pid,
					       .flags = EVFIT_INHERIT | EVFIT_ON_EXEC };
	struct evfit_sampler_options extras = { .size = sizeof(extras),
						.period_factor = period_factor };

	if (sampling->count) {
		extras.output = sampling->samplers[0];
	} else {
		extras.visit = on_task_record;
		extras.argument = sampling;
	}
	if (evfit_sampler_open(event, &options, &extras, &sampling->samplers[sampling->count]) !=
	    EVFIT_OK)
		return false;
	sampling->count++;
	return true;
}

/* A machine that has no such hardware needs no note; a user who could have it does. */
static void add_hardware(struct sampling *sampling, pid_t pid)
{
	const size_t before = sampling->count;
	const struct evfit_refusal *refusal = NULL;

	if (add_sampler(sampling, "MEM_SAMPLES", pid, HARDWARE_PERIOD_FACTOR))
		refusal = evfit_sampler_source(sampling->samplers[before])->hardware;
	else if (before > 0)
		refusal = evfit_last_refusal();
	if (refusal && refusal->fix)
		sampling->missing_hardware = format_text(
			"The sampling hardware, which adds levels and latencies, is not "
			"used: %s. Fix: %s.",
			refusal->cause, refusal->fix);
	if (refusal && sampling->count > before)
		evfit_sampler_free(sampling->samplers[--sampling->count]);
}

static int open_default(struct sampling *sampling, pid_t pid)
{
	if (!add_sampler(sampling, "MEM_TIME", pid, 1)) {
		if (evfit_last_refusal()->status != EVFIT_EUNSUPPORTED)
			return refused("MEM_TIME");
		warning("no data can be ranked by its time: %s", evfit_last_refusal()->cause);
	}
	add_hardware(sampling, pid);
	if (!add_sampler(sampling, "MEM_FAULTS", pid, FAULT_PERIOD_FACTOR))
		return refused("MEM_FAULTS");
	return STATUS_OK;
}

int sampling_open(struct sampling *sampling, const char *event, pid_t pid)
{
	*sampling = (struct sampling){ .chooses_rate = true, .live_tasks = 1 };
	raise_descriptor_limit();
	if (!event)
		return open_default(sampling, pid);
	if (!add_sampler(sampling, event, pid, 1))
		return refused(event);
	/* A period that the user chose is kept, and so is every fault that was asked for. */
	sampling->chooses_rate =
		evfit_sampler_source(sampling->samplers[0])->source == EVFIT_SOURCE_TIME &&
		!strcasestr(event, "period");
	return STATUS_OK;
}

void sampling_close(struct sampling *sampling)
{
	short_threads_free(&sampling->short_threads);
	while (sampling->count)
		evfit_sampler_free(sampling->samplers[--sampling->count]);
	free(sampling->missing_hardware);
}

static bool is_routine(const struct evfit_remark *remark)
{
	/* The report says the last four in its own way. */
	static const char *const rules[] = { "each-cpu",     "clock-ignores-domain", "sight",
					     "lost-samples", "lost-changes",	     "throttled" };

	for (size_t i = 0; i < ARRAY_SIZE(rules); i++)
		if (strcmp(remark->rule, rules[i]) == 0)
			return true;
	return false;
}

/* A move's reason is a predicate, which `subject` makes a sentence. */
static void note_remarks(struct recorder *recorder, const char *subject,
			 const struct evfit_remark *remark)
{
	for (; remark; remark = remark->next) {
		if (is_routine(remark))
			continue;

		char *text = format_text("%s%s%s", subject, remark->reason,
					 fnmatch("*.", remark->reason, 0) == 0 ? "" : ".");

		if (!*subject)
			*text = (char)toupper((unsigned char)*text);
		recorder_add_note(recorder, text);
		free(text);
	}
}

/* At the start, in case evfit is killed, and again at the end. Reports drop the repeats. */
static void note_decisions(const struct sampling *sampling)
{
	for (size_t i = 0; i < sampling->count; i++) {
		struct evfit_decision *decision;

		if (evfit_sampler_explain(sampling->samplers[i], &decision) != EVFIT_OK)
			continue;
		note_remarks(sampling->recorder, "evfit ", decision->moves);
		note_remarks(sampling->recorder, "", decision->notes);
		evfit_decision_free(decision);
	}
}

void sampling_record_to(struct sampling *sampling, struct recorder *recorder)
{
	sampling->recorder = recorder;
	for (size_t i = 1; i < sampling->count; i++) {
		const struct evfit_sample_source *source =
			evfit_sampler_source(sampling->samplers[i]);

		recorder_add_source(recorder, source->description, source->limits);
	}
	if (sampling->missing_hardware)
		recorder_add_note(recorder, sampling->missing_hardware);
	note_decisions(sampling);
}

static void count_losses(struct sampling *sampling)
{
	struct loss_record loss = { 0 };

	for (size_t i = 0; i < sampling->count; i++) {
		struct evfit_sample_totals totals;

		if (evfit_sampler_totals(sampling->samplers[i], &totals, sizeof(totals)) !=
		    EVFIT_OK)
			return;
		loss.lost += totals.lost;
		loss.throttled += totals.throttled;
		loss.lost_changes += totals.lost_changes;
	}
	sampling->loss = loss;
}

static void record_batch(struct sampling *sampling, struct evfit_sample *samples, size_t count)
{
	const uint64_t file_size = recorder_file_size(sampling->recorder);
	size_t kept = 0;

	for (size_t i = 0; i < count; i++)
		if (!sampling->chooses_rate ||
		    (short_threads_keep(&sampling->short_threads, &samples[i]) &&
		     thinning_keeps(&sampling->thinning, &samples[i], file_size)))
			samples[kept++] = samples[i];
	recorder_add_samples(sampling->recorder, samples, kept);
}

bool sampling_drain(struct sampling *sampling, uint64_t now)
{
	struct evfit_sample samples[DRAIN_BATCH];
	int count = DRAIN_BATCH;

	for (int batches = 0; count == DRAIN_BATCH && batches < BATCHES_A_TURN; batches++) {
		count = evfit_sampler_drain(sampling->samplers[0], samples, DRAIN_BATCH,
					    sizeof(*samples));
		if (count > 0)
			record_batch(sampling, samples, (size_t)count);
	}
	if (now && sampling->chooses_rate && count < DRAIN_BATCH)
		short_threads_adapt(&sampling->short_threads, sampling->samplers[0], now);
	if (now >= sampling->loss_due) {
		count_losses(sampling);
		sampling->loss_due = now + LOSS_INTERVAL_NS;
	}
	return count < DRAIN_BATCH;
}

void sampling_finish(struct sampling *sampling)
{
	for (size_t i = 0; i < sampling->count; i++)
		evfit_sampler_stop(sampling->samplers[i]);
	while (!sampling_drain(sampling, 0))
		continue;
	count_losses(sampling);
	note_decisions(sampling);
	if (sampling->live_tasks > 0 && !sampling->loss.lost_changes)
		recorder_add_note(
			sampling->recorder,
			"Sampling ended with the command, while a child that it had started "
			"was still running. To sample all of it, make the command wait.");
}
