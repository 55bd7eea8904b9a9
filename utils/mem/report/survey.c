/* SPDX-License-Identifier: BSD-3-Clause */
/* The first pass over a sample file: its names, and which kinds of sample it holds. */
#include "survey.h"

#include <stdlib.h>
#include <string.h>

#include "mem/labels.h"
#include "message.h"
#include "reader.h"

struct survey {
	struct profile *profile;
	struct input *input;
	ARRAY(struct type *) types;
};

static void take_source(struct profile *profile, struct source_record source)
{
	if (profile_is_new_text(profile, source.description))
		*APPEND(&profile->sources) = (struct source_record){
			profile_keep(profile, source.description),
			profile_keep(profile, source.sight),
		};
}

static void take_run(struct profile *profile, struct input *input, const struct run_record *run)
{
	input->run = *run;
	input->run.evfit = profile_keep(profile, run->evfit);
	input->run.host = profile_keep(profile, run->host);
	input->run.command = profile_keep(profile, run->command);
	input->run.source = input->run.sight = "";
	take_source(profile, (struct source_record){ run->source, run->sight });
}

static struct line *line_of(struct profile *profile, const struct place *place)
{
	const bool has_line = *place->file && place->line;
	const uint64_t key[] = { (uintptr_t)(has_line ? place->file : place->name), place->line };
	bool added;
	struct line *line =
		table_get(&profile->lines_by_name, key, sizeof(key), sizeof(*line), &added);

	if (added)
		*line = (struct line){ .place = place, .text = "" };
	return line;
}

static struct place *take_place(struct profile *profile, const struct place_record *record)
{
	char *name = place_label(record);
	const struct {
		const char *name, *function, *file, *module;
		uint64_t line;
	} key = {
		profile_keep(profile, name),
		profile_keep(profile, record->function),
		profile_keep(profile, record->file),
		profile_keep(profile, record->module),
		record->line,
	};
	bool added;
	struct place *place =
		table_get(&profile->places_by_name, &key, sizeof(key), sizeof(*place), &added);

	if (added) {
		*place = (struct place){ .name = key.name,
					 .function = key.function,
					 .file = key.file,
					 .module = key.module,
					 .line = key.line };
		char *label = short_name(name);

		place->label = profile_keep(profile, label);
		free(label);
		place->source = line_of(profile, place);
	}
	if (*record->text)
		place->source->text = profile_keep(profile, record->text);
	free(name);
	return place;
}

struct object *survey_object(struct profile *profile, const struct object_record *record,
			     const struct place *site)
{
	const struct {
		uint64_t kind, serial, stack;
		const void *site, *name, *module, *callers;
	} key = {
		record->kind,
		record->serial,
		record->stack,
		site,
		profile_keep(profile, record->name),
		profile_keep(profile, record->module),
		profile_keep(profile, record->callers),
	};
	bool added;
	struct object *object =
		table_get(&profile->objects_by_name, &key, sizeof(key), sizeof(*object), &added);

	if (added) {
		*object = (struct object){
			.number = profile->objects.count,
			.kind = key.kind < OBJECT_KINDS ? (enum object_kind)key.kind
							: OBJECT_UNKNOWN,
			.serial = key.serial,
			.stack = key.stack,
			.name = key.name,
			.module = key.module,
			.callers = key.callers,
			.variable = profile_keep(profile, record->variable),
			.site = site,
			.lowest_offset = UINT64_MAX,
		};
		*APPEND(&profile->objects) = object;
	}
	return object;
}

static struct region *region_named(struct profile *profile, const char *name, size_t length)
{
	return table_get(&profile->regions_by_name, name, length, sizeof(struct region), NULL);
}

/* Its name is its parent's, a slash and its own. The parent was entered, and so named, first. */
static struct region *take_region(struct profile *profile, const char *name)
{
	struct region *region = region_named(profile, name, strlen(name));
	const char *slash = name + strlen(name);

	if (region->path)
		return region;
	region->path = profile_keep(profile, name);
	*APPEND(&profile->regions) = region;
	while (!region->parent && (slash = memrchr(name, '/', (size_t)(slash - name)))) {
		struct region *outer = region_named(profile, name, (size_t)(slash - name));

		if (outer->path)
			region->parent = outer;
	}
	return region;
}

