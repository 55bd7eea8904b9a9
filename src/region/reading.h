/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * A reading: the clocks and the plan's events at one moment, as a row of numbers. What a region
 * took is the difference of two readings, and its totals are the sum of such differences.
 */
#ifndef EVFIT_REGION_READING_H
#define EVFIT_REGION_READING_H

#include "region/plan.h"

enum {
	READING_NANOSECONDS,
	READING_USER_NANOSECONDS,
	READING_SYSTEM_NANOSECONDS,
	READING_EVENTS,
};

/*
 * Each event's numbers. The last three exist only where events take turns on the counters: each
 * region is then scaled by its own times, so that it takes on no error from the rest of the run.
 */
enum {
	EVENT_VALUE,
	EVENT_UNSCALED,
	EVENT_ENABLED,
	EVENT_RUNNING,
	EVENT_NUMBERS,
};

static inline size_t reading_stride(void)
{
	return plan_is_multiplexed() ? EVENT_NUMBERS : 1;
}

/* Where an event's numbers begin. */
static inline size_t reading_offset(size_t event)
{
	return READING_EVENTS + event * reading_stride();
}

static inline size_t reading_width(void)
{
	return reading_offset(plan.event_count);
}

/* What a reading lacks, because an event was kept off the counters. */
struct gaps {
	bool any;	 /* some value is no true count */
	uint64_t events; /* of event_bit(): those whose totals cannot make up for it */
};

#define ALL_EVENTS UINT64_MAX

/* The events from the 64th on share a bit. */
static inline uint64_t event_bit(size_t event)
{
	return UINT64_C(1) << (event < 63 ? event : 63);
}

static inline struct gaps gaps_of_both(struct gaps a, struct gaps b)
{
	return (struct gaps){ a.any || b.any, a.events | b.events };
}

/* A set with some of the plan's events. All zeroes is one with none. */
struct source {
	struct evfit_set *set;
	size_t count;
	size_t *events; /* for each slot */
	int64_t *values;
	struct gaps gaps; /* at the last read */
};

typedef bool event_filter(const struct planned_event *event);

static inline bool is_per_thread(const struct planned_event *event)
{
	return event->scope == SCOPE_THREAD;
}

/* For a thread's id, or 0 for the caller. The source is stopped; on failure it has no events. */
int source_open(struct source *source, pid_t thread, uint32_t flags, event_filter *wanted);
void source_close(struct source *source);
/* Counts from zero. */
int source_start(struct source *source);
void source_stop(struct source *source);
/* Fills in its events' numbers. */
int source_read(struct source *source, int64_t *reading);
/* Whether any count since the start was scaled up, up to the last read. */
bool source_was_scaled(struct source *source);

#endif
