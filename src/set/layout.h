/* SPDX-License-Identifier: BSD-3-Clause */
/* A layout: a set's events as they are open now. It only grows; any other change builds anew. */
#ifndef EVFIT_SET_LAYOUT_H
#define EVFIT_SET_LAYOUT_H

#include "preset/recipe.h"
#include "set/descendants.h"
#include "set/tally.h"

/* What the user put in one slot of a set. */
struct slot {
	struct recipe *recipe; /* NULL for a free slot */
	struct evfit_overflow_options sampling;
	uint32_t tag; /* shared by the slots of one evfit_set_add_group(); otherwise 0 */
};

/* Marks the tag of a group that the user asked for. */
#define USER_GROUP (UINT32_C(1) << 31)

/* How a slot's value comes about. */
struct slot_counters {
	struct counter *plain; /* where the value is just this counter's */
	struct tally **terms;  /* NULL for a free slot */
};

struct layout {
	struct slot_counters *slots;
	size_t slot_count;
	struct group *groups; /* hardware first, so that it is read first */
	struct tally *tallies;
	struct tally *sampled;
	struct target target;
	bool multiplex;
	bool has_leftovers; /* counters of a slot that is gone */
	uint32_t serial;    /* of the add in progress */
	uint32_t last_tag;
	struct descendants descendants;
	uintptr_t thread; /* that opened it, and alone may read it from user space */
	uint64_t thread_serial;
	uint32_t process;
};

void layout_init(struct layout *layout, const struct target *target, bool multiplex);
/* Closes everything. */
void layout_clear(struct layout *layout);
/* Opens only what the slot needs. On failure the layout is as it was. */
int layout_add(struct layout *layout, size_t index, const struct slot *slot);
/* Closes what the adds from `serial` on have opened. Empty their slots first. */
void layout_undo(struct layout *layout, uint32_t serial);
/* Leaves its counters open. */
void layout_empty_slot(struct layout *layout, size_t index);
/* Whether each part of a lone event has a form; once that is known, it opens nothing. */
int layout_check(const struct layout *layout, const struct event *event);

/* For the files that share the work of layout_add(): */

/* Opens a request in the group that suits it. Hardware events with one tag stay together. */
int place_counter(struct layout *layout, const struct request *request, uint32_t tag,
		  struct counter **counter);
/* An event that runs whenever the task is on the CPUs that a counter covers. They share it. */
int place_timekeeper(struct layout *layout, const struct counter *counter,
		     struct counter **timekeeper);
/* A request for plain cycles, where another event is counted. */
struct request cycles_beside(const struct fit *fit);
void place_undo(struct layout *layout, uint32_t serial);
/* Refuses the add in progress if the kernel would take its groups and never run them. */
int trial_run(struct layout *layout);
/* Gives a sampled tally its rings and its signal. */
int overflow_arm(struct layout *layout, struct tally *tally);
/* Begins a whole period for each sampled event. */
int overflow_restart(struct layout *layout);

#endif
