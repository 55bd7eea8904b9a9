/* SPDX-License-Identifier: BSD-3-Clause */
/* A report as JSON. doc/formats.md describes it. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/json.h"
#include "columns.h"
#include "fields.h"
#include "message.h"
#include "render.h"
#include "sharing.h"

/* Empty or missing is null. */

static void put_text(struct json *json, const char *key, const char *text)
{
	json_string(json, key, *text ? text : NULL);
}

static void put_number(struct json *json, const char *key, uint64_t number)
{
	if (number > INT64_MAX)
		json_null(json, key);
	else
		json_integer(json, key, (int64_t)number);
}

static void put_tally(struct json *json, const struct tally *tally)
{
	put_number(json, "samples", tally->samples);
	put_number(json, "first_touches", tally->first_touches);
	json_number(json, "weight", tally->weight);
}

static void open_place(struct json *json, const char *key, const struct place *place)
{
	json_open(json, key, '{');
	json_string(json, "name", place->name);
	put_text(json, "function", place->function);
	put_text(json, "file", place->file);
	put_number(json, "line", place->line ? place->line : MISSING);
	put_text(json, "module", place->module);
}

static void put_site(struct json *json, const struct object *object)
{
	char *callers = format_text("%s", object->callers), *rest = callers;

	open_place(json, "site", object->site);
	json_open(json, "callers", '[');
	for (const char *line; (line = strsep(&rest, "\n")) && *line;)
		json_string(json, NULL, line);
	json_close(json, ']');
	json_close(json, '}');
	free(callers);
}

static void put_pair(struct json *json, const char *key, double value, const char *other_key,
		     double other)
{
	const bool known = value + other > 0;

	json_number(json, key, known ? value : NAN);
	json_number(json, other_key, known ? other : NAN);
}

static void put_traits(struct json *json, const struct traits *traits)
{
	put_pair(json, "loads", traits->loads, "stores", traits->stores);
	put_pair(json, "tlb_hits", traits->tlb_hits, "tlb_misses", traits->tlb_misses);
	json_number(json, "contended", traits->contended > 0 ? traits->contended : NAN);
	json_open(json, "levels", '{');
	for (unsigned int level = 0; level < LEVELS; level++) {
		if (traits->levels[level] > 0)
			json_number(json, evfit_level_name(level), traits->levels[level]);
	}
	json_close(json, '}');
}

static void put_hardware(struct json *json, const struct object *object)
{
	put_traits(json, &object->counted);
	json_open(json, "weights", '{');
	put_traits(json, &object->weighed);
	json_close(json, '}');
	if (object->counted.timed > 0) {
		json_open(json, "latency", '{');
		json_number(json, "samples", object->counted.timed);
		json_number(json, "cycles", object->counted.cycles);
		json_number(json, "mean", mean_latency(object));
		json_close(json, '}');
	} else {
		json_null(json, "latency");
	}
}

static void put_weight(struct json *json, const struct tally *tally)
{
	put_number(json, "samples", tally->samples);
	json_number(json, "weight", tally->weight);
}

static void put_code(struct json *json, const struct object *object)
{
	json_open(json, "code", '[');
	for (size_t i = 0; i < object->places.count; i++) {
		open_place(json, NULL, object->places.items[i].place);
		put_tally(json, &object->places.items[i].tally);
		json_close(json, '}');
	}
	json_close(json, ']');
}

static void put_fields(struct json *json, const struct object *object)
{
	if (object->type) {
		json_open(json, "type", '{');
		json_string(json, "name", object->type->name);
		put_number(json, "size", object->type->size);
		json_close(json, '}');
	} else {
		json_null(json, "type");
	}
	json_open(json, "fields", '[');
	for (size_t i = 0; i < object->fields.count; i++) {
		const struct field *field = object->fields.items[i].field;

		json_open(json, NULL, '{');
		json_string(json, "name", field->name);
		json_number(json, "weight", round(object->fields.items[i].weight));
		put_number(json, "offset", field->offset);
		put_number(json, "size", field->size);
		json_close(json, '}');
	}
	json_close(json, ']');
}

