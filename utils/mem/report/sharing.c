/* SPDX-License-Identifier: BSD-3-Clause */
/* Finds the cache lines that threads contend for. */
#include "sharing.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "message.h"

/*
 * Threads use a line at the same time if their samples on it alternate closely while both run.
 * Threads that take turns do not give such samples. Hardware may also see the line change hands.
 * The time on a line counts from one alternation until a while after it.
 */
enum {
	ALTERNATION_PERIODS = 4,
	CONTENDED_PERIODS = 100,

	/* A line is listed if it has all of these. */
	LEAST_ALTERNATIONS = 3,
	LEAST_SAMPLES = 20,
	LEAST_STORES = 2,
	LEAST_PERCENT_OF_THREADS = 2, /* of the time of the threads that use it */
	LEAST_PERCENT_OF_OTHERS = 5,  /* of its time, outside the thread that has most */

	SHORTEST_LINE = 16,
	LONGEST_LINE = 256,
	/* Only the last few samples of each thread matter, and a small table stays in the cache. */
	LEAST_RECENT_BITS = 9,
	MOST_RECENT_BITS = 14,
	RECENT_LINES_A_THREAD = 64,
};

struct thread {
	double weight;
	uint64_t last_time, running_since;
};

struct cache_line {
	struct tally tally;
	uint64_t pid;
	uint64_t alternations, stores;
	ARRAY(struct shared_access *) accesses;
};

struct recent_line {
	uint64_t pid, number;
	uint64_t thread, time; /* of the latest sample */
	uint64_t other_time;   /* of the latest in another thread than that; 0 if none */
	uint64_t contended_until;
	struct cache_line *line;
};

struct contention {
	const struct input *input;
	int line_bits, recent_bits;
	uint64_t period; /* of the latest time sample */
	struct table threads, lines, accesses;
	struct recent_line recent[1 << MOST_RECENT_BITS];
};

struct contention *contention_begin(const struct input *input)
{
	struct contention *contention = must(calloc(1, sizeof(*contention)));
	const uint64_t size = MIN(MAX(input->machine.cache_line, SHORTEST_LINE), LONGEST_LINE);

	contention->input = input;
	contention->recent_bits = LEAST_RECENT_BITS;
	contention->line_bits = 63 - __builtin_clzll(size);
	return contention;
}

static struct thread *thread_of(struct contention *contention, uint64_t pid, uint64_t number)
{
	const uint64_t key[] = { pid, number };

	return table_get(&contention->threads, key, sizeof(key), sizeof(struct thread), NULL);
}

/* A thread that runs without a break is sampled once in each period. */
static const struct thread *follow_thread(struct contention *contention,
					  const struct sample_record *sample)
{
	struct thread *thread = thread_of(contention, sample->pid, sample->thread);

	if (contention->threads.count * RECENT_LINES_A_THREAD >> contention->recent_bits)
		contention->recent_bits = MIN(contention->recent_bits + 1, MOST_RECENT_BITS);
	if (thread->weight == 0 || sample->time - thread->last_time > sample->period * 3 / 2)
		thread->running_since = sample->time;
	thread->last_time = sample->time;
	thread->weight += (double)period_of(sample);
	return thread;
}

/* NULL if a contended line has its slot. */
static struct recent_line *recent_line_of(struct contention *contention,
					  const struct sample_record *sample)
{
	const uint64_t number = sample->address >> contention->line_bits;
	const uint64_t hash = (number + (sample->pid << 40)) * 0x9e3779b97f4a7c15;
	struct recent_line *recent = &contention->recent[hash >> (64 - contention->recent_bits)];

	if (recent->number == number && recent->pid == sample->pid)
		return recent;
	if (sample->time < recent->contended_until)
		return NULL;
	*recent = (struct recent_line){ .pid = sample->pid,
					.number = number,
					.thread = sample->thread };
	return recent;
}

static void note_alternation(struct contention *contention, struct recent_line *recent,
			     uint64_t time)
{
	const uint64_t key[] = { recent->pid, recent->number };

	if (!recent->line)
		recent->line = table_get(&contention->lines, key, sizeof(key),
					 sizeof(*recent->line), NULL);
	recent->line->pid = recent->pid;
	recent->line->alternations++;
	recent->contended_until = time + CONTENDED_PERIODS * contention->period;
}

