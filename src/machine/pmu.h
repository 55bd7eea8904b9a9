/* SPDX-License-Identifier: BSD-3-Clause */
/* The kernel's PMUs, as sysfs lists them. They are read once, and live as long as the process. */
#ifndef EVFIT_MACHINE_PMU_H
#define EVFIT_MACHINE_PMU_H

#include <sched.h>

#include "base/cpus.h"
#include "evfit_private.h"

#define PMU_DIRECTORY "/sys/bus/event_source/devices"
#define PMU_PATH_MAX 512
#define CORE_TYPES_MAX 8

enum pmu_kind {
	PMU_OTHER,
	PMU_SOFTWARE, /* needs no counter, and may share a group with any other such event */
	PMU_CORE,
	PMU_OFFLINE, /* a type of core of which none is online */
	PMU_CPUM_CF, /* s390's core PMU: no limit on counters, no interrupts, few filters */
	PMU_CPUM_SF,
	PMU_IBS,
	PMU_SPE,
};

struct pmu {
	struct evfit_pmu id;
	enum pmu_kind kind;
};

/* Fails only for lack of memory or descriptors; until it succeeds there seem to be no PMUs. */
int pmu_load(void);

size_t pmu_count(void);
const struct pmu *pmu_at(size_t index);
/* In any letter case. These return NULL where there is none. */
const struct pmu *pmu_find(const char *name);
const struct pmu *pmu_of_type(uint32_t type);
/* A hybrid CPU has several core PMUs. */
const struct pmu *pmu_core(size_t index);

bool pmu_has(const struct pmu *pmu, const char *file);
bool pmu_read(const struct pmu *pmu, const char *file, char *text, size_t size);
/* Reads a list of CPUs: "cpus" for a core type, "cpumask" for a PMU that cannot follow a task. */
bool pmu_cpus(const struct pmu *pmu, const char *file, cpu_set_t *cpus);
/* Whether it is one of a hybrid CPU's core PMUs. */
bool pmu_is_core_type(const struct pmu *pmu);
/* False only for a core type of a hybrid CPU that `cpu` is not. */
bool pmu_serves_cpu(const struct pmu *pmu, int cpu);

#endif
