/* SPDX-License-Identifier: BSD-3-Clause */
/* A tally: the counters of one event, and the arithmetic that makes them one count. */
#ifndef EVFIT_SET_TALLY_H
#define EVFIT_SET_TALLY_H

#include "counter/group.h"
#include "event/event.h"

/* All that a multiplexed event did before a baseline, over every start and reset. */
struct history {
	struct interval sum;
	uint64_t waited; /* nanoseconds since it last had a turn */
};

struct tally {
	const struct event *event;
	struct tally *next;
	uint32_t serial;
	bool partial;	  /* it covers some CPUs only, so time elsewhere is no gap to fill */
	bool multiplexed; /* its group takes turns with the set's others */

	/* For a multiplexed event */
	struct history history[MOMENTS];
	uint64_t patience;	      /* the longest that it should have to wait for a turn */
	struct counter **timekeepers; /* for each counter, where it covers some CPUs only */

	/* The highest estimate since the reset of this number, so that totals never fall. */
	uint64_t highest;
	uint32_t highest_reset;

	/* For a sampled event */
	struct evfit_overflow_options sampling;
	struct tally *next_sampled;
	struct counter *sampler; /* where another event samples what counters[0] counts */
	struct counter *pacer;
	int slot;
	bool throttled;
	uint32_t throttled_reset; /* the number of the last reset before that */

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
/* Whether it was enabled since the moment, never ran, and has no rate to go by. */
bool tally_is_unknown(const struct tally *tally, enum moment since);
/* Refuses a count since the last reset, which `reset` numbers, that would be no measurement. */
int tally_check(const struct tally *tally, uint32_t reset);
/* The count since a moment, scaled where the event did not run throughout. */
uint64_t tally_estimate(const struct tally *tally, enum moment since);
/* The estimate since the last reset. */
uint64_t tally_read(struct tally *tally, uint32_t reset);
/* Before the baseline of a reset or a start moves: adds what lies behind it to the history. */
void tally_remember(struct tally *tally);

#endif
