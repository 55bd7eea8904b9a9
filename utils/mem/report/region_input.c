/* SPDX-License-Identifier: BSD-3-Clause */
/* Reads the regions of a run report. */
#include <config.h>

#ifdef HAVE_JANSSON

#include "region_input.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "message.h"

#define DEPTH_MAX 200

/* What a key of the index leads to. */
enum kind {
	TABLE,
	NOTE,
	PROCESS,
	REGION,
	SHARE,
	NAMESAKE,	/* the main thread's region of some name */
	WORKERS_MARK,	/* a region that other threads than the main one opened */
	MAINS_CHILD,	/* the main thread's region of some name, within some parent */
	OUTERMOST_MARK, /* the name of one of a worker's outermost regions */
};

struct input {
	struct region_tables *tables;
	struct table *texts;
	struct region_table *table;
	struct region_process *process;
};

struct namesake {
	struct timed_region *region;
	size_t count;
};

static void *look_up(const struct input *input, enum kind kind, const void *owner,
		     const void *subject, int64_t number, size_t size, bool *added)
{
	const uint64_t key[] = { kind, (uintptr_t)owner, (uintptr_t)subject, (uint64_t)number };

	return table_get(&input->tables->index, key, sizeof(key), size, added);
}

static bool is_true(const json_t *object, const char *key)
{
	return json_is_true(json_object_get(object, key));
}

static double real_or(const json_t *value, double otherwise)
{
	return json_is_number(value) ? json_number_value(value) : otherwise;
}

static struct region_event read_event(struct table *texts, const json_t *entry)
{
	const char *scope = text_of(texts, entry, "scope");
	struct region_event event = {
		.label = text_of(texts, entry, "label"),
		.unit = text_of(texts, entry, "unit"),
		.scale = real_or(json_object_get(entry, "scale"), 1),
		.scope = EVENT_OF_OTHER,
		.requested = is_true(entry, "requested"),
		.instant = is_true(entry, "instant"),
	};

	if (strcmp(scope, "thread") == 0)
		event.scope = EVENT_OF_THREAD;
	else if (strcmp(scope, "node") == 0)
		event.scope = EVENT_OF_NODE;
	return event;
}

static struct region_metric read_metric(struct table *texts, const json_t *entry)
{
	const json_t *refusal = json_object_get(entry, "refusal");

	return (struct region_metric){
		.name = text_of(texts, entry, "name"),
		.group = text_of(texts, entry, "group"),
		.parent = text_of(texts, entry, "parent"),
		.core_type = text_of(texts, entry, "core_type"),
		.unit = text_of(texts, entry, "unit"),
		.formula = text_of(texts, entry, "formula"),
		.cause = text_of(texts, refusal, "cause"),
		.fix = text_of(texts, refusal, "fix"),
		.whole_socket = is_true(entry, "whole_socket"),
	};
}

/* A text that is the same for processes whose counts may be added. */
static const char *describe_plan(struct table *texts, const json_t *events, const json_t *metrics)
{
	char *text = NULL;
	size_t size;
	FILE *out = must(open_memstream(&text, &size));
	const char *kept;

	for (size_t i = 0; i < json_array_size(events); i++)
		fprintf(out, "%s\n%s\n", text_of(texts, json_array_get(events, i), "label"),
			text_of(texts, json_array_get(events, i), "name"));
	for (size_t i = 0; i < json_array_size(metrics); i++)
		fprintf(out, "%s=%s\n", text_of(texts, json_array_get(metrics, i), "name"),
			text_of(texts, json_array_get(metrics, i), "formula"));
	fclose(out);
	kept = table_intern(texts, must(text));
	free(text);
	return kept;
}

static void add_note(struct input *input, const char *subject, const char *text)
{
	char *note = format_text("%s: %s", subject, text);
	const char *kept = table_intern(input->texts, note);
	bool added;

	look_up(input, NOTE, input->table, kept, 0, 0, &added);
	if (added && *text)
		*APPEND(&input->table->notes) = kept;
	free(note);
}