static void add_access(struct contention *contention, struct cache_line *line,
		       const struct sample_record *sample)
{
	const double weight = (double)period_of(sample);
	const struct tally tally = { .samples = 1, .weight = weight, .squares = weight * weight };
	const struct shared_access new = {
		.object = contention->input->objects.items[sample->object],
		.place = contention->input->places.items[sample->place],
		.thread = sample->thread,
		.offset = sample->offset,
		.size = MIN(MAX(sample->size, 1), LONGEST_LINE),
		.byte = sample->address & ((1U << contention->line_bits) - 1),
	};
	const uint64_t key[] = { (uintptr_t)line,
				 (uintptr_t) new.object,
				 (uintptr_t) new.place,
				 new.thread,
				 new.byte,
				 new.size };
	bool added;
	struct shared_access *access =
		table_get(&contention->accesses, key, sizeof(key), sizeof(*access), &added);

	if (added) {
		*access = new;
		*APPEND(&line->accesses) = access;
	}
	tally_add(&access->tally, &tally);
	tally_add(&line->tally, &tally);
	/* The time of an update falls on its load, since a store does not wait for its line. */
	if (sample->access == EVFIT_ACCESS_STORE || (sample->flags & SAMPLE_UPDATE)) {
		access->stores++;
		line->stores++;
	}
}

static bool alternates(const struct recent_line *recent, const struct thread *thread,
		       const struct sample_record *sample)
{
	return sample->thread != recent->thread && recent->other_time &&
	       sample->time - recent->other_time <= ALTERNATION_PERIODS * sample->period &&
	       thread->running_since < recent->time;
}

static void add_time(struct contention *contention, const struct sample_record *sample)
{
	const struct thread *thread = follow_thread(contention, sample);

	if (sample->address == MISSING || (sample->flags & SAMPLE_INEXACT))
		return;
	struct recent_line *recent = recent_line_of(contention, sample);

	if (!recent)
		return;
	if (alternates(recent, thread, sample))
		note_alternation(contention, recent, sample->time);
	if (sample->thread != recent->thread)
		recent->other_time = recent->time;
	recent->thread = sample->thread;
	recent->time = sample->time;
	if (sample->time < recent->contended_until)
		add_access(contention, recent->line, sample);
}

void contention_add(struct contention *contention, const struct sample_record *sample)
{
	if (sample->source == EVFIT_SOURCE_TIME) {
		contention->period = sample->period;
		add_time(contention, sample);
	} else if (sample->flags & SAMPLE_CONTENDED) {
		struct recent_line *recent = recent_line_of(contention, sample);

		if (recent)
			note_alternation(contention, recent, sample->time);
	}
}

static int compare_threads(const void *left, const void *right)
{
	return ORDER((*(struct shared_access *const *)left)->thread,
		     (*(struct shared_access *const *)right)->thread);
}

/* A line that one thread uses all the time, and others hardly, is hot and not contended. */
static bool is_costly(struct contention *contention, struct cache_line *line)
{
	const double weight = line->tally.weight;
	double threads_weight = 0, own = 0, most = 0;

	if (line->alternations < LEAST_ALTERNATIONS || line->tally.samples < LEAST_SAMPLES ||
	    line->stores < LEAST_STORES)
		return false;
	SORT(&line->accesses, compare_threads);
	for (size_t i = 0; i < line->accesses.count; i++) {
		const struct shared_access *access = line->accesses.items[i];

		if (i == 0 || access->thread != line->accesses.items[i - 1]->thread) {
			threads_weight += thread_of(contention, line->pid, access->thread)->weight;
			own = 0;
		}
		own += access->tally.weight;
		RAISE(most, own);
	}
	return percent(weight, threads_weight) >= LEAST_PERCENT_OF_THREADS &&
	       percent(weight - most, weight) >= LEAST_PERCENT_OF_OTHERS;
}

static uint64_t end_of(const struct shared_access *access)
{
	return MIN(access->byte + access->size, LONGEST_LINE);
}

/* Whether most of the time is on bytes that are stored to, and that several threads use. */
static bool is_truly_shared(const struct cache_line *line)
{
	struct {
		uint64_t thread;
		bool used, shared, stored;
	} bytes[LONGEST_LINE] = { 0 };
	double weight = 0;

	for (size_t i = 0; i < line->accesses.count; i++) {
		const struct shared_access *access = line->accesses.items[i];

		for (uint64_t at = access->byte; at < end_of(access); at++) {
			bytes[at].shared |= bytes[at].used && bytes[at].thread != access->thread;
			bytes[at].stored |= access->stores > 0;
			bytes[at].thread = access->thread;
			bytes[at].used = true;
		}
	}
	for (size_t i = 0; i < line->accesses.count; i++) {
		const struct shared_access *access = line->accesses.items[i];
		bool conflicts = false;

		for (uint64_t at = access->byte; at < end_of(access); at++)
			conflicts |= bytes[at].shared && bytes[at].stored;
		if (conflicts)
			weight += access->tally.weight;
	}
	return 2 * weight > line->tally.weight;
}

