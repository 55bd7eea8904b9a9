/* SPDX-License-Identifier: BSD-3-Clause */
/* libpfm4's tables. Its copy of the kernel's header clashes with the kernel's, so it stays in
 * there. */
#ifndef EVFIT_EVENT_LIBPFM_H
#define EVFIT_EVENT_LIBPFM_H

#include "evfit_private.h"

struct encoding {
	uint32_t type;
	uint64_t config, config1, config2;
	bool exclude_guest;
	bool precise;
	bool any_core_type; /* the code means the same on each core type of a hybrid CPU */
	const char *description;
};

/* Returns 1, or 0 if no table has the event, or a refusal. The name has no modifiers. */
int libpfm_encode(const char *name, struct encoding *encoding);

/* A visitor that returns non-zero ends the walk, which returns that value. */
typedef int libpfm_visitor(const char *name, const char *description, void *argument);

/* Visits "table::EVENT" for each event of a table. */
int libpfm_each_event(const struct evfit_table *table, libpfm_visitor *visit, void *argument);
/* Visits "name:UMASK" for each unit mask, and with `attributes` "name:c=0" and the like. */
int libpfm_each_qualifier(const char *name, bool attributes, libpfm_visitor *visit, void *argument);

#endif
