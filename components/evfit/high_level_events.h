/* SPDX-License-Identifier: BSD-3-Clause */
/* The events of PAPI's high-level API: those of PAPI_EVENTS, as libevfit's regions count them. */
#ifndef EVFIT_HIGH_LEVEL_EVENTS_H
#define EVFIT_HIGH_LEVEL_EVENTS_H

#include "component.h"

struct high_level_event {
	char *label;
	const char *component;
	bool instant;
	int index; /* among the values that libevfit gives for a region */
	/* libevfit counts the CPU's events itself. The others are read through PAPI's sets. */
	bool through_papi;
	int code;
	int component_index;
	size_t position; /* in its component's set */
};

struct high_level_events {
	struct high_level_event *event;
	size_t count;
	size_t value_count; /* more than any index */
	bool through_papi;  /* any of them */
};

/* Once, after PAPI_library_init(). It says why it leaves an event out. */
void high_level_choose_events(struct high_level_events *events);

/*
 * Reads the calling thread's sets, and starts them if need be. `values` has room for each event,
 * and must last: the next call of libevfit takes them from there.
 */
void high_level_read_sets(int64_t *values);
void high_level_stop_sets(void);

/* One line on standard error, from one rank of a job, unless EVFIT_VERBOSE is 0. */
void high_level_warn(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
