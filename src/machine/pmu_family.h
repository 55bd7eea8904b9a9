/* SPDX-License-Identifier: BSD-3-Clause */
/* Families of PMUs, such as uncore_imc_0 to uncore_imc_7, whose counts add up. */
#ifndef EVFIT_MACHINE_PMU_FAMILY_H
#define EVFIT_MACHINE_PMU_FAMILY_H

#include "machine/pmu.h"

/* How much of the PMU's name is its family's: all but a suffix such as _7. */
size_t pmu_family_length(const struct pmu *pmu);
bool pmu_same_family(const struct pmu *a, const struct pmu *b);
/* True for one PMU of each family. */
bool pmu_leads_family(const struct pmu *pmu);
/* As in perf: by a family's name or a shell pattern, with or without "uncore_". */
bool pmu_matches(const struct pmu *pmu, const char *pattern);

#endif
