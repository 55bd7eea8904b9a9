/* SPDX-License-Identifier: BSD-3-Clause */
/* The presets that evfit adds to PAPI's own, as tables in the same format. */
#ifndef EVFIT_PRESET_TABLES_H
#define EVFIT_PRESET_TABLES_H

#include "evfit_private.h"

/* PAPI's own, by the names of libpfm4's tables. */
const char *papi_preset_table(void);

extern const char s390_preset_table[];
extern const char generic_preset_table[];

/* Whether a section of those two is for this CPU. */
bool preset_section_applies(const char *section, const struct evfit_cpu *cpu);

#endif
