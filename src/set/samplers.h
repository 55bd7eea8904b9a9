/* SPDX-License-Identifier: BSD-3-Clause */
/* A set's memory events. Each is a sampler, and its value is the count of what that samples. */
#ifndef EVFIT_SET_SAMPLERS_H
#define EVFIT_SET_SAMPLERS_H

#include "set/layout.h"

struct memory_slot {
	struct memory_slot *next;
	size_t index;
	struct evfit_sampler *sampler; /* NULL while the set is closed */
	uint64_t at_reset;	       /* the count */
	char name[];
};

/* Each takes the list's first entry, which may be NULL. */

struct memory_slot *samplers_find(struct memory_slot *first, size_t index);
int samplers_add(struct memory_slot **first, size_t index, const char *name,
		 const struct target *target);
/* Does nothing if the slot holds no memory event. */
void samplers_remove(struct memory_slot **first, size_t index);

void samplers_close(struct memory_slot *first);
/* After a failure, close them again. */
int samplers_open(struct memory_slot *first, const struct slot *slots, const struct target *target);

/* These are safe in a signal handler. */
int samplers_start(struct memory_slot *first);
int samplers_stop(struct memory_slot *first);
int samplers_reset(struct memory_slot *first);
int samplers_read(const struct memory_slot *first, int64_t *values);

#endif