static void put_threads(struct json *json, const struct parts *threads)
{
	json_open(json, "threads", '[');
	for (size_t i = 0; i < threads->count; i++) {
		json_open(json, NULL, '{');
		put_number(json, "thread", threads->items[i].number);
		put_tally(json, &threads->items[i].tally);
		json_close(json, '}');
	}
	json_close(json, ']');
}

static void put_nodes(struct json *json, const struct object *object)
{
	json_number(json, "remote_share", remote_percent(object) / 100);
	if (!object->first_threads.count) {
		json_null(json, "first_toucher");
		return;
	}
	open_place(json, "first_toucher", object->first_places.items[0].place);
	put_number(json, "thread", object->first_threads.items[0].number);
	json_close(json, '}');
}

static void put_ranks(struct json *json, const struct profile *profile, const struct object *object)
{
	json_open(json, "ranks", '[');
	for (size_t i = 0; i < object->ranks.count; i++) {
		const struct part *rank = &object->ranks.items[i];

		json_open(json, NULL, '{');
		put_number(json, "file", rank->number);
		put_number(json, "rank", profile->inputs.items[rank->number].run.rank);
		put_tally(json, &rank->tally);
		json_close(json, '}');
	}
	json_close(json, ']');
}

static void put_object(struct json *json, const struct profile *profile,
		       const struct object *object)
{
	json_open(json, NULL, '{');
	json_string(json, "name", object->name);
	put_tally(json, &object->tally);
	json_string(json, "kind", kind_label(object->kind));
	put_number(json, "size", object->size ? object->size : MISSING);
	put_text(json, "module", object->module);
	put_text(json, "variable", object->variable);
	json_number(json, "error",
		    is_ranking(profile) ? round(tally_error(&object->tally, &profile->tally))
					: NAN);
	json_number(json, "store_events", profile->store_events > 0 ? object->store_events : NAN);
	if (object->site)
		put_site(json, object);
	else
		json_null(json, "site");
	put_hardware(json, object);
	put_code(json, object);
	put_fields(json, object);
	put_threads(json, &object->threads);
	put_nodes(json, object);
	put_ranks(json, profile, object);
	json_close(json, '}');
}

static void put_waits(struct json *json, const struct parts *objects)
{
	json_open(json, "objects", '[');
	for (size_t i = 0; i < objects->count; i++) {
		json_open(json, NULL, '{');
		json_string(json, "name", objects->items[i].object->name);
		put_weight(json, &objects->items[i].tally);
		json_close(json, '}');
	}
	json_close(json, ']');
}

static void put_line(struct json *json, const struct line *line)
{
	open_place(json, NULL, line->place);
	put_text(json, "text", line->text);
	put_weight(json, &line->tally);
	put_waits(json, &line->objects);
	json_close(json, '}');
}

static void put_region(struct json *json, const struct region *region)
{
	const size_t outer = region->parent ? strlen(region->parent->path) + strlen("/") : 0;

	json_open(json, NULL, '{');
	json_string(json, "name", region->path + outer);
	json_string(json, "path", region->path);
	put_weight(json, &region->tally);
	put_waits(json, &region->objects);
	json_close(json, '}');
}

static void put_access(struct json *json, const struct shared_access *access)
{
	const struct field *field = field_at(access->object, access->offset);

	json_open(json, NULL, '{');
	put_number(json, "thread", access->thread);
	json_string(json, "object", access->object->name);
	put_number(json, "offset", access->offset);
	put_number(json, "size", access->size);
	json_string(json, "field", field ? field->name : NULL);
	put_number(json, "stores", access->stores);
	put_weight(json, &access->tally);
	open_place(json, "place", access->place);
	json_close(json, '}');
	json_close(json, '}');
}

static void put_sharing(struct json *json, const struct sharing *sharing)
{
	json_open(json, NULL, '{');
	json_string(json, "object", sharing->object->name);
	json_string(json, "kind", sharing->is_true ? "true" : "false");
	put_weight(json, &sharing->tally);
	put_number(json, "offset", sharing->offset);
	json_open(json, "accesses", '[');
	for (size_t i = 0; i < sharing->accesses.count; i++)
		put_access(json, &sharing->accesses.items[i]);
	json_close(json, ']');
	json_close(json, '}');
}

