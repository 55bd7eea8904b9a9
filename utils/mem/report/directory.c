/* SPDX-License-Identifier: BSD-3-Clause */
/* Finds the files in a directory, and which of them belong to one run. */
#include "directory.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "mem/labels.h"
#include "message.h"
#include "reader.h"

enum {
	OTHER_RUNS_NAMED = 5
};

struct found {
	const char *path, *command;
	uint64_t started, job, rank;
	size_t run;
};

typedef ARRAY(struct found) found_files;

/* Reports are often saved next to their samples. */
static int may_be_input(const struct dirent *entry)
{
	return entry->d_name[0] != '.' && entry->d_type != DT_DIR &&
	       fnmatch("*.html", entry->d_name, 0) != 0;
}

static void peek(found_files *files, struct profile *profile, const char *path)
{
	struct reader *reader = reader_open(path);
	struct record record;

	if (reader_next(reader, &record))
		*APPEND(files) = (struct found){
			table_intern(&profile->texts, path),
			table_intern(&profile->texts, record.run.command),
			record.run.started,
			record.run.job,
			record.run.rank,
			0,
		};
	else
		profile_add_problem(profile, path, reader->problem);
	reader_close(reader);
}

static int compare_starts(const void *left, const void *right)
{
	const struct found *a = left, *b = right;

	return a->started != b->started ? ORDER(a->started, b->started) : strcmp(a->path, b->path);
}

static int compare_ranks(const void *left, const void *right)
{
	const struct found *a = left, *b = right;

	if (a->run != b->run)
		return ORDER(a->run, b->run);
	return a->rank != b->rank ? ORDER(a->rank, b->rank) : compare_starts(a, b);
}

/*
 * A file without a rank is a run by itself. A job may run evfit several times, and some launchers
 * do not name their jobs, so each rank's nth file goes to its job's nth run. Returns how many.
 */
static size_t number_runs(found_files *files)
{
	struct table repeats = { 0 }, runs = { 0 };
	size_t count = 0;

	SORT(files, compare_starts);
	for (size_t i = 0; i < files->count; i++) {
		struct found *file = &files->items[i];

		if (file->rank == MISSING) {
			file->run = ++count;
			continue;
		}
		const uint64_t rank_key[] = { file->job, file->rank };
		uint64_t *repeat =
			table_get(&repeats, rank_key, sizeof(rank_key), sizeof(*repeat), NULL);
		const uint64_t run_key[] = { file->job, ++*repeat };
		size_t *run = table_get(&runs, run_key, sizeof(run_key), sizeof(*run), NULL);

		if (!*run)
			*run = ++count;
		file->run = *run;
	}
	table_free(&repeats);
	table_free(&runs);
	SORT(files, compare_ranks);
	return count;
}

static void note_runs(struct profile *profile, const found_files *files, size_t run, size_t runs)
{
	char *text = run == ALL_RUNS
			     ? format_text("All %zu runs in the directory are merged.", runs)
			     : format_text("This is run %zu of the %zu in the directory. "
					   "Choose another with --run N, or --run all.",
					   run, runs);

	profile_add_note(profile, text);
	free(text);
	for (size_t i = 0; i < files->count; i++) {
		const struct found *file = &files->items[i];

		if (file->run == run || file->run + OTHER_RUNS_NAMED < runs ||
		    (i > 0 && file[-1].run == file->run))
			continue;
		text = format_text("Run %zu began at %s: %s", file->run,
				   date_label(file->started).text, file->command);
		profile_add_note(profile, text);
		free(text);
	}
}

static int choose_run(found_files *files, const char *directory, size_t run,
		      struct profile *profile)
{
	const size_t runs = number_runs(files);

	if (run == LATEST_RUN)
		run = runs;
	if (run != ALL_RUNS && run > runs)
		return failure("%s has no run %zu: it holds %zu", directory, run, runs);
	for (size_t i = 0; i < files->count; i++) {
		if (run == ALL_RUNS || files->items[i].run == run)
			profile_add_input(profile, files->items[i].path);
	}
	if (runs > 1)
		note_runs(profile, files, run, runs);
	return STATUS_OK;
}

int scan_directory(const char *directory, size_t run, struct profile *profile,
		   struct counts *counts)
{
	found_files files = { 0 };
	struct dirent **entries;
	const int count = scandir(directory, &entries, may_be_input, versionsort);

	if (count < 0)
		return failure("cannot read the directory %s: %s", directory, strerror(errno));
	for (int i = 0; i < count; i++) {
		char *path = format_text("%s/%s", directory, entries[i]->d_name);

		if (fnmatch("*.json", path, 0) == 0)
			counts_add_file(counts, profile, path);
		else
			peek(&files, profile, path);
		free(path);
		free(entries[i]);
	}
	free(entries);

	const int status = choose_run(&files, directory, run, profile);

	free(files.items);
	return status;
}
