/* SPDX-License-Identifier: BSD-3-Clause */
/* Adds up sample files, merging the objects and places that have the same names. */
#include "profile.h"

#include <stdlib.h>
#include <string.h>

#include "mem/labels.h"
#include "message.h"
#include "progress.h"
#include "ranking.h"
#include "reader.h"

static const char *keep(struct profile *profile, const char *text)
{
	return table_intern(&profile->texts, text);
}

static bool is_new_text(struct profile *profile, const char *text)
{
	bool added;

	table_get(&profile->seen_texts, text, strlen(text), 0, &added);
	return added;
}

void profile_add_note(struct profile *profile, const char *text)
{
	if (is_new_text(profile, text))
		*APPEND(&profile->notes) = keep(profile, text);
}

void profile_add_problem(struct profile *profile, const char *path, const char *text)
{
	*APPEND(&profile->problems) = (struct problem){ keep(profile, path), keep(profile, text) };
}

void profile_add_input(struct profile *profile, const char *path)
{
	*APPEND(&profile->inputs) = (struct input){
		.path = keep(profile, path),
		.run = { .rank = MISSING, .evfit = "", .host = "", .command = "" },
		.end.status = MISSING,
	};
}

static void take_run(struct profile *profile, struct input *input, const struct run_record *run)
{
	input->run = *run;
	input->run.evfit = keep(profile, run->evfit);
	input->run.host = keep(profile, run->host);
	input->run.command = keep(profile, run->command);
	input->run.source = keep(profile, run->source);
	input->run.sight = keep(profile, run->sight);
	if (is_new_text(profile, run->source))
		*APPEND(&profile->sources) = (struct source){ input->run.source, input->run.sight };
}

static const struct place *take_place(struct profile *profile, const struct place_record *record)
{
	char *name = place_label(record);
	const struct place key = {
		keep(profile, name),
		keep(profile, record->function),
		keep(profile, record->file),
		keep(profile, record->module),
		record->line,
	};
	struct place *place =
		table_get(&profile->places_by_name, &key, sizeof(key), sizeof(key), NULL);

	free(name);
	*place = key;
	return place;
}

static struct object *take_object(struct profile *profile, const struct object_record *record,
				  const struct place *site)
{
	const struct {
		uint64_t kind, serial;
		const void *site, *name, *module, *callers;
	} key = {
		record->kind,
		record->serial,
		site,
		keep(profile, record->name),
		keep(profile, record->module),
		keep(profile, record->callers),
	};
	bool added;
	struct object *object =
		table_get(&profile->objects_by_name, &key, sizeof(key), sizeof(*object), &added);

	if (added) {
		*object = (struct object){
			.number = profile->objects.count,
			.kind = key.kind < OBJECT_KINDS ? (enum object_kind)key.kind
							: OBJECT_UNKNOWN,
			.name = key.name,
			.module = key.module,
			.callers = key.callers,
			.variable = keep(profile, record->variable),
			.site = site,
			.lowest_offset = UINT64_MAX,
		};
		*APPEND(&profile->objects) = object;
	}
	return object;
}

static struct use *use_of(struct profile *profile, struct object *object, const struct place *place)
{
	const void *key[] = { object, place };
	bool added;
	size_t *index = table_get(&profile->use_indices, key, sizeof(key), sizeof(*index), &added);

	if (added) {
		*index = object->uses.count;
		APPEND(&object->uses)->place = place;
	}
	return &object->uses.items[*index];
}

static struct share *share_of(struct object *object, size_t input)
{
	if (!object->shares.count || object->shares.items[object->shares.count - 1].input != input)
		APPEND(&object->shares)->input = input;
	return &object->shares.items[object->shares.count - 1];
}

static void count(struct tally *tally, const struct sample_record *sample)
{
	const double weight = (double)period_of(sample);

	if (sample->source == EVFIT_SOURCE_FAULT) {
		tally->first_touches++;
		tally->first_touch_weight += weight;
	} else {
		tally->samples++;
		tally->weight += weight;
	}
}

static bool has_level(const struct sample_record *sample)
{
	return sample->level != EVFIT_LEVEL_UNKNOWN && sample->level < LEVELS;
}

static bool has_latency(const struct sample_record *sample)
{
	return sample->latency < EVFIT_UNKNOWN_32;
}

