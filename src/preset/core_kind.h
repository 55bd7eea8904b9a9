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

/* `pmu` names a core PMU, or is NULL for the first core type. */
struct core_kind core_kind_of(const struct evfit_cpu *cpu, const char *pmu, bool hybrid);
bool core_kind_has(const struct core_kind *kind, const char *table);

#endif