static void add_event_notes(struct input *input, const json_t *entry)
{
	static const char *const lists[] = { "moves", "notes" };

	for (size_t list = 0; list < 2; list++) {
		const json_t *remarks = json_object_get(entry, lists[list]);

		for (size_t i = 0; i < json_array_size(remarks); i++)
			add_note(input, text_of(input->texts, entry, "label"),
				 text_of(input->texts, json_array_get(remarks, i), "reason"));
	}
}

static void find_table(struct input *input, const char *command, const json_t *section)
{
	const json_t *events = json_object_get(section, "events");
	const json_t *metrics = json_object_get(section, "metrics");
	const char *plan = describe_plan(input->texts, events, metrics);
	bool added;
	struct region_table *table =
		look_up(input, TABLE, command, plan, 0, sizeof(*table), &added);

	input->table = table;
	if (added) {
		table->command = command;
		*APPEND(&input->tables->tables) = table;
	}
	for (size_t i = 0; added && i < json_array_size(events); i++)
		*APPEND(&table->events) = read_event(input->texts, json_array_get(events, i));
	for (size_t i = 0; added && i < json_array_size(metrics); i++) {
		const json_t *entry = json_array_get(metrics, i);

		*APPEND(&table->metrics) = read_metric(input->texts, entry);
		add_note(input, table->metrics.items[i].name, text_of(input->texts, entry, "note"));
	}
	for (size_t i = 0; i < table->events.count && i < json_array_size(events); i++)
		if (is_shown_event(table, &table->events.items[i]))
			add_event_notes(input, json_array_get(events, i));
}

/* The quotes tell a region named a/b from a region b within a. */
static const char *path_of(struct input *input, const struct timed_region *region)
{
	const char *quote = strchr(region->name, '/') ? "\"" : "";
	char *path = format_text("%s%s%s%s%s", region->parent ? region->parent->path : "",
				 region->parent ? "/" : "", quote, region->name, quote);
	const char *kept = table_intern(input->texts, path);

	free(path);
	return kept;
}

static struct timed_region *child_of(struct input *input, struct timed_region *parent,
				     const char *name)
{
	bool added;
	struct timed_region *region =
		look_up(input, REGION, parent, name, 0, sizeof(*region), &added);

	if (!added)
		return region;
	*region = (struct timed_region){ .name = name };
	if (parent != &input->table->root) {
		region->parent = parent;
		region->depth = parent->depth + 1;
	}
	region->path = path_of(input, region);
	*APPEND(&parent->children) = region;
	return region;
}

static struct namesake *namesake_of(const struct input *input, const char *name)
{
	return look_up(input, NAMESAKE, input->process, name, 0, sizeof(struct namesake), NULL);
}

/* A NULL parent stands for the top level. The place holds NULL if the main thread has none. */
static struct timed_region **mains_child(const struct input *input,
					 const struct timed_region *parent, const char *name)
{
	return look_up(input, MAINS_CHILD, input->process, parent, (intptr_t)name, sizeof(void *),
		       NULL);
}

static bool *workers_mark(const struct input *input, const struct timed_region *region)
{
	return look_up(input, WORKERS_MARK, input->process, region, 0, sizeof(bool), NULL);
}

static bool *outermost_mark(const struct input *input, int64_t tid, const char *name)
{
	return look_up(input, OUTERMOST_MARK, input->process, name, tid, sizeof(bool), NULL);
}

static struct timed_region *place_mains_region(struct input *input, struct timed_region *parent,
					       const char *name)
{
	struct timed_region *region = child_of(input, parent ? parent : &input->table->root, name);
	struct namesake *namesake = namesake_of(input, name);

	*mains_child(input, parent, name) = region;
	namesake->region = region;
	namesake->count++;
	return region;
}

/*
 * A worker's outermost region joins the main thread's of the same name, within the region that is
 * open around the parallel section. `during` is where the main thread was, which may be deeper:
 * in one of the section's own regions, which the worker opens too.
 */
static struct timed_region *place_outermost(struct input *input, int64_t tid, const char *name,
					    const struct timed_region *during)
{
	const struct namesake *namesake = namesake_of(input, name);
	const struct timed_region *around = during;

	for (const struct timed_region *open = during; open; open = open->parent)
		if (*outermost_mark(input, tid, open->name))
			around = open->parent;
	while (around && !*mains_child(input, around, name))
		around = around->parent;
	if (around)
		return *mains_child(input, around, name);
	if (namesake->count == 1)
		return namesake->region;
	return child_of(input, &input->table->root, name);
}

