/* SPDX-License-Identifier: BSD-3-Clause */
/* Either component's side of an event set: a libevfit set, kept in step with core's list. */
#ifndef EVFIT_CONTROL_H
#define EVFIT_CONTROL_H

#include <signal.h>
#include <sys/queue.h>

#include "component.h"
#include "natives.h"

/* Over all runs of an event. */
struct report_totals {
	uint64_t runs;
	struct evfit_coverage sum;
};

/* A position in core's terms is a slot in libevfit's. */
struct position {
	const struct native *native; /* NULL for a free one */
	struct evfit_overflow_options sampling;
	struct report_totals totals; /* not yet in the run report */
	bool reported;
	bool wanted; /* core still lists it */
};

/* Core allocates and zeroes it. */
struct control {
	struct evfit_set *set; /* NULL until it is needed */
	int64_t *values;
	struct position *positions;
	int position_count;
	bool running;

	struct evfit_options options;
	pid_t task;	/* that it is attached to, or 0 */
	bool has_cpu;	/* it is attached to options.cpu */
	bool whole_cpu; /* PAPI_GRN_SYS */

	PAPI_overflow_handler_t handler;
	volatile sig_atomic_t draining;
	unsigned int backlog; /* handlers in a row that ended with another overflow waiting */

	EventSetInfo_t *event_set;
	pid_t process;		    /* whose runs the totals are */
	LIST_ENTRY(control) others; /* that have a set */
};

int control_init(hwd_control_state_t *state);
int control_set_domain(hwd_control_state_t *state, int domain);
int control_adopt(EventSetInfo_t *event_set);
int control_update(hwd_control_state_t *state, NativeInfo_t *natives, int count,
		   hwd_context_t *context);
int control_cleanup(hwd_control_state_t *state);
int control_option(hwd_context_t *context, int code, _papi_int_option_t *option);

int control_start(hwd_context_t *context, hwd_control_state_t *state);
int control_stop(hwd_context_t *context, hwd_control_state_t *state);
int control_read(hwd_context_t *context, hwd_control_state_t *state, long long **values, int flags);
int control_reset(hwd_context_t *context, hwd_control_state_t *state);
int control_write(hwd_context_t *context, hwd_control_state_t *state, long long *values);

/* Makes the libevfit set if there is none. */
int control_open(struct control *control);
/* Stops the sets that other threads still run at a shutdown. */
void controls_stop(void);
/* Puts every set in the run report, and writes the file. */
void controls_publish(void);

#endif
