/* SPDX-License-Identifier: BSD-3-Clause */
/* What the name of a memory event asks for. */
#ifndef EVFIT_EVENT_MEMORY_H
#define EVFIT_EVENT_MEMORY_H

#include <stddef.h>

#include "event/modifiers.h"

enum memory_kind {
	MEMORY_LOADS,
	MEMORY_STORES,
	MEMORY_FAULTS,
	MEMORY_TIME,
	MEMORY_SAMPLES,
	MEMORY_KINDS
};

struct memory_event {
	enum memory_kind kind;
	struct modifiers modifiers;
	uint64_t ldlat; /* 0 unless the name gives one */
};

/* As it is listed, such as "evfit:::MEM_TIME". */
const char *memory_event_name(enum memory_kind kind);
/* Whether the name begins as a memory event's, though the rest may be wrong. */
bool is_memory_event(const char *name);
int memory_event_parse(const char *name, struct memory_event *event);

#endif
