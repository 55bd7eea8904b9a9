/* SPDX-License-Identifier: BSD-3-Clause */
/* What the name of a memory event asks for. */
#ifndef EVFIT_EVENT_MEMORY_H
#define EVFIT_EVENT_MEMORY_H

#include <stddef.h>

#include "event/memory_names.h"
#include "event/modifiers.h"

struct memory_event {
	enum memory_kind kind;
	struct modifiers modifiers;
	uint64_t ldlat; /* 0 unless the name gives one */
};

int memory_event_parse(const char *name, struct memory_event *event);

#endif
