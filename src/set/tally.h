/* SPDX-License-Identifier: BSD-3-Clause */
/* A tally: the counters of one event, and the arithmetic that makes them one count. */
#ifndef EVFIT_SET_TALLY_H
#define EVFIT_SET_TALLY_H

#include "counter/group.h"
#include "event/event.h"

struct interval {
	uint64_t count;
	uint64_t enabled;
	uint64_t running;
};

struct tally {
	const struct event *event;
	struct tally *next;
	uint32_t serial;
	bool partial;	  /* it covers some CPUs only, so time elsewhere is no gap to fill */
	bool multiplexed; /* its group takes turns with the set's others */

	/* The highest estimate since the reset of this number, so that totals never fall. */
	uint64_t highest;
	uint32_t highest_reset;

	/* For a sampled event */
	struct evfit_sampling sampling;
	struct tally *next_sampled;
	struct counter *sampler; /* where another PMU samples what counters[0] counts */
	struct counter *pacer;
	int slot;
	uint64_t lost;
	bool throttled;

	size_t count;
	struct counter *counters[];
};

/* The counter whose ring has a part's samples. */
static inline struct counter *tally_sampler(const struct tally *tally, size_t part)
{
	return tally->sampler ? tally->sampler : tally->counters[part];
}

/* The count that the whole enabled time would have given; 0 if the event never ran. */
uint64_t interval_scale(struct interval interval);

/* The raw count and the times since a moment. */
struct interval tally_interval(const struct tally *tally, enum moment since);
/* The count since a moment, scaled where the event did not run throughout. */
uint64_t tally_estimate(const struct tally *tally, enum moment since);
/* The estimate since the last reset, which `reset` numbers. */
uint64_t tally_read(struct tally *tally, uint32_t reset);

#endif
