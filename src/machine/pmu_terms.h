/* SPDX-License-Identifier: BSD-3-Clause */
/* A PMU's vocabulary in sysfs: the fields in format/ and the aliases in events/. */
#ifndef EVFIT_MACHINE_PMU_TERMS_H
#define EVFIT_MACHINE_PMU_TERMS_H

#include <linux/perf_event.h>

#include "machine/pmu.h"

/* The bits of one config word that a term fills, from the lowest. */
struct field {
	uint32_t word; /* 0 for config, 1 for config1, 2 for config2 */
	uint64_t mask;
};

struct alias {
	char name[128];
	char terms[256];
	char unit[32];
	double scale;
	bool snapshot;
};

/* Parses a format file, such as "config:0-7,32-35". */
bool field_parse(const char *text, struct field *field);
/* Replaces the field's bits; false if the value does not fit. */
bool field_store(const struct field *field, uint64_t value, struct perf_event_attr *attr);

/* These find a name in any letter case. config, config1 and config2 are fields of every PMU. */
bool pmu_field(const struct pmu *pmu, const char *name, struct field *field);
bool pmu_alias(const struct pmu *pmu, const char *name, struct alias *alias);

/* Visits the names of the aliases in order, until `visit` returns non-zero, and returns that. */
int pmu_each_alias(const struct pmu *pmu, int (*visit)(const char *name, void *argument),
		   void *argument);

#endif
