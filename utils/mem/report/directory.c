/* SPDX-License-Identifier: BSD-3-Clause */
/* Finds the files in a directory, and chooses those of one run. */
#include "directory.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "commands.h"
#include "mem/labels.h"
#include "message.h"
#include "reader.h"
#include "runs.h"

enum {
	OTHER_RUNS_NAMED = 5,
	END_RECORD_MAX = 64,
};

/* Reports are often saved next to their samples. */
static int may_be_input(const struct dirent *entry)
{
	return entry->d_name[0] != '.' && entry->d_type != DT_DIR &&
	       fnmatch("*.html", entry->d_name, 0) != 0;
}

/* In nanoseconds since 1970, and no earlier than `start`. */
static uint64_t last_change(const char *path, uint64_t start)
{
	struct stat status;

	if (stat(path, &status) != 0)
		return start;

	const uint64_t time =
		(uint64_t)status.st_mtim.tv_sec * 1000000000 + (uint64_t)status.st_mtim.tv_nsec;

	return time > start ? time : start;
}

/* Looks for the end record among the last bytes, since a copy of the file has lost its date. */
static bool find_end(int fd, struct end_record *end)
{
	uint8_t tail[END_RECORD_MAX];
	const off_t file_size = lseek(fd, 0, SEEK_END);
	const size_t size = file_size < (off_t)sizeof(tail) ? (size_t)file_size : sizeof(tail);

	if (file_size < 0 || pread(fd, tail, size, file_size - (off_t)size) != (ssize_t)size)
		return false;
	for (size_t at = 0; at + RECORD_HEAD_SIZE < size; at++) {
		const size_t body = size - at - RECORD_HEAD_SIZE;
		struct record record = { .type = RECORD_END };

		if (tail[at] == RECORD_END && tail[at + 1] == body && !tail[at + 2] &&
		    decode_record(&record, tail + at + RECORD_HEAD_SIZE, body)) {
			*end = record.end;
			return true;
		}
	}
	return false;
}

static void add_sample_file(run_files *files, struct profile *profile, const char *path)
{
	struct reader *reader = reader_open(path);
	struct record record;
	struct end_record end;

	if (reader_next(reader, &record)) {
		const uint64_t started = record.run.started;

		*APPEND(files) = (struct run_file){
			.path = table_intern(&profile->texts, path),
			.command = table_intern(&profile->texts, record.run.command),
			.has_samples = true,
			.started = started,
			.ended = find_end(reader->fd, &end) ? started + end.duration
							    : last_change(path, started),
			.job = record.run.job,
			.rank = record.run.rank,
			.launch = started,
		};
	} else {
		profile_add_problem(profile, path, reader->problem);
	}
	reader_close(reader);
}

static void add_run_report(run_files *files, struct profile *profile, struct counts *counts,
			   const char *path)
{
	struct run_report_header header;

	if (!peek_run_report(profile, path, &header))
		return;
	/* A report of evfit 0.1 does not say when it ran, so it is shown with every run. */
	if (!header.started) {
		counts_add_file(counts, profile, path);
		return;
	}
	*APPEND(files) = (struct run_file){
		.path = table_intern(&profile->texts, path),
		.command = header.command,
		.started = header.started,
		.ended = last_change(path, header.started),
		.job = header.job,
		.rank = header.rank,
		.launch = header.run,
	};
}

static void note_runs(struct profile *profile, const run_files *files, size_t run, size_t runs)
{
	char *text = run == ALL_RUNS
			     ? format_text("All %zu runs in the directory are merged.", runs)
			     : format_text("This is run %zu of the %zu in the directory. "
					   "Choose another with --run N, or --run all.",
					   run, runs);

	profile_add_note(profile, text);
	free(text);
	for (size_t i = 0; i < files->count; i++) {
		const struct run_file *file = &files->items[i];

		if (file->run == run || file->run + OTHER_RUNS_NAMED < runs ||
		    (i > 0 && file[-1].run == file->run))
			continue;
		text = format_text("Run %zu began at %s: %s", file->run,
				   date_label(file->started).text, file->command);
		profile_add_note(profile, text);
		free(text);
	}
}

static int choose_run(run_files *files, const char *directory, size_t run, struct profile *profile,
		      struct counts *counts)
{
	const size_t runs = number_runs(files);

	if (run == LATEST_RUN)
		run = runs;
	if (run != ALL_RUNS && run > runs)
		return failure("%s has no run %zu: it holds %zu", directory, run, runs);
	for (size_t i = 0; i < files->count; i++) {
		const struct run_file *file = &files->items[i];

		if (run != ALL_RUNS && file->run != run)
			continue;
		if (file->has_samples)
			profile_add_input(profile, file->path);
		else
			counts_add_file(counts, profile, file->path);
	}
	if (runs > 1)
		note_runs(profile, files, run, runs);
	return STATUS_OK;
}

int scan_directory(const char *directory, size_t run, struct profile *profile,
		   struct counts *counts)
{
	run_files files = { 0 };
	struct dirent **entries;
	const int count = scandir(directory, &entries, may_be_input, versionsort);

	if (count < 0)
		return failure("cannot read the directory %s: %s", directory, strerror(errno));
	for (int i = 0; i < count; i++) {
		char *path = format_text("%s/%s", directory, entries[i]->d_name);

		if (fnmatch("*.json", path, 0) == 0)
			add_run_report(&files, profile, counts, path);
		else
			add_sample_file(&files, profile, path);
		free(path);
		free(entries[i]);
	}
	free(entries);

	const int status = choose_run(&files, directory, run, profile, counts);

	free(files.items);
	return status;
}
