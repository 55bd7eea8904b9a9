/* SPDX-License-Identifier: BSD-3-Clause */
/* Every event name here: PAPI's presets and user events, and libevfit's own. */
#ifndef UTILS_CATALOG_H
#define UTILS_CATALOG_H

#include <evfit.h>

enum event_kind {
	KIND_PRESET,
	KIND_USER,
	KIND_GENERIC,
	KIND_BUILTIN,
	KIND_MEMORY,
	KIND_SYSFS,
	KIND_NATIVE,
	KIND_ALIAS,
	KIND_COUNT
};

struct catalog_entry {
	const char *name;
	const char *description;
	enum event_kind kind;
	bool works; /* if not, evfit_last_refusal() says why */
};

typedef void catalog_visitor(const struct catalog_entry *entry, void *argument);

/* Starts PAPI, which teaches libevfit the presets. Returns an exit status. */
int catalog_open(void);
/* Visits presets and user events, whether they work or not. */
void catalog_each_defined(catalog_visitor *visit, void *argument);
/* Visits all names. Returns an exit status. */
int catalog_each(catalog_visitor *visit, void *argument);
/* Visits what can follow a libpfm4 event's name after a colon. */
void catalog_each_qualifier(const char *name, catalog_visitor *visit, void *argument);
/* Whether this names a preset or user event, even one that cannot be counted here. */
bool catalog_defines(const char *name);
/* Whether it names an event of the memory-sampling component; without_table() gives the rest. */
bool is_memory_event(const char *name);

/* The name of libpfm4's table for this CPU, or NULL. */
const char *native_table(void);
/* What follows libpfm4's "table::", which users may leave out. */
const char *without_table(const char *name);

#endif
