/* SPDX-License-Identifier: BSD-3-Clause */
/* The names of the memory events, with or without their component's prefix. */
#ifndef EVFIT_EVENT_MEMORY_NAMES_H
#define EVFIT_EVENT_MEMORY_NAMES_H

#include <stdbool.h>

#define MEMORY_PREFIX "evfit:::"

enum memory_kind {
	MEMORY_LOADS,
	MEMORY_STORES,
	MEMORY_FAULTS,
	MEMORY_TIME,
	MEMORY_SAMPLES,
	MEMORY_KINDS
};

/* As it is listed, such as "evfit:::MEM_TIME". */
const char *memory_event_name(enum memory_kind kind);
const char *without_memory_prefix(const char *name);
/* Of a name without the prefix, which modifiers may follow; MEMORY_KINDS if it is none. */
enum memory_kind memory_kind_of(const char *name);
/* Whether the name begins as a memory event's, though the rest may be wrong. */
bool is_memory_event(const char *name);

#endif