static void add_traits(struct traits *traits, const struct sample_record *sample, double amount)
{
	if (sample->access == EVFIT_ACCESS_LOAD)
		traits->loads += amount;
	if (sample->access == EVFIT_ACCESS_STORE)
		traits->stores += amount;
	if (sample->tlb == EVFIT_TLB_HIT)
		traits->tlb_hits += amount;
	if (sample->tlb == EVFIT_TLB_MISS)
		traits->tlb_misses += amount;
	if (has_level(sample))
		traits->levels[sample->level] += amount;
	if (has_latency(sample)) {
		traits->timed += amount;
		traits->cycles += amount * (double)sample->latency;
	}
}

static void raise_to(uint64_t *highest, uint64_t value)
{
	if (value > *highest)
		*highest = value;
}

static void take_sample(struct profile *profile, struct input *input, const struct place *place,
			const struct sample_record *sample)
{
	struct object *object = input->objects.items[sample->object];

	profile->mixes_periods |= profile->period && profile->period != period_of(sample);
	profile->period = period_of(sample);
	count(&profile->tally, sample);
	count(&input->tally, sample);
	count(&object->tally, sample);
	count(&use_of(profile, object, place)->tally, sample);
	count(&share_of(object, (size_t)(input - profile->inputs.items))->tally, sample);
	raise_to(&input->end.duration, sample->time);
	raise_to(&object->highest_offset, sample->offset);
	if (sample->offset < object->lowest_offset)
		object->lowest_offset = sample->offset;
	if (sample->source == EVFIT_SOURCE_FAULT)
		return;

	add_traits(&object->counted, sample, 1);
	add_traits(&object->weighed, sample, (double)period_of(sample));
	profile->has_levels |= has_level(sample);
	profile->has_latency |= has_latency(sample);
}

static void load_input(struct profile *profile, struct input *input, struct progress *progress)
{
	ARRAY(const struct place *) places = { 0 };
	struct reader *reader = reader_open(input->path);
	struct record record;

	while (reader_next(reader, &record)) {
		/* NOLINTBEGIN(clang-analyzer-core.NullDereference): the reader checks the indices
		 */
		switch (record.type) {
		case RECORD_RUN:
			take_run(profile, input, &record.run);
			break;
		case RECORD_NOTE:
			profile_add_note(profile, record.note);
			break;
		case RECORD_PLACE:
			*APPEND(&places) = take_place(profile, &record.place);
			break;
		case RECORD_OBJECT:
			*APPEND(&input->objects) = take_object(
				profile, &record.object,
				record.object.site == MISSING ? NULL
							      : places.items[record.object.site]);
			break;
		case RECORD_SIZE:
			raise_to(&input->objects.items[record.size.object]->size, record.size.size);
			break;
		case RECORD_SAMPLE:
			take_sample(profile, input, places.items[record.sample.place],
				    &record.sample);
			break;
		case RECORD_LOSS:
			input->loss = record.loss;
			break;
		case RECORD_END:
			raise_to(&input->end.duration, record.end.duration);
			input->end.status = record.end.status;
			break;
		default:
			break;
		}
		/* NOLINTEND(clang-analyzer-core.NullDereference) */
		progress_reach(progress, reader->position);
	}
	if (*reader->problem)
		profile_add_problem(profile, input->path, reader->problem);
	input->bytes = reader->position;
	progress->finished += reader->position;
	reader_close(reader);
	free(places.items);
}

void profile_load(struct profile *profile)
{
	struct progress progress = progress_begin("Reading samples", profile);

	for (size_t i = 0; i < profile->inputs.count; i++) {
		struct input *input = &profile->inputs.items[i];

		load_input(profile, input, &progress);
		raise_to(&profile->duration, input->end.duration);
		profile->loss.lost += input->loss.lost;
		profile->loss.lost_changes += input->loss.lost_changes;
		profile->loss.throttled += input->loss.throttled;
	}
	progress_end(&progress);
	table_free(&profile->use_indices);
	rank_objects(profile);
}

void profile_free(struct profile *profile)
{
	struct object *object;

	for (size_t cursor = 0; (object = table_next(&profile->objects_by_name, &cursor));) {
		free(object->uses.items);
		free(object->shares.items);
		free(object->heat_map);
	}
	for (size_t i = 0; i < profile->inputs.count; i++)
		free(profile->inputs.items[i].objects.items);
	free(profile->inputs.items);
	free(profile->objects.items);
	free(profile->sources.items);
	free(profile->notes.items);
	free(profile->problems.items);
	table_free(&profile->texts);
	table_free(&profile->seen_texts);
	table_free(&profile->places_by_name);
	table_free(&profile->objects_by_name);
}