static struct type *take_type(struct profile *profile, const struct type_record *record)
{
	const char *name = profile_keep(profile, record->name);
	const uint64_t key[] = { (uintptr_t)name, record->size, record->signature };
	struct type *type =
		table_get(&profile->types_by_name, key, sizeof(key), sizeof(*type), NULL);

	type->name = name;
	type->size = record->size;
	return type;
}

/* Each rank repeats the fields, and only their first mention is taken. */
static void take_field(struct profile *profile, struct type *type,
		       const struct field_record *record)
{
	uint64_t end = 0;

	if (type->fields.count) {
		const struct field *last = &type->fields.items[type->fields.count - 1];

		end = last->offset + last->size;
	}
	if (record->offset >= end && record->offset < type->size && record->size &&
	    record->size <= type->size - record->offset)
		*APPEND(&type->fields) = (struct field){ record->offset, record->size,
							 profile_keep(profile, record->name) };
}

/* NOLINTBEGIN(clang-analyzer-core.NullDereference): the reader checks the indices */
static void take_layout(const struct survey *survey, const struct layout_record *record)
{
	struct object *object = survey->input->objects.items[record->object];

	object->type = survey->types.items[record->type];
	object->first_element = record->offset;
}

static void take_end(struct input *input, const struct end_record *end)
{
	const uint64_t last_sample = input->end.duration;

	input->end = *end;
	RAISE(input->end.duration, last_sample);
}

static void see_sample(const struct survey *survey, const struct sample_record *sample)
{
	RAISE(survey->input->end.duration, sample->time);
	if (!in_phase(&survey->profile->phase, sample->time))
		return;
	survey->profile->seen[measure_of(sample)]++;
	survey->input->objects.items[sample->object]->seen[measure_of(sample)]++;
}

static void take_record(struct survey *survey, const struct record *record)
{
	struct profile *profile = survey->profile;
	struct input *input = survey->input;
	const struct place *site = NULL;

	switch (record->type) {
	case RECORD_SAMPLE:
		see_sample(survey, &record->sample);
		break;
	case RECORD_RUN:
		take_run(profile, input, &record->run);
		break;
	case RECORD_SOURCE:
		take_source(profile, record->source);
		break;
	case RECORD_MACHINE:
		input->machine = record->machine;
		break;
	case RECORD_NOTE:
		profile_add_note(profile, record->note);
		break;
	case RECORD_PLACE:
		*APPEND(&input->places) = take_place(profile, &record->place);
		break;
	case RECORD_OBJECT:
		if (record->object.site != MISSING)
			site = input->places.items[record->object.site];
		*APPEND(&input->objects) = survey_object(profile, &record->object, site);
		break;
	case RECORD_SIZE:
		RAISE(input->objects.items[record->size.object]->size, record->size.size);
		break;
	case RECORD_REGION:
		*APPEND(&input->regions) = take_region(profile, record->region);
		break;
	case RECORD_TYPE:
		*APPEND(&survey->types) = take_type(profile, &record->data_type);
		break;
	case RECORD_FIELD:
		take_field(profile, survey->types.items[survey->types.count - 1], &record->field);
		break;
	case RECORD_LAYOUT:
		take_layout(survey, &record->layout);
		break;
	case RECORD_LOSS:
		input->loss = record->loss;
		break;
	case RECORD_END:
		take_end(input, &record->end);
		break;
	case RECORD_TYPES:
		break;
	}
}
/* NOLINTEND(clang-analyzer-core.NullDereference) */

void survey_input(struct profile *profile, struct input *input, struct progress *progress)
{
	struct survey survey = { .profile = profile, .input = input };
	struct reader *reader = reader_open(input->path);
	struct record record;

	reader->skims = true;
	while (reader_next(reader, &record)) {
		take_record(&survey, &record);
		progress_reach(progress, reader->position);
	}
	if (*reader->problem)
		input->problem = profile_keep(profile, reader->problem);
	input->bytes = reader->position;
	progress->finished += reader->position;
	reader_close(reader);
	free(survey.types.items);
}

void survey_join_regions(struct profile *profile)
{
	for (size_t i = 0; i < profile->regions.count; i++) {
		struct region *whole = profile->regions.items[i];

		for (const char *at = whole->path; whole->parent && (at = strchr(at, '/'));) {
			at++;
			struct region *tail = region_named(profile, at, strlen(at));

			/* If several paths end so, none of them can be chosen. */
			tail->in_workers = tail->in_workers ? tail : whole;
		}
	}
}
