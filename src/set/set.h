/* SPDX-License-Identifier: BSD-3-Clause */
/* A set of counted events, as the files that work on it see it. */
#ifndef EVFIT_SET_SET_H
#define EVFIT_SET_SET_H

#include "set/layout.h"

struct evfit_set {
	struct layout layout;
	/* Most sets are one group, whose members are the slots in order. NULL until it has run. */
	struct group *sole;
	uintptr_t fast_thread;	  /* that can read the sole group from user space, or 0 */
	volatile uint32_t resets; /* a signal handler may reset during a read */
	bool running;
	bool has_run; /* since it was last opened or added to */
	bool closed;  /* reopening failed, so the next use tries again */
	bool awaits_exec;
	struct slot *slots;
	size_t slot_count;
};

/* Closes the events and opens them again. If that fails, so does the set's next use. */
int set_reopen(struct evfit_set *set);
/* Reopens a set that is closed, or that a forked child has inherited. */
int set_make_usable(struct evfit_set *set);
int set_require_stopped(const struct evfit_set *set);
int set_check_slot(const struct evfit_set *set, int slot);
int set_refresh(struct evfit_set *set);
/* The value since a moment. Reading since the reset keeps estimates from falling. */
int64_t set_value(struct evfit_set *set, size_t slot, enum moment since);

/* Prints the slot's decision if EVFIT_VERBOSE asks for it. */
void set_log_decision(struct evfit_set *set, int slot);

/* Adds nothing to the set and prints nothing; for a lone event it mostly opens nothing. */
int set_try(struct evfit_set *set, const char *name);
/* As evfit_set_add(), but silent whatever EVFIT_VERBOSE says. */
int set_add_quietly(struct evfit_set *set, const char *name);

#endif
