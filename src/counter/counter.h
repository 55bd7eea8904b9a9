/* SPDX-License-Identifier: BSD-3-Clause */
/* A counter: one open kernel event, with its ring, its baselines and its period. */
#ifndef EVFIT_COUNTER_COUNTER_H
#define EVFIT_COUNTER_COUNTER_H

#include "policy/policy.h"
#include "ring/ring.h"

/* The kernel's counts are never reset, since that leaves the times alone. Baselines stand in. */
enum moment {
	NOW,
	AT_RESET,
	AT_START,
	MOMENTS,
};

struct counter {
	struct group *group; /* it holds the readings, and any helper that the PMU demands */
	size_t index;	     /* among the group's members */
	struct ring ring;    /* samples, or just the control page; the user maps it */
	int fd;		     /* -1 for a substitute */
	uint32_t serial;     /* of the add that opened it */
	uint64_t id;	     /* the kernel's, which tells whether `fd` is still this event; or 0 */
	uint64_t lost;	     /* samples, as the ring's records tell; the drain adds to it */
	bool is_helper;
	struct fit fit;
};

/* What a counter did between two moments. */
struct interval {
	uint64_t count;
	uint64_t enabled; /* nanoseconds */
	uint64_t running;
};

/* A reading from user space may be a little ahead of the read() that follows it. */
static inline uint64_t rise(uint64_t from, uint64_t to)
{
	return to > from ? to - from : 0;
}

/* From a moment to the group's last reading. */
struct interval counter_interval(const struct counter *counter, enum moment since);
/* Drops the records that wait in its ring, and begins a whole period. */
int counter_restart_sampling(struct counter *counter);

/* The rest is for a counter that is in no set. */

struct reading {
	uint64_t count, time_enabled, time_running, lost;
};

/* Opens it disabled, in a group of its own. It chooses the request's read_format. */
int counter_open(const struct request *request, const struct target *target,
		 struct counter **counter);
/* Also unmaps the ring. `counter` may be NULL. */
void counter_close(struct counter *counter);
/* Counts from zero, with an empty ring and a whole period. */
int counter_start(struct counter *counter);
int counter_stop(struct counter *counter);
/* Since the start. Safe in a signal handler. */
int counter_read(struct counter *counter, struct reading *reading);

#endif