static struct thread_share *share_of(struct input *input, struct timed_region *region, int64_t tid)
{
	const size_t events = input->table->events.count;
	bool added;
	struct thread_share *share =
		look_up(input, SHARE, input->process, region, tid, sizeof(*share), &added);

	if (!added)
		return share;
	*share =
		(struct thread_share){ .process = input->process,
				       .tid = tid,
				       .mixed = tid == 0,
				       .first_begin = INT64_MAX,
				       .counts = must(calloc(events + 1, sizeof(*share->counts))) };
	*APPEND(&region->shares) = share;
	return share;
}

static void add_count(struct thread_count *sum, const json_t *count, const json_t *time_enabled)
{
	const double enabled = real_or(time_enabled, 0);

	sum->enabled += enabled;
	if (enabled > 0 && !json_is_number(count))
		sum->missed += enabled;
	else
		sum->count += real_or(count, NAN);
}

/* A level is the mean over all the share's calls, which already include the row's. */
static void add_level(struct thread_count *mean, const json_t *level, double part_of_calls)
{
	mean->count += (real_or(level, NAN) - mean->count) * part_of_calls;
}

static void add_counts(const struct input *input, struct thread_share *share, const json_t *row)
{
	const json_t *counts = json_object_get(row, "counts");
	const json_t *times = json_object_get(row, "time_enabled");
	const json_t *estimated = json_object_get(row, "estimated");
	const size_t events = input->table->events.count;

	for (size_t i = 0; i < events; i++) {
		const json_t *count = json_array_get(counts, i);

		if (input->table->events.items[i].instant)
			add_level(&share->counts[i], count,
				  (double)number_of(row, "calls") / (double)share->calls);
		else
			add_count(&share->counts[i], count, json_array_get(times, i));
	}
	for (size_t i = 0; i < json_array_size(estimated); i++) {
		const size_t event = (size_t)json_integer_value(json_array_get(estimated, i));

		if (event < events)
			share->counts[event].estimated = true;
	}
	share->user_seconds += real_or(json_object_get(row, "user_nanoseconds"), NAN) / 1e9;
	share->user_error += real_or(json_object_get(row, "user_error_nanoseconds"), 0) / 1e9;
}

/* Where the workers open a region too, each thread counts for itself, and none twice. */
static void add_team(struct input *input, struct timed_region *region, struct thread_share *opener,
		     const json_t *entry)
{
	const json_t *team = json_object_get(entry, "team");
	const bool *shared = workers_mark(input, region);

	if (team && !*shared)
		opener->team_size = (size_t)number_of(entry, "team_size");
	for (size_t i = 0; i < json_array_size(team); i++) {
		const json_t *row = json_array_get(team, i);
		const int64_t tid = number_of(row, "tid");

		if (!*shared) {
			struct thread_share *member = share_of(input, region, tid);

			member->opener = opener;
			add_counts(input, member, row);
		} else if (tid == 0) {
			add_counts(input, opener, NULL); /* a part of its own counts is in there */
		}
	}
}

static void add_share(struct input *input, struct timed_region *region, int64_t tid,
		      const json_t *entry)
{
	struct thread_share *share;

	region->unfinished += (uint64_t)number_of(entry, "unfinished");
	if (number_of(entry, "calls") <= 0)
		return;
	share = share_of(input, region, tid);
	share->calls += (uint64_t)number_of(entry, "calls");
	share->seconds += (double)number_of(entry, "nanoseconds") / 1e9;
	if (number_of(entry, "first_begin") < share->first_begin)
		share->first_begin = number_of(entry, "first_begin");
	if (number_of(entry, "last_end") > share->last_end)
		share->last_end = number_of(entry, "last_end");
	add_counts(input, share, entry);
	add_team(input, region, share, entry);
}

