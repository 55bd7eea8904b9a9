/* SPDX-License-Identifier: BSD-3-Clause */
/* Event names on command lines: ours, and those of the tools that use PAPI. */
#ifndef UTILS_SPELLING_H
#define UTILS_SPELLING_H

#include <evfit.h>

#include "event/event_list.h"
#include "words.h"

/* Adds each name of "a,pmu/b=1,c=2/,{d,e}". Returns STATUS_OK, or STATUS_USAGE after a message. */
int list_events(const char *text, struct event_list *list);
/* The same, for the names alone. */
int split_events(const char *text, struct words *names);

/*
 * A name for the same event that TAU, HPCToolkit and Score-P do not cut up or claim for themselves:
 * `name` itself where that will do. Allocated; NULL if there is none.
 */
char *portable_name(const char *name, const struct evfit_decision *decision);

#endif
