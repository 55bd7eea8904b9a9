/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * A thread or child inherits the events that are open when it starts, and no later ones. So a set
 * may change only while no task that inherited it is alive.
 */
#ifndef EVFIT_SET_DESCENDANTS_H
#define EVFIT_SET_DESCENDANTS_H

#include "counter/group.h"

/* All zeroes where nothing is watched. */
struct descendants {
	struct group *probe; /* inherited along with the set's events */
	struct counter *anchor;
	pid_t task;
};

/* Begins to watch, if the target has need of it and nothing is watched yet. */
int descendants_watch(struct descendants *descendants, const struct target *target);
void descendants_forget(struct descendants *descendants);
/* Refuses if a task that started since the watch began is alive. */
int descendants_require_none(const struct descendants *descendants);

#endif