/* Of the first `count` places, the one whose index is in a member of the entry; or NULL. */
static struct timed_region *place_at(struct timed_region *const *places, size_t count,
				     const json_t *entry, const char *key)
{
	const double index = real_or(json_object_get(entry, key), -1);

	if (index >= 0 && index < (double)count && places[(size_t)index]->depth < DEPTH_MAX)
		return places[(size_t)index];
	return NULL;
}

/* These two return the place of each of a thread's regions. The caller frees the array. */
static struct timed_region **place_mains_regions(struct input *input, const json_t *entries)
{
	struct timed_region **places = must(calloc(json_array_size(entries) + 1, sizeof(void *)));

	for (size_t i = 0; i < json_array_size(entries); i++) {
		const json_t *entry = json_array_get(entries, i);

		places[i] = place_mains_region(input, place_at(places, i, entry, "parent"),
					       text_of(input->texts, entry, "name"));
	}
	return places;
}

static struct timed_region **place_workers_regions(struct input *input, const json_t *thread,
						   struct timed_region *const *mains,
						   size_t main_count)
{
	const json_t *entries = json_object_get(thread, "regions");
	const size_t count = json_array_size(entries);
	const int64_t tid = number_of(thread, "tid");
	struct timed_region **places = must(calloc(count + 1, sizeof(void *)));

	for (size_t i = 0; i < count; i++) {
		const json_t *entry = json_array_get(entries, i);

		if (!json_is_number(json_object_get(entry, "parent")))
			*outermost_mark(input, tid, text_of(input->texts, entry, "name")) = true;
	}
	for (size_t i = 0; i < count; i++) {
		const json_t *entry = json_array_get(entries, i);
		const char *name = text_of(input->texts, entry, "name");
		struct timed_region *parent = place_at(places, i, entry, "parent");

		if (parent)
			places[i] = child_of(input, parent, name);
		else
			places[i] = place_outermost(input, tid, name,
						    place_at(mains, main_count, entry, "during"));
		*workers_mark(input, places[i]) = true;
	}
	return places;
}

static void add_shares(struct input *input, const json_t *thread, struct timed_region **places)
{
	const json_t *entries = json_object_get(thread, "regions");

	for (size_t i = 0; i < json_array_size(entries); i++)
		add_share(input, places[i], number_of(thread, "tid"), json_array_get(entries, i));
	free(places);
}

/* The main thread's regions are placed first, and counted last, when the workers' are known. */
static void add_threads(struct input *input, const json_t *threads)
{
	struct region_process *process = input->process;
	const json_t *main_thread = NULL, *main_entries;
	struct timed_region **main_places;

	for (size_t i = 0; i < json_array_size(threads) && !main_thread; i++)
		if (number_of(json_array_get(threads, i), "tid") == process->pid)
			main_thread = json_array_get(threads, i);
	process->main_seconds = (double)number_of(main_thread, "cpu_nanoseconds") / 1e9;
	process->others_seconds = (double)number_of(main_thread, "others_cpu_nanoseconds") / 1e9;
	main_entries = json_object_get(main_thread, "regions");
	main_places = place_mains_regions(input, main_entries);
	for (size_t i = 0; i < json_array_size(threads); i++) {
		const json_t *thread = json_array_get(threads, i);

		if (thread != main_thread)
			add_shares(input, thread,
				   place_workers_regions(input, thread, main_places,
							 json_array_size(main_entries)));
	}
	add_shares(input, main_thread, main_places);
}

void regions_add_document(struct region_tables *tables, struct table *texts, const json_t *document)
{
	const json_t *section = json_object_get(document, "regions");
	const json_t *threads = json_object_get(section, "threads");
	struct input input = { .tables = tables, .texts = texts };
	struct region_process *process;

	if (json_array_size(threads) == 0)
		return;
	find_table(&input, text_of(texts, document, "command"), section);
	process = look_up(&input, PROCESS, input.table, NULL, (int64_t)input.table->processes++,
			  sizeof(*process), NULL);
	*process = (struct region_process){ .host = text_of(texts, document, "host"),
					    .rank = -1,
					    .pid = number_of(document, "pid") };
	if (json_is_integer(json_object_get(document, "rank")))
		process->rank = number_of(document, "rank");
	input.process = process;
	add_threads(&input, threads);
}

#endif
