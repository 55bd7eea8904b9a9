/* SPDX-License-Identifier: BSD-3-Clause */
/* A list of events as people type it: "cycles, cpu/event=0x3c,inv/, {faults,cs}:u". */
#ifndef EVFIT_EVENT_EVENT_LIST_H
#define EVFIT_EVENT_EVENT_LIST_H

#include <stdbool.h>
#include <stddef.h>

struct event_list_entry {
	char *name;   /* with its group's modifiers */
	char *label;  /* the value of its term name=, or NULL */
	size_t group; /* the same for the members of one pair of braces; 0 outside them */
	bool weak;    /* the group has the modifier W: it may be split if it does not fit */
};

/* All zeroes is the empty list. */
struct event_list {
	struct event_list_entry *entries;
	size_t count;
	size_t group_count;
};

/*
 * Adds the names that commas or line ends separate, and passes over empty ones. It does not judge
 * the names. Returns NULL, or what is wrong with the list; some names may have been added then.
 */
const char *event_list_add(struct event_list *list, const char *text);
/* Leaves the list empty. */
void event_list_free(struct event_list *list);

#endif
