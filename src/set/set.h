/* SPDX-License-Identifier: BSD-3-Clause */
/* A set of counted events, as the files that work on it see it. */
#ifndef EVFIT_SET_SET_H
#define EVFIT_SET_SET_H

#include "set/samplers.h"

struct evfit_set {
	struct layout layout;
	/* Most sets are one group, whose members are the slots in order. NULL until it has run. */
	struct group *sole;
	uintptr_t fast_thread;	  /* that can read the sole group from user space, or 0 */
	volatile uint32_t resets; /* a signal handler may reset during a read */
	bool running;
	bool has_run;	  /* since it was last opened or added to */
	bool takes_turns; /* some of its events are multiplexed; known once it has run */
	bool frozen;	  /* it has stopped, and its last reading stands */
	bool closed;	  /* reopening failed, so the next use tries again */
	bool awaits_exec;
	uint32_t user_groups; /* how many were added */
	struct slot *slots;
	size_t slot_count;
	struct memory_slot
		*memory; /* their slots have no recipe, and the layout knows nothing of them */
};

/* Closes the events and opens them again. If that fails, so does the set's next use. */
int set_reopen(struct evfit_set *set);
/* The same, but it refuses where threads or children that inherited the set would be lost. */
int set_renew(struct evfit_set *set);
/* Reopens a set that is closed, or that is to count the caller and was opened by another. */
int set_follow_caller(struct evfit_set *set);
int set_require_stopped(const struct evfit_set *set);
int set_check_slot(const struct evfit_set *set, int slot);
int set_refresh(struct evfit_set *set);
/* The value since a moment. Reading since the reset keeps estimates from falling. */
int64_t set_value(struct evfit_set *set, size_t slot, enum moment since);

/* Logs the slot's decision, if anybody listens. */
void set_log_decision(struct evfit_set *set, int slot);

/* Adds nothing to the set and logs nothing; it mostly opens nothing. */
int set_try(struct evfit_set *set, const char *name);
/* As evfit_set_add() and evfit_set_add_group(), but they log nothing. */
int set_add_quietly(struct evfit_set *set, const char *name);
int set_add_group_quietly(struct evfit_set *set, const char *const *names, size_t count,
			  int *slots);

#endif