static struct sharing *sharing_of(struct profile *profile, const struct cache_line *line)
{
	const struct shared_access *heaviest = line->accesses.items[0];
	uint64_t offset = UINT64_MAX;

	for (size_t i = 0; i < line->accesses.count; i++) {
		if (line->accesses.items[i]->tally.weight > heaviest->tally.weight)
			heaviest = line->accesses.items[i];
	}
	for (size_t i = 0; i < line->accesses.count; i++) {
		if (line->accesses.items[i]->object == heaviest->object)
			offset = MIN(offset, line->accesses.items[i]->offset);
	}
	const bool is_true = is_truly_shared(line);
	const uint64_t key[] = { (uintptr_t)heaviest->object, offset, is_true };
	bool added;
	struct sharing *sharing =
		table_get(&profile->sharing_by_offset, key, sizeof(key), sizeof(*sharing), &added);

	if (added) {
		*sharing = (struct sharing){ .object = heaviest->object,
					     .offset = offset,
					     .is_true = is_true };
		*APPEND(&profile->sharing) = sharing;
	}
	return sharing;
}

static void list_line(struct profile *profile, const struct cache_line *line)
{
	struct sharing *sharing = sharing_of(profile, line);

	tally_add(&sharing->tally, &line->tally);
	for (size_t i = 0; i < line->accesses.count; i++)
		*APPEND(&sharing->accesses) = *line->accesses.items[i];
}

void contention_end(struct contention *contention, struct profile *profile)
{
	struct cache_line *line;

	for (size_t cursor = 0; (line = table_next(&contention->lines, &cursor));) {
		if (is_costly(contention, line))
			list_line(profile, line);
		free(line->accesses.items);
	}
	table_free(&contention->threads);
	table_free(&contention->lines);
	table_free(&contention->accesses);
	free(contention);
}

static int compare_identities(const void *left, const void *right)
{
	const struct shared_access *a = left, *b = right;

	if (a->thread != b->thread)
		return ORDER(a->thread, b->thread);
	if (a->object != b->object)
		return ORDER(a->object->number, b->object->number);
	if (a->offset != b->offset)
		return ORDER(a->offset, b->offset);
	return strcmp(a->place->name, b->place->name);
}

static int compare_accesses(const void *left, const void *right)
{
	const int order = tally_compare(&((const struct shared_access *)left)->tally,
					&((const struct shared_access *)right)->tally);

	return order ? order : compare_identities(left, right);
}

/* Ranks repeat each other's accesses. */
static void merge_accesses(struct sharing *sharing)
{
	struct shared_access *kept = sharing->accesses.items;

	SORT(&sharing->accesses, compare_identities);
	for (size_t i = 1; i < sharing->accesses.count; i++) {
		const struct shared_access *next = &sharing->accesses.items[i];

		if (compare_identities(kept, next) != 0) {
			*++kept = *next;
			continue;
		}
		tally_add(&kept->tally, &next->tally);
		kept->stores += next->stores;
		RAISE(kept->size, next->size);
	}
	sharing->accesses.count = (size_t)(kept - sharing->accesses.items) + 1;
	SORT(&sharing->accesses, compare_accesses);
}

static int compare_sharing(const void *left, const void *right)
{
	const struct sharing *a = *(struct sharing *const *)left,
			     *b = *(struct sharing *const *)right;
	const int order = tally_compare(&a->tally, &b->tally);

	return order ? order : ORDER(a->offset, b->offset);
}

void sharing_sort(struct profile *profile)
{
	for (size_t i = 0; i < profile->sharing.count; i++)
		merge_accesses(profile->sharing.items[i]);
	SORT(&profile->sharing, compare_sharing);
}

void sharing_free(struct profile *profile)
{
	for (size_t i = 0; i < profile->sharing.count; i++)
		free(profile->sharing.items[i]->accesses.items);
	free(profile->sharing.items);
	table_free(&profile->sharing_by_offset);
}
