/* SPDX-License-Identifier: BSD-3-Clause */
/* What the EVFIT_REPORT files of PAPI programs say, merged over their processes. */
#include <config.h>

#include "counts.h"

#include <stdlib.h>

#ifdef HAVE_JANSSON

#include <jansson.h>
#include <string.h>
#include <unistd.h>

#include "message.h"
#include "ranking.h"
#include "reader.h"
#include "region_input.h"

enum {
	RUN_REPORT_VERSION = 1,
	LARGEST_RUN_REPORT = 64 << 20,
};

/*
 * Only what was opened alike is merged, and never two entries of one process: an event that was
 * counted in two domains is two events.
 */
static struct counted_event *event_of(struct counts *counts, struct profile *profile,
				      const char *command, const json_t *entry, bool refused)
{
	const char *name = text_of(&profile->texts, entry, "name"),
		   *part_of = text_of(&profile->texts, entry, "part_of");
	char *opened = json_dumps(json_object_get(entry, "opened"), 0);
	uintptr_t key[] = { counts->documents.count,
			    (uintptr_t)command,
			    (uintptr_t)name,
			    (uintptr_t)part_of,
			    (uintptr_t)table_intern(&profile->texts, opened ? opened : ""),
			    refused };
	size_t *repeats = table_get(&counts->repeats, key, sizeof(key), sizeof(*repeats), NULL);
	bool added;

	free(opened);
	key[0] = refused ? 0 : ++*repeats;

	struct counted_event *event =
		table_get(&counts->events_by_name, key, sizeof(key), sizeof(*event), &added);

	if (!added)
		return event;
	char *title = *part_of ? format_text("%s, part of %s", name, part_of) : NULL;

	*event = (struct counted_event){ command,
					 title ? table_intern(&profile->texts, title) : name,
					 .lowest = INT64_MAX,
					 .highest = INT64_MIN,
					 .coverage = 100,
					 .refused = refused };
	*APPEND(&counts->events) = event;
	free(title);
	return event;
}

static void add_remark(struct counts *counts, struct counted_event *event, const char *text)
{
	const void *key[] = { event, text };
	bool added;

	table_get(&counts->seen_remarks, key, sizeof(key), 0, &added);
	if (added && *text)
		*APPEND(&event->remarks) = text;
}

static void add_event(struct counts *counts, struct profile *profile, const char *command,
		      const json_t *entry)
{
	static const char *const remark_lists[] = { "moves", "notes" };
	struct counted_event *event = event_of(counts, profile, command, entry, false);
	const int64_t count = number_of(entry, "count"), enabled = number_of(entry, "time_enabled");
	const double coverage = percent((double)number_of(entry, "time_running"), (double)enabled);

	for (size_t list = 0; list < 2; list++) {
		const json_t *remarks = json_object_get(entry, remark_lists[list]);

		for (size_t i = 0; i < json_array_size(remarks); i++)
			add_remark(counts, event,
				   text_of(&profile->texts, json_array_get(remarks, i), "reason"));
	}
	if (number_of(entry, "runs") <= 0)
		return;
	event->processes++;
	event->lost_samples += (uint64_t)number_of(entry, "lost_samples");
	if (count < event->lowest)
		event->lowest = count;
	if (count > event->highest)
		event->highest = count;
	if (enabled > 0 && coverage < event->coverage)
		event->coverage = coverage;
}

static void add_document(struct counts *counts, struct profile *profile, const json_t *document)
{
	const json_t *events = json_object_get(document, "events");
	const json_t *refusals = json_object_get(document, "refusals");
	const char *command = text_of(&profile->texts, document, "command");

	for (size_t i = 0; i < json_array_size(events); i++)
		add_event(counts, profile, command, json_array_get(events, i));
	for (size_t i = 0; i < json_array_size(refusals); i++) {
		const json_t *entry = json_array_get(refusals, i);
		struct counted_event *event = event_of(counts, profile, command, entry, true);

		add_remark(counts, event, text_of(&profile->texts, entry, "cause"));
		add_remark(counts, event, text_of(&profile->texts, entry, "fix"));
	}
	regions_add_document(&counts->regions, &profile->texts, document);
	*APPEND(&counts->documents) = must(json_dumps(document, 0));
}

/* Gives the document, or returns the problem, which the caller frees. */
static char *parse_document(struct profile *profile, FILE *file, json_t **document)
{
	json_error_t error;

	*document = json_loadf(file, 0, &error);
	if (!*document)
		return format_text("truncated or not JSON (line %d: %s)", error.line, error.text);
	if (strcmp(text_of(&profile->texts, *document, "format"), "evfit-run-report") != 0)
		return format_text("not a run report of evfit's");
	if (number_of(*document, "version") != RUN_REPORT_VERSION)
		return format_text(
			"not of format version %d, which this evfit reads: use a newer one",
			RUN_REPORT_VERSION);
	return NULL;
}

/* NULL if it cannot be used. */
static json_t *load_document(struct profile *profile, const char *path)
{
	const char *reason;
	const int fd = open_input(path, &reason);
	json_t *document = NULL;

	if (fd < 0) {
		profile_add_problem(profile, path, reason);
		return NULL;
	}
	const bool fits =
		lseek(fd, 0, SEEK_END) <= LARGEST_RUN_REPORT && lseek(fd, 0, SEEK_SET) == 0;
	FILE *file = must(fdopen(fd, "r"));
	char *problem = fits ? parse_document(profile, file, &document)
			     : format_text("over %d MiB: too large for a run report",
					   LARGEST_RUN_REPORT >> 20);

	fclose(file);
	if (!problem)
		return document;
	profile_add_problem(profile, path, problem);
	free(problem);
	json_decref(document);
	return NULL;
}

bool peek_run_report(struct profile *profile, const char *path, struct run_report_header *header)
{
	json_t *document = load_document(profile, path);

	if (!document)
		return false;
	*header = (struct run_report_header){
		.command = text_of(&profile->texts, document, "command"),
		.host = text_of(&profile->texts, document, "host"),
		.pid = (uint64_t)number_of(document, "pid"),
		.rank = MISSING,
		.job = strtoull(text_of(&profile->texts, document, "job"), NULL, 16),
		.started = (uint64_t)number_of(document, "started"),
		.run = strtoull(text_of(&profile->texts, document, "run"), NULL, 10),
	};
	if (json_is_integer(json_object_get(document, "rank")))
		header->rank = (uint64_t)number_of(document, "rank");
	json_decref(document);
	return true;
}

void counts_add_file(struct counts *counts, struct profile *profile, const char *path)
{
	json_t *document = load_document(profile, path);

	if (document)
		add_document(counts, profile, document);
	json_decref(document);
}

#else

bool peek_run_report(struct profile *profile, const char *path, struct run_report_header *header)
{
	(void)header;
	profile_add_problem(profile, path,
			    "this evfit was built without Jansson, so it reads no JSON");
	return false;
}

void counts_add_file(struct counts *counts, struct profile *profile, const char *path)
{
	(void)counts;
	peek_run_report(profile, path, NULL);
}

#endif

void counts_free(struct counts *counts)
{
	for (size_t i = 0; i < counts->events.count; i++)
		free(counts->events.items[i]->remarks.items);
	for (size_t i = 0; i < counts->documents.count; i++)
		free(counts->documents.items[i]);
	region_tables_free(&counts->regions);
	free(counts->events.items);
	free(counts->documents.items);
	table_free(&counts->events_by_name);
	table_free(&counts->seen_remarks);
	table_free(&counts->repeats);
}
