/* SPDX-License-Identifier: BSD-3-Clause */
/* Sums of samples, and what each kind of sample measures. */
#ifndef MEM_TALLY_H
#define MEM_TALLY_H

#include "evfit.h"
#include "mem/format.h"
#include "mem/table.h"

/* What a sample's period counts. A profile is ranked by the last of these that it has. */
enum measure {
	MEASURE_FAULTS, /* they rank nothing */
	MEASURE_REARMED_FAULTS,
	MEASURE_STORES,	  /* Intel samples all stores, */
	MEASURE_LOADS,	  /* but only some of the loads, so the two do not add up */
	MEASURE_ACCESSES, /* one event for both */
	MEASURE_TIME,	  /* in nanoseconds */
	MEASURES
};

struct tally {
	uint64_t samples;	/* of the measure that ranks */
	double weight, squares; /* the sums of their periods, and of the periods' squares */
	uint64_t first_touches;
};

/* The part of a tally that belongs to one place, object, thread or input. */
struct part {
	struct tally tally;
	union {
		uintptr_t number;
		const struct place *place;
		const struct object *object;
	};
};

struct parts {
	struct part *items;
	size_t count, room;
};

/* A period of 0 is in no file that evfit wrote, and must not hide the sample. */
static inline uint64_t period_of(const struct sample_record *sample)
{
	return sample->period ? sample->period : 1;
}

static inline enum measure measure_of(const struct sample_record *sample)
{
	switch (sample->source) {
	case EVFIT_SOURCE_TIME:
		return MEASURE_TIME;
	case EVFIT_SOURCE_FAULT:
		return MEASURE_FAULTS;
	case SOURCE_REARMED:
		return MEASURE_REARMED_FAULTS;
	case EVFIT_SOURCE_PEBS:
		return sample->access == EVFIT_ACCESS_STORE ? MEASURE_STORES : MEASURE_LOADS;
	default:
		return MEASURE_ACCESSES;
	}
}

static inline void tally_add(struct tally *sum, const struct tally *more)
{
	sum->samples += more->samples;
	sum->weight += more->weight;
	sum->squares += more->squares;
	sum->first_touches += more->first_touches;
}

/* For sorting: the heaviest first. */
int tally_compare(const struct tally *a, const struct tally *b);
/* Half the width of the 95% interval of a part's weight, given the whole's. */
double tally_error(const struct tally *part, const struct tally *whole);
/* 0 of nothing. */
double percent(double part, double whole);

/* Finds or adds the part with this number. One index serves any number of lists. */
struct tally *parts_get(struct parts *parts, struct table *index, uintptr_t number);
/* The heaviest first. The index no longer holds after this. */
void parts_sort(struct parts *parts);
double parts_weight(const struct parts *parts);

#endif
