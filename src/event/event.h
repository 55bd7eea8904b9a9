/* SPDX-License-Identifier: BSD-3-Clause */
/* An event: the kernel events that one name stands for, whose counts add up to its value. */
#ifndef EVFIT_EVENT_EVENT_H
#define EVFIT_EVENT_EVENT_H

#include <stddef.h>

#include "base/request.h"
#include "evfit.h"

struct event {
	const char *name;
	const char *description;
	char unit[32]; /* empty for a number of events */
	double scale;
	struct request *parts; /* one for each core type, or for each uncore PMU and package */
	size_t part_count;
	struct event *next_in_bucket;
};

/*
 * Parses a name, or finds it parsed: events live as long as the process, and one name always
 * gives one pointer. It takes the library lock.
 */
int event_resolve(const char *name, const struct event **event);

/* Whether a part of an uncore event is one of those that count the package of `cpu`. */
bool event_part_covers(const struct event *event, size_t index, int cpu);

/* Checks a name against the limits, and copies it without the white space round it. */
int name_clean(const char *name, char clean[EVFIT_NAME_MAX + 1]);

/* Intel's mem-loads, under any spelling. */
bool request_is_load_latency(const struct request *request);

#endif