static void put_input(struct json *json, const struct input *input)
{
	json_open(json, NULL, '{');
	json_string(json, "path", input->path);
	put_number(json, "rank", input->run.rank);
	put_text(json, "host", input->run.host);
	put_number(json, "pid", input->run.pid);
	put_text(json, "command", input->run.command);
	put_number(json, "started", input->run.started / 1000000000);
	put_number(json, "duration", input->end.duration);
	put_number(json, "status", input->end.status);
	put_number(json, "user_time", input->end.user_time);
	put_number(json, "kernel_time", input->end.kernel_time);
	put_tally(json, &input->tally);
	put_number(json, "lost", input->loss.lost);
	put_number(json, "lost_changes", input->loss.lost_changes);
	json_close(json, '}');
}

static void put_caveats(struct json *json, const struct profile *profile)
{
	json_open(json, "sources", '[');
	for (size_t i = 0; i < profile->sources.count; i++) {
		json_open(json, NULL, '{');
		json_string(json, "description", profile->sources.items[i].description);
		json_string(json, "sight", profile->sources.items[i].sight);
		json_close(json, '}');
	}
	json_close(json, ']');
	json_open(json, "notes", '[');
	for (size_t i = 0; i < profile->notes.count; i++)
		json_string(json, NULL, profile->notes.items[i]);
	json_close(json, ']');
	json_open(json, "problems", '[');
	for (size_t i = 0; i < profile->problems.count; i++) {
		json_open(json, NULL, '{');
		json_string(json, "path", profile->problems.items[i].path);
		json_string(json, "problem", profile->problems.items[i].text);
		json_close(json, '}');
	}
	json_close(json, ']');
}

static void put_totals(struct json *json, const struct profile *profile)
{
	static const char *const measures[MEASURES] = {
		[MEASURE_REARMED_FAULTS] = "rearmed-faults",
		[MEASURE_STORES] = "stores",
		[MEASURE_LOADS] = "loads",
		[MEASURE_ACCESSES] = "accesses",
		[MEASURE_TIME] = "time",
	};

	put_tally(json, &profile->tally);
	json_string(json, "ranked_by", measures[profile->measure]);
	json_boolean(json, "samples_include_first_touches", !is_ranking(profile));
	json_number(json, "unexplained_time",
		    profile->measure == MEASURE_TIME ? profile->unexplained.weight : NAN);
	put_number(json, "user_time", profile->user_time);
	put_number(json, "kernel_time", profile->kernel_time);
	json_number(json, "store_events", profile->store_events > 0 ? profile->store_events : NAN);
	put_number(json, "from", profile->phase.from);
	put_number(json, "to", profile->phase.to ? profile->phase.to : MISSING);
	put_number(json, "lost", profile->loss.lost);
	put_number(json, "lost_changes", profile->loss.lost_changes);
	put_number(json, "throttled", profile->loss.throttled);
}

void print_json(FILE *out, const struct profile *profile, const struct counts *counts, size_t top)
{
	struct json json = json_begin(out, "evfit-report", 1);

	put_totals(&json, profile);
	put_caveats(&json, profile);
	json_open(&json, "files", '[');
	for (size_t i = 0; i < profile->inputs.count; i++)
		put_input(&json, &profile->inputs.items[i]);
	json_close(&json, ']');
	json_open(&json, "objects", '[');
	for (size_t i = 0; i < MIN(top, profile->objects.count); i++)
		put_object(&json, profile, profile->objects.items[i]);
	json_close(&json, ']');
	json_open(&json, "sharing", '[');
	for (size_t i = 0; i < MIN(top, profile->sharing.count); i++)
		put_sharing(&json, profile->sharing.items[i]);
	json_close(&json, ']');
	json_open(&json, "lines", '[');
	for (size_t i = 0; i < MIN(top, profile->lines.count); i++)
		put_line(&json, profile->lines.items[i]);
	json_close(&json, ']');
	json_open(&json, "region_objects", '[');
	for (size_t i = 0; i < profile->regions.count; i++)
		put_region(&json, profile->regions.items[i]);
	json_close(&json, ']');
	print_counts_json(&json, counts);
	json_end(&json);
}
