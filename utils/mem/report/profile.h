/* SPDX-License-Identifier: BSD-3-Clause */
/* What the sample files of a run add up to. Its size follows the objects, not the samples. */
#ifndef MEM_PROFILE_H
#define MEM_PROFILE_H

#include "tally.h"

enum {
	LEVELS = EVFIT_LEVEL_BEYOND_L3 + 1,
};

/* What samples tell of an object's accesses. */
struct traits {
	double loads, stores, tlb_hits, tlb_misses;
	double timed, cycles; /* those that have a latency, and its sum */
	double levels[LEVELS];
	double contended;
};

struct place {
	struct tally tally;
	const char *name, *function, *file, *module;
	uint64_t line;
	const char *label; /* the name, for people */
	struct line *source;
};

/* A source line; or without debug information, a place. */
struct line {
	struct tally tally;
	const struct place *place; /* the heaviest */
	const char *text;
	struct parts objects;
};

struct field {
	uint64_t offset, size;
	const char *name;
};

/* A structure. */
struct type {
	uint64_t size;
	const char *name;
	ARRAY(struct field) fields; /* in order of offset */
};

struct field_weight {
	const struct field *field;
	double weight;
};

struct object {
	struct tally tally;
	size_t number; /* in the order of first mention */
	enum object_kind kind;
	uint64_t serial, stack;
	const char *name, *module, *callers, *variable;
	const char *label;	  /* the name, as short as tells it from the others */
	const struct place *site; /* may be NULL */
	uint64_t size;		  /* the largest; 0 if unknown */
	uint64_t lowest_offset, highest_offset;
	uint64_t seen[MEASURES]; /* its samples of each kind, before any folding */
	bool is_folded;		 /* stands for several small objects */

	struct traits counted, weighed;
	double store_events; /* Intel's, where they do not rank */
	struct parts places, threads;
	struct parts ranks; /* numbered by input, and in that order */

	const struct type *type; /* of its elements; may be NULL */
	uint64_t first_element;
	ARRAY(struct field_weight) fields; /* heaviest first */

	double local_weight, remote_weight;
	/* First touches count here even if they came before the phase. */
	struct parts first_threads, first_places;

	struct heat_map *heat_map; /* may be NULL */
};

/* Its tallies include those of the regions within it. */
struct region {
	struct tally tally;
	const char *path; /* as "outer/inner" */
	struct region *parent;
	struct region *in_workers; /* what a worker thread means by this path; NULL for this one */
	struct parts objects;
};

/* One sample file. */
struct input {
	struct tally tally;
	const char *path;
	struct run_record run;
	struct machine_record machine; /* zeroes in version 1 */
	uint64_t bytes;
	const char *problem; /* NULL if it is whole */
	struct loss_record loss;
	struct end_record end; /* the status is missing if the record is */
	ARRAY(struct object *) objects;
	ARRAY(struct place *) places;
	ARRAY(struct region *) regions;
};

struct problem {
	const char *path, *text;
};

/* Nanoseconds since each rank's start. An end of 0 is the run's. */
struct phase {
	uint64_t from, to;
};

struct profile {
	struct phase phase;

	uint64_t seen[MEASURES];
	enum measure measure;
	struct tally tally;
	struct tally unexplained; /* the part of it that is in no object */
	double store_events;
	uint64_t user_time, kernel_time; /* may be missing */
	uint64_t duration;
	struct loss_record loss;
	bool has_latency, has_levels, has_tlb_results, has_nodes;

	ARRAY(struct input) inputs;
	/* These four have the heaviest first. */
	ARRAY(struct object *) objects;
	ARRAY(struct line *) lines;
	ARRAY(struct region *) regions;
	ARRAY(struct sharing *) sharing;

	ARRAY(struct source_record) sources;
	ARRAY(const char *) notes;
	ARRAY(struct problem) problems;
	struct table texts, seen_texts, part_index;
	struct table places_by_name, objects_by_name, lines_by_name, regions_by_name, types_by_name;
	struct table sharing_by_offset;
};

/* A profile starts out zeroed. Add the inputs, perhaps set the phase, load it once, then read it.
 */
void profile_add_input(struct profile *profile, const char *path);
void profile_load(struct profile *profile);
void profile_free(struct profile *profile);

void profile_add_note(struct profile *profile, const char *text);
void profile_add_problem(struct profile *profile, const char *path, const char *text);
/* A copy that lasts as long as the profile; equal texts get the same pointer. */
const char *profile_keep(struct profile *profile, const char *text);
/* Whether this is the first time that the profile is given the text. */
bool profile_is_new_text(struct profile *profile, const char *text);

static inline bool in_phase(const struct phase *phase, uint64_t time)
{
	return time >= phase->from && (!phase->to || time < phase->to);
}

static inline bool is_whole_run(const struct phase *phase)
{
	return !phase->from && !phase->to;
}

/* Whether the sample adds to weights. */
static inline bool is_ranked(const struct profile *profile, const struct sample_record *sample)
{
	return profile->measure == MEASURE_FAULTS || measure_of(sample) == profile->measure;
}

#endif
