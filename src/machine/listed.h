/* SPDX-License-Identifier: BSD-3-Clause */
/* The event codes that the kernel names in a core PMU's events/. */
#ifndef EVFIT_MACHINE_LISTED_H
#define EVFIT_MACHINE_LISTED_H

#include "machine/pmu.h"

/* The code of an alias that is just "event=N". */
bool pmu_alias_code(const struct pmu *pmu, const char *alias, uint64_t *code);
/* Whether a core PMU has such an alias with N from `first` to `last`, below 0x4040. */
bool pmu_lists_event(const struct pmu *pmu, uint64_t first, uint64_t last);

#endif
