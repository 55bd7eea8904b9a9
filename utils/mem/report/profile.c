/* SPDX-License-Identifier: BSD-3-Clause */
/* Adds up sample files, merging the objects and places that have the same names. */
#include "profile.h"

#include <stdlib.h>
#include <string.h>

#include "folding.h"
#include "ranking.h"
#include "sharing.h"
#include "survey.h"
#include "weighing.h"

enum {
	/* With fewer, a file of version 1 counted its first touches as samples too. */
	ENOUGH_REARMED_FAULTS = 100
};

const char *profile_keep(struct profile *profile, const char *text)
{
	return table_intern(&profile->texts, text);
}

bool profile_is_new_text(struct profile *profile, const char *text)
{
	bool added;

	table_get(&profile->seen_texts, text, strlen(text), 0, &added);
	return added;
}

void profile_add_note(struct profile *profile, const char *text)
{
	if (profile_is_new_text(profile, text))
		*APPEND(&profile->notes) = profile_keep(profile, text);
}

void profile_add_problem(struct profile *profile, const char *path, const char *text)
{
	*APPEND(&profile->problems) =
		(struct problem){ profile_keep(profile, path), profile_keep(profile, text) };
}

void profile_add_input(struct profile *profile, const char *path)
{
	*APPEND(&profile->inputs) = (struct input){
		.path = profile_keep(profile, path),
		.run = { .rank = MISSING, .evfit = "", .host = "", .command = "" },
		.end = { 0, MISSING, MISSING, MISSING },
	};
}

static enum measure choose_measure(const struct profile *profile)
{
	for (enum measure measure = MEASURE_TIME; measure > MEASURE_REARMED_FAULTS; measure--) {
		if (profile->seen[measure])
			return measure;
	}
	if (profile->seen[MEASURE_REARMED_FAULTS] >= ENOUGH_REARMED_FAULTS)
		return MEASURE_REARMED_FAULTS;
	return MEASURE_FAULTS;
}

static void add_if_known(uint64_t *sum, uint64_t more)
{
	if (*sum == MISSING || more == MISSING)
		*sum = MISSING;
	else
		*sum += more;
}

static void add_totals(struct profile *profile, const struct input *input)
{
	tally_add(&profile->tally, &input->tally);
	RAISE(profile->duration, input->end.duration);
	add_if_known(&profile->user_time, input->end.user_time);
	add_if_known(&profile->kernel_time, input->end.kernel_time);
	profile->loss.lost += input->loss.lost;
	profile->loss.lost_changes += input->loss.lost_changes;
	profile->loss.throttled += input->loss.throttled;
	if (input->problem)
		profile_add_problem(profile, input->path, input->problem);
}

void profile_load(struct profile *profile)
{
	struct progress progress = progress_begin("Reading samples", profile);

	progress.total *= 2;
	for (size_t i = 0; i < profile->inputs.count; i++)
		survey_input(profile, &profile->inputs.items[i], &progress);
	profile->measure = choose_measure(profile);
	fold_small_objects(profile);
	survey_join_regions(profile);
	/* The kernel tells these for whole runs only. */
	if (!profile->inputs.count || !is_whole_run(&profile->phase))
		profile->user_time = profile->kernel_time = MISSING;
	for (size_t i = 0; i < profile->inputs.count; i++) {
		weigh_input(profile, &profile->inputs.items[i], &progress);
		add_totals(profile, &profile->inputs.items[i]);
	}
	progress_end(&progress);
	table_free(&profile->part_index);
	rank_profile(profile);
}

static void free_object(struct object *object)
{
	free(object->places.items);
	free(object->threads.items);
	free(object->ranks.items);
	free(object->fields.items);
	free(object->first_threads.items);
	free(object->first_places.items);
	free(object->heat_map);
}

static void free_names(struct profile *profile)
{
	void *item;

	for (size_t cursor = 0; (item = table_next(&profile->objects_by_name, &cursor));)
		free_object(item);
	for (size_t cursor = 0; (item = table_next(&profile->lines_by_name, &cursor));)
		free(((struct line *)item)->objects.items);
	for (size_t cursor = 0; (item = table_next(&profile->regions_by_name, &cursor));)
		free(((struct region *)item)->objects.items);
	for (size_t cursor = 0; (item = table_next(&profile->types_by_name, &cursor));)
		free(((struct type *)item)->fields.items);
	table_free(&profile->objects_by_name);
	table_free(&profile->places_by_name);
	table_free(&profile->lines_by_name);
	table_free(&profile->regions_by_name);
	table_free(&profile->types_by_name);
}

void profile_free(struct profile *profile)
{
	sharing_free(profile);
	free_names(profile);
	for (size_t i = 0; i < profile->inputs.count; i++) {
		free(profile->inputs.items[i].objects.items);
		free(profile->inputs.items[i].places.items);
		free(profile->inputs.items[i].regions.items);
	}
	free(profile->inputs.items);
	free(profile->objects.items);
	free(profile->lines.items);
	free(profile->regions.items);
	free(profile->sources.items);
	free(profile->notes.items);
	free(profile->problems.items);
	table_free(&profile->texts);
	table_free(&profile->seen_texts);
}
