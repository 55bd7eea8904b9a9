/* SPDX-License-Identifier: BSD-3-Clause */
/* A report as JSON. doc/formats.md describes it. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "mem/labels.h"
#include "message.h"
#include "render.h"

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

static void put_object(struct json *json, const struct profile *profile,
		       const struct object *object)
{
	json_open(json, NULL, '{');
	json_string(json, "name", object->name);
	put_tally(json, &object->tally);
	json_string(json, "kind", kind_label(object->kind));
	put_number(json, "size", object->size ? object->size : MISSING);
	put_text(json, "module", object->module);
	if (object->site)
		put_site(json, object);
	else
		json_null(json, "site");
	put_hardware(json, object);
	json_open(json, "code", '[');
	for (size_t i = 0; i < object->uses.count; i++) {
		open_place(json, NULL, object->uses.items[i].place);
		put_tally(json, &object->uses.items[i].tally);
		json_close(json, '}');
	}
	json_close(json, ']');
	json_open(json, "ranks", '[');
	for (size_t i = 0; i < object->shares.count; i++) {
		const struct share *share = &object->shares.items[i];

		json_open(json, NULL, '{');
		put_number(json, "file", share->input);
		put_number(json, "rank", profile->inputs.items[share->input].run.rank);
		put_tally(json, &share->tally);
		json_close(json, '}');
	}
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

void print_json(FILE *out, const struct profile *profile, const struct counts *counts, size_t top)
{
	struct json json = json_begin(out, "evfit-report", 1);

	put_tally(&json, &profile->tally);
	json_boolean(&json, "samples_include_first_touches", profile->counts_first_touches);
	put_number(&json, "lost", profile->loss.lost);
	put_number(&json, "lost_changes", profile->loss.lost_changes);
	put_number(&json, "throttled", profile->loss.throttled);
	put_caveats(&json, profile);
	json_open(&json, "files", '[');
	for (size_t i = 0; i < profile->inputs.count; i++)
		put_input(&json, &profile->inputs.items[i]);
	json_close(&json, ']');
	json_open(&json, "objects", '[');
	for (size_t i = 0; i < at_most(top, profile->objects.count); i++)
		put_object(&json, profile, profile->objects.items[i]);
	json_close(&json, ']');
	print_counts_json(&json, counts);
	json_end(&json);
}
