/* SPDX-License-Identifier: BSD-3-Clause */
/* Puts a profile's objects, lines and regions in order, once all samples are in. */
#include "ranking.h"

#include <float.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "fields.h"
#include "message.h"
#include "object_names.h"
#include "sharing.h"

static int compare_objects(const void *left, const void *right)
{
	const struct object *a = *(struct object *const *)left, *b = *(struct object *const *)right;
	const int order = tally_compare(&a->tally, &b->tally);

	return order ? order : ORDER(a->number, b->number);
}

static void rank_objects(struct profile *profile)
{
	size_t kept = 0;

	for (size_t i = 0; i < profile->objects.count; i++) {
		struct object *object = profile->objects.items[i];

		if (!object->ranks.count)
			continue;
		parts_sort(&object->places);
		parts_sort(&object->threads);
		parts_sort(&object->first_threads);
		parts_sort(&object->first_places);
		fields_sort(object);
		profile->objects.items[kept++] = object;
	}
	profile->objects.count = kept;
	SORT(&profile->objects, compare_objects);
}

static int compare_places(const struct place *a, const struct place *b)
{
	const int order = tally_compare(&a->tally, &b->tally);

	return order ? order : strcmp(a->name, b->name);
}

static int compare_lines(const void *left, const void *right)
{
	const struct line *a = *(struct line *const *)left, *b = *(struct line *const *)right;
	const int order = tally_compare(&a->tally, &b->tally);

	return order ? order : compare_places(a->place, b->place);
}

static void gather_lines(struct profile *profile)
{
	const struct place *place;

	for (size_t cursor = 0; (place = table_next(&profile->places_by_name, &cursor));) {
		struct line *line = place->source;

		if (place->tally.samples && !line->tally.samples)
			*APPEND(&profile->lines) = line;
		tally_add(&line->tally, &place->tally);
		if (compare_places(place, line->place) < 0)
			line->place = place;
	}
}

static void add_to_lines(const struct object *object)
{
	for (size_t i = 0; i < object->places.count; i++) {
		const struct part *use = &object->places.items[i];
		struct parts *objects = &use->place->source->objects;

		if (!use->tally.samples)
			continue;
		if (!objects->count || objects->items[objects->count - 1].object != object)
			APPEND(objects)->object = object;
		tally_add(&objects->items[objects->count - 1].tally, &use->tally);
	}
}

static void rank_lines(struct profile *profile)
{
	gather_lines(profile);
	for (size_t i = 0; i < profile->objects.count; i++)
		add_to_lines(profile->objects.items[i]);
	for (size_t i = 0; i < profile->lines.count; i++)
		parts_sort(&profile->lines.items[i]->objects);
	SORT(&profile->lines, compare_lines);
}

static int compare_regions(const void *left, const void *right)
{
	const struct region *a = *(struct region *const *)left, *b = *(struct region *const *)right;
	const int order = tally_compare(&a->tally, &b->tally);

	return order ? order : strcmp(a->path, b->path);
}

static void rank_regions(struct profile *profile)
{
	SORT(&profile->regions, compare_regions);
	while (profile->regions.count &&
	       !profile->regions.items[profile->regions.count - 1]->tally.samples)
		profile->regions.count--;
	for (size_t i = 0; i < profile->regions.count; i++)
		parts_sort(&profile->regions.items[i]->objects);
}

static void note_count(struct profile *profile, uint64_t count, const char *rest)
{
	if (!count)
		return;
	char *text = format_text("%" PRIu64 " %s", count, rest);

	profile_add_note(profile, text);
	free(text);
}

static void note_limits(struct profile *profile)
{
	if (profile->measure == MEASURE_FAULTS && profile->tally.samples)
		profile_add_note(
			profile,
			"The samples are first touches, so this is no ranking. "
			"They show how large an object is and who sets it up, not how hot it is.");
	if (profile->measure == MEASURE_REARMED_FAULTS)
		profile_add_note(
			profile,
			"Re-armed faults show how many of an object's pages were in use, and not "
			"where the time went. Run evfit mem again for that.");
	if (profile->measure == MEASURE_LOADS && profile->store_events > 0)
		profile_add_note(
			profile,
			"This CPU samples all stores but only some loads, so the two cannot be "
			"added. "
			"Shares, levels, latencies and TLB results are those of the loads.");
	note_count(profile, profile->loss.lost,
		   "samples were lost, because they came faster than they were read.");
	note_count(
		profile, profile->loss.lost_changes,
		"records of mappings, forks and exits were lost, because they came faster than "
		"they were read. Samples may be given to unknown memory or to the wrong object.");
	if (profile->loss.throttled)
		profile_add_note(profile,
				 "The kernel throttled the sampling, so busy phases have too few "
				 "samples. A longer period avoids that.");
}

void rank_profile(struct profile *profile)
{
	rank_objects(profile);
	name_objects(profile);
	if (profile->measure != MEASURE_FAULTS)
		rank_lines(profile);
	rank_regions(profile);
	sharing_sort(profile);
	note_limits(profile);
}

struct spread spread_of(const struct profile *profile, const struct object *object)
{
	struct spread spread = {
		.lowest = object->ranks.count < profile->inputs.count ? 0 : DBL_MAX,
		.busiest = &profile->inputs.items[object->ranks.items[0].number],
	};

	for (size_t i = 0; i < object->ranks.count; i++) {
		const struct part *rank = &object->ranks.items[i];

		if (rank->tally.weight < spread.lowest)
			spread.lowest = rank->tally.weight;
		if (rank->tally.weight > spread.highest) {
			spread.highest = rank->tally.weight;
			spread.busiest = &profile->inputs.items[rank->number];
		}
	}
	return spread;
}
