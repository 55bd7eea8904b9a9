/* SPDX-License-Identifier: BSD-3-Clause */
/* Which of the tables of presets and metrics describe a core. */
#ifndef EVFIT_PRESET_CORE_KIND_H
#define EVFIT_PRESET_CORE_KIND_H

#include "evfit_private.h"

#define CORE_KIND_TABLES_MAX 10

/* The names of the tables, from the most specific to the most general. NULL follows the last. */
struct core_kind {
	const char *tables[CORE_KIND_TABLES_MAX];
};

/* `core_type` counts the core PMUs. */
struct core_kind core_kind_here(size_t core_type);
bool core_kind_has(const struct core_kind *kind, const char *table);

#endif
