/* SPDX-License-Identifier: BSD-3-Clause */
/* Puts a profile's objects in order, once all samples are in. */
#include "ranking.h"

#include <float.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "message.h"
#include "object_names.h"

static int compare_tallies(const struct tally *a, const struct tally *b)
{
	return a->weight != b->weight ? ORDER(b->weight, a->weight)
				      : ORDER(b->first_touch_weight, a->first_touch_weight);
}

static int compare_uses(const void *left, const void *right)
{
	const struct use *a = left, *b = right;
	const int order = compare_tallies(&a->tally, &b->tally);

	return order ? order : strcmp(a->place->name, b->place->name);
}

static int compare_objects(const void *left, const void *right)
{
	const struct object *a = *(struct object *const *)left, *b = *(struct object *const *)right;
	const int order = compare_tallies(&a->tally, &b->tally);

	return order ? order : ORDER(a->number, b->number);
}

static void settle(const struct profile *profile, struct tally *tally)
{
	if (!profile->counts_first_touches)
		return;
	tally->samples += tally->first_touches;
	tally->weight += tally->first_touch_weight;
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
	if (profile->tally.first_touches && profile->counts_first_touches)
		profile_add_note(
			profile,
			"The samples are first touches, as too few others came. "
			"They show how large an object is and who sets it up, not how hot it is.");
	if (profile->mixes_periods)
		profile_add_note(
			profile,
			"The samples have different periods, so shares, means and the order "
			"follow the events that they stand for, and not their number.");
	note_count(profile, profile->loss.lost,
		   "samples were lost, because they came faster than they were read.");
	note_count(profile, profile->loss.lost_changes,
		   "records of mappings, forks and exits were lost, because they came faster than "
		   "they were read. Samples may be given to unknown memory or to the wrong object, "
		   "and a child may not have been re-armed.");
	if (profile->loss.throttled)
		profile_add_note(profile,
				 "The kernel throttled the sampling, so busy phases have too few "
				 "samples. A longer period avoids that.");
}

void rank_objects(struct profile *profile)
{
	/* There is one first touch a page however hot it is, and they may outnumber the rest. */
	profile->counts_first_touches = profile->tally.samples < ENOUGH_SAMPLES;
	settle(profile, &profile->tally);
	for (size_t i = 0; i < profile->inputs.count; i++)
		settle(profile, &profile->inputs.items[i].tally);
	for (size_t i = 0; i < profile->objects.count; i++) {
		struct object *object = profile->objects.items[i];

		settle(profile, &object->tally);
		for (size_t use = 0; use < object->uses.count; use++)
			settle(profile, &object->uses.items[use].tally);
		for (size_t share = 0; share < object->shares.count; share++)
			settle(profile, &object->shares.items[share].tally);
		SORT(&object->uses, compare_uses);
	}
	SORT(&profile->objects, compare_objects);
	/* A file may end between an object and its first sample. */
	while (profile->objects.count &&
	       !profile->objects.items[profile->objects.count - 1]->uses.count)
		profile->objects.count--;
	name_objects(profile);
	note_limits(profile);
}

struct spread spread_of(const struct profile *profile, const struct object *object)
{
	struct spread spread = {
		.lowest = object->shares.count < profile->inputs.count ? 0 : DBL_MAX,
		.busiest = &profile->inputs.items[object->shares.items[0].input],
	};

	for (size_t i = 0; i < object->shares.count; i++) {
		const struct share *share = &object->shares.items[i];

		if (share->tally.weight < spread.lowest)
			spread.lowest = share->tally.weight;
		if (share->tally.weight > spread.highest) {
			spread.highest = share->tally.weight;
			spread.busiest = &profile->inputs.items[share->input];
		}
	}
	return spread;
}

double percent(double part, double whole)
{
	return whole > 0 ? 100 * part / whole : 0;
}
