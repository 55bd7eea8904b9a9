/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Tells which of a directory's files belong to one run. Some launchers do not name their jobs, and
 * a job may start a program many times, so the ranks of a run are known by running at one time.
 */
#include "runs.h"

#include <stdlib.h>
#include <string.h>

#include "mem/format.h"

/* Ranks that end sooner than this may well miss each other, by up to STAGGER_NS. */
#define BRIEF_NS UINT64_C(1000000000)
#define STAGGER_NS (5 * BRIEF_NS)

struct run {
	const struct run_file *first;
	uint64_t ended;
	bool is_brief;
};

struct grouping {
	ARRAY(struct run) runs;
	struct table by_launch, ranks;
};

static uint64_t start_of(const struct run_file *file)
{
	return file->launch ? file->launch : file->started;
}

static int compare_starts(const void *left, const void *right)
{
	const struct run_file *a = left, *b = right;

	if (start_of(a) != start_of(b))
		return ORDER(start_of(a), start_of(b));
	if (a->has_samples != b->has_samples)
		return ORDER(b->has_samples, a->has_samples);
	return strcmp(a->path, b->path);
}

static int compare_ranks(const void *left, const void *right)
{
	const struct run_file *a = left, *b = right;

	if (a->run != b->run)
		return ORDER(a->run, b->run);
	return a->rank != b->rank ? ORDER(a->rank, b->rank) : compare_starts(a, b);
}

static bool *has_rank(struct grouping *grouping, size_t run, uint64_t rank)
{
	const uint64_t key[] = { run, rank };

	return table_get(&grouping->ranks, key, sizeof(key), sizeof(bool), NULL);
}

static bool is_brief(const struct run_file *file)
{
	return file->ended < start_of(file) + BRIEF_NS;
}

static bool overlaps(struct grouping *grouping, size_t number, const struct run_file *file)
{
	const struct run *run = &grouping->runs.items[number - 1];

	if (run->first->job != file->job || start_of(file) > run->ended)
		return false;
	/* A program that evfit did not launch may have children, each with a report. */
	if (!file->launch && !file->has_samples && !run->first->launch && !run->first->has_samples)
		return true;
	return file->rank != MISSING && run->first->rank != MISSING &&
	       !*has_rank(grouping, number, file->rank);
}

static bool just_missed(struct grouping *grouping, size_t number, const struct run_file *file)
{
	const struct run *run = &grouping->runs.items[number - 1];

	return run->is_brief && is_brief(file) && start_of(file) < run->ended + STAGGER_NS &&
	       run->first->job == file->job && run->first->command == file->command &&
	       file->rank != MISSING && run->first->rank != MISSING &&
	       !*has_rank(grouping, number, file->rank);
}

/* The latest that fits, so that a run which lost a rank takes none from the next. 0 if none does.
 */
static size_t find_run(struct grouping *grouping, const struct run_file *file)
{
	for (size_t number = grouping->runs.count; number > 0; number--) {
		if (overlaps(grouping, number, file))
			return number;
	}
	for (size_t number = grouping->runs.count; number > 0; number--) {
		if (just_missed(grouping, number, file))
			return number;
	}
	return 0;
}

static void place(struct grouping *grouping, struct run_file *file)
{
	size_t *of_launch = table_get(&grouping->by_launch, &file->launch, sizeof(file->launch),
				      sizeof(size_t), NULL);

	file->run = file->launch && !file->has_samples ? *of_launch : 0;
	if (!file->run)
		file->run = find_run(grouping, file);
	if (!file->run) {
		*APPEND(&grouping->runs) = (struct run){ file, 0, true };
		file->run = grouping->runs.count;
	}
	*of_launch = file->run;

	struct run *run = &grouping->runs.items[file->run - 1];

	*has_rank(grouping, file->run, file->rank) = true;
	run->is_brief = run->is_brief && is_brief(file);
	if (file->ended > run->ended)
		run->ended = file->ended;
}

size_t number_runs(run_files *files)
{
	struct grouping grouping = { 0 };

	SORT(files, compare_starts);
	for (size_t i = 0; i < files->count; i++)
		place(&grouping, &files->items[i]);
	free(grouping.runs.items);
	table_free(&grouping.by_launch);
	table_free(&grouping.ranks);
	SORT(files, compare_ranks);
	return grouping.runs.count;
}
