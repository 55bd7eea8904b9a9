/* SPDX-License-Identifier: BSD-3-Clause */
/* PAPI's presets, as PAPI's table and evfit's define them for this CPU. */
#ifndef EVFIT_PRESET_PRESETS_H
#define EVFIT_PRESET_PRESETS_H

#include "preset/definition.h"

struct preset {
	char name[16];
	char description[96];
};

/* In PAPI's order; NULL past the last. */
const struct preset *preset_at(size_t index);
/* In any letter case; NULL for a name that is no preset's. */
const struct preset *preset_named(const char *name);

/* It has no terms if no table defines it. The first call reads the tables. NULL without memory. */
const struct definition *preset_definition(const struct preset *preset);

/* Whether a "CPU,name[,qualifier]" line names libpfm4's main table here, or any of its tables. */
bool names_libpfm_table(const char *name, const char *qualifier, bool only_main);
/* What # stands for in a formula: as in PAPI, the highest clock rate. 0 if it is unknown. */
uint64_t cpu_hertz(void);

#endif
