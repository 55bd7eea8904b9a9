/* SPDX-License-Identifier: BSD-3-Clause */
/* The memory component's side of an event set: a sampler for each event. */
#ifndef EVFIT_MEMORY_SET_H
#define EVFIT_MEMORY_SET_H

#include <sys/queue.h>

#include "memory_hooks.h"
#include "natives.h"
#include "report.h"

#define MEMORY_EVENTS_MAX 4

struct memory_event {
	const struct native *native; /* NULL for a free position */
	struct evfit_sampler *sampler;
	int threshold;		     /* of its overflow, or 0 */
	uint64_t at_reset;	     /* the count */
	struct report_totals totals; /* not yet in the run report */
};

/* Core allocates and zeroes it. */
struct memory_set {
	struct memory_event events[MEMORY_EVENTS_MAX];
	long long values[MEMORY_EVENTS_MAX];
	struct evfit_options options;
	PAPI_overflow_handler_t handler;
	EventSetInfo_t *event_set;
	bool running;
	bool enlisted; /* `others` would tell too, but other threads write to that */
	pid_t process; /* whose runs the totals are */
	LIST_ENTRY(memory_set) others; /* that have had an event */
};

int memory_init(hwd_control_state_t *state);
int memory_set_domain(hwd_control_state_t *state, int domain);
int memory_adopt(EventSetInfo_t *event_set);
int memory_update(hwd_control_state_t *state, NativeInfo_t *natives, int count,
		  hwd_context_t *context);
int memory_cleanup(hwd_control_state_t *state);
int memory_option(hwd_context_t *context, int code, _papi_int_option_t *option);
int memory_set_overflow(EventSetInfo_t *event_set, int index, int threshold);
/* Frees what core has dropped: other threads' sets at shutdown, the parent's after a fork. */
int memory_abandon(void);

int memory_start(hwd_context_t *context, hwd_control_state_t *state);
int memory_stop(hwd_context_t *context, hwd_control_state_t *state);
int memory_read(hwd_context_t *context, hwd_control_state_t *state, long long **values, int flags);
int memory_reset(hwd_context_t *context, hwd_control_state_t *state);

/* Ends the books of a run, though not its sampling. */
void memory_end_run(struct memory_set *set);

#endif
