/* SPDX-License-Identifier: BSD-3-Clause */
/* What the sample files of a run add up to. Its size follows the objects, not the samples. */
#ifndef MEM_PROFILE_H
#define MEM_PROFILE_H

#include "evfit.h"
#include "mem/format.h"
#include "mem/table.h"

enum {
	LEVELS = EVFIT_LEVEL_BEYOND_L3 + 1,
	/* With fewer other samples than this, first touches count as samples too. */
	ENOUGH_SAMPLES = 100,
};

/* A sample's weight is its period: the number of events that it stands for. */
struct tally {
	uint64_t samples, first_touches;
	double weight, first_touch_weight;
};

/* What hardware tells of samples. */
struct traits {
	double loads, stores, tlb_hits, tlb_misses;
	double timed, cycles; /* those that have a latency, and its sum */
	double levels[LEVELS];
};

struct place {
	const char *name, *function, *file, *module;
	uint64_t line;
};

struct use {
	struct tally tally;
	const struct place *place;
};

struct share {
	struct tally tally;
	size_t input;
};

struct object {
	struct tally tally;
	size_t number; /* in the order of first mention */
	enum object_kind kind;
	const char *name, *module, *callers, *variable;
	const char *label;	  /* the name, as short as tells it from the others */
	const struct place *site; /* may be NULL */
	uint64_t size;		  /* the largest; 0 if unknown */
	uint64_t lowest_offset, highest_offset;
	struct traits counted, weighed;
	ARRAY(struct use) uses;	    /* heaviest first */
	ARRAY(struct share) shares; /* in the order of the inputs */
	struct heat_map *heat_map;  /* may be NULL */
};

/* One sample file. */
struct input {
	struct tally tally;
	const char *path;
	struct run_record run;
	uint64_t bytes;
	struct loss_record loss;
	struct end_record end; /* the status is missing if the record is */
	ARRAY(struct object *) objects;
};

struct source {
	const char *description, *sight;
};

struct problem {
	const char *path, *text;
};

struct profile {
	struct tally tally;
	bool counts_first_touches;
	bool has_latency, has_levels;
	bool mixes_periods;
	uint64_t period; /* of every sample, unless they are mixed */
	uint64_t duration;
	struct loss_record loss;
	ARRAY(struct input) inputs;
	ARRAY(struct object *) objects; /* heaviest first */
	ARRAY(struct source) sources;
	ARRAY(const char *) notes;
	ARRAY(struct problem) problems;
	struct table texts, seen_texts, places_by_name, objects_by_name, use_indices;
};

/* A period of 0 is in no file that evfit wrote, and must not hide the sample. */
static inline uint64_t period_of(const struct sample_record *sample)
{
	return sample->period ? sample->period : 1;
}

/* A profile starts out zeroed. Add the inputs, load it once, then read it. */
void profile_add_input(struct profile *profile, const char *path);
void profile_load(struct profile *profile);
void profile_free(struct profile *profile);

void profile_add_note(struct profile *profile, const char *text);
void profile_add_problem(struct profile *profile, const char *path, const char *text);

#endif
