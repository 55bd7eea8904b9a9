/* SPDX-License-Identifier: BSD-3-Clause */
/* The plan: what every region of this process counts. It is settled when the first one begins. */
#ifndef EVFIT_REGION_PLAN_H
#define EVFIT_REGION_PLAN_H

#include <pthread.h>

#include "evfit.h"

/* The report takes a thread's CPU time from the event of this name. */
#define CPU_TIME_EVENT "task-clock"

/* Whose doing an event counts. */
enum scope {
	SCOPE_THREAD,
	SCOPE_NODE,  /* every program's on this machine */
	SCOPE_OTHER, /* only its reader knows */
};

struct planned_event {
	char *name;
	char *label;
	enum scope scope;
	size_t group;	/* neighbours with the same number, unless 0, are counted together */
	bool requested; /* by name, and not only for a metric */
	struct evfit_decision *decision; /* NULL with a reader */
	evfit_region_reader *reader;
	void *argument;
	bool instant;
};

struct plan {
	struct evfit_options options;
	struct planned_event *events;
	size_t event_count;
	struct evfit_metrics *metrics; /* or NULL */
	bool team;		       /* the main thread's regions count every thread */
	int cpu_time;		       /* in a team, the index of CPU_TIME_EVENT */
	bool user_time;		       /* a formula needs it */
	bool has_readers;
	bool in_use; /* somebody wants the counts */
};

extern struct plan plan __attribute__((visibility("hidden")));
/* Guards the plan until it is settled, and then the lists of threads and regions. */
extern pthread_mutex_t region_lock __attribute__((visibility("hidden")));

/* Hold region_lock. */
void plan_settle(void);
/* Adds the group of events that begins at `first` to a set, and gives the index of the next. */
int plan_add_group(struct evfit_set *set, size_t first, size_t *next);

static inline bool plan_is_multiplexed(void)
{
	return plan.options.flags & EVFIT_MULTIPLEX;
}

#endif
