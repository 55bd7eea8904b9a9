/* SPDX-License-Identifier: BSD-3-Clause */
/* The calls of regions that PAPI's high-level API keeps, one by one, and the file that has them. */
#ifndef EVFIT_HIGH_LEVEL_CALLS_H
#define EVFIT_HIGH_LEVEL_CALLS_H

#include "high_level_events.h"

/* The values of a call or a read: two clocks, and then what libevfit gives. */
enum {
	VALUE_CYCLES,
	VALUE_NANOSECONDS,
	VALUE_EVENTS,
};

struct call_read {
	struct call_read *next;
	int64_t values[];
};

enum call_state {
	CALL_OPEN, /* the clocks hold its beginning */
	CALL_COUNTED,
	CALL_LOST,
};

struct call {
	struct call *next;
	struct call *parent;
	const char *name;
	struct call_read *reads; /* the latest first, until it ends */
	uint32_t id;
	enum call_state state;
	int64_t values[];
};

struct call_log {
	struct call_log *next; /* of another thread */
	unsigned long thread;
	struct call *first, *last;
	struct call *open; /* the innermost */
	void *names;	   /* for tsearch() */
	char *spare, *spare_end;
	int64_t set_values[]; /* for high_level_read_sets() */
};

/* Settles where the file will be, and moves the directory of an earlier run aside. */
void high_level_prepare_output(void);
/* The logs are in order of their threads. */
void high_level_write_output(const struct high_level_events *events, const struct call_log *logs);

#endif
