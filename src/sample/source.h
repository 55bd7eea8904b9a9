/* SPDX-License-Identifier: BSD-3-Clause */
/* The sources of memory samples, and the kernel events that each needs. */
#ifndef EVFIT_SAMPLE_SOURCE_H
#define EVFIT_SAMPLE_SOURCE_H

#include "base/request.h"
#include "evfit.h"
#include "sample/spec.h"

#define SOURCE_EVENTS_MAX 2
#define PLAN_PARTS_MAX 8

struct source_event {
	const char *terms;
	enum evfit_access access; /* unknown for an event that takes both */
	uint64_t period;
};

struct source {
	enum evfit_source id;
	const char *description;
	const char *sight;
	const char *pmu;   /* NULL for each core PMU */
	const char *needs; /* a file of that PMU, besides its first event if that is an alias */
	uint8_t precise;   /* the level to try first */
	uint16_t period_step, period_least; /* 0 where any period is kept to */
	uint16_t ldlat;			    /* the default threshold for loads; 0 for none */
	uint16_t ldlat_step; /* a threshold is a multiple of this, up to ldlat_most */
	uint16_t ldlat_most;
	struct source_event events[SOURCE_EVENTS_MAX];
};

struct part {
	const char *name;
	struct request request;
	enum evfit_access access;
};

struct sample_plan {
	const struct source *source;
	struct part parts[PLAN_PARTS_MAX];
	size_t part_count;
	size_t event_count;	/* each has a part for every core type */
	enum evfit_access only; /* unless unknown, samples of any other access are discarded */
};

extern const struct source fault_source;

/* The hardware that this machine has, or NULL. */
const struct source *source_hardware(void);
int source_plan(const struct source *source, const struct spec *spec, struct sample_plan *plan);
/* Ask last, once the source has opened: a period does not matter to one that cannot be had. */
int source_check_period(const struct source *source, uint64_t period);

#endif
