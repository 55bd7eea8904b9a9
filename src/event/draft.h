/* SPDX-License-Identifier: BSD-3-Clause */
/* An event while its name is being parsed, and the parser of each spelling. */
#ifndef EVFIT_EVENT_DRAFT_H
#define EVFIT_EVENT_DRAFT_H

#include <stddef.h>

#include "base/request.h"
#include "event/modifiers.h"
#include "event/terms.h"

/* A family such as uncore_cha has a PMU for each core. */
#define DRAFT_PARTS_MAX 512

struct draft {
	struct modifiers modifiers;
	char description[1024];
	char unit[32];
	double scale;
	size_t part_count;
	struct request *parts; /* room for DRAFT_PARTS_MAX */
};

/* Adds a part, on the PMU that serves its type. */
struct request *draft_add(struct draft *draft, uint32_t type, uint64_t config);
/* Adds a generic or raw event on one core PMU, or with NULL on each. */
void draft_add_core(struct draft *draft, const struct pmu *pmu, uint32_t type, uint64_t config);
void draft_describe(struct draft *draft, const char *description);

/* The parsers may write to the text. */
int parse_name(char *name, struct draft *draft);
/* "ADDRESS[/LENGTH][:rwx][:modifiers]" */
int parse_breakpoint(char *text, struct draft *draft);

int split_terms(char *text, struct terms *terms);
/* Gives the terms to the parts of a named event, from `first` on. */
int apply_terms(const struct terms *terms, struct draft *draft, size_t first);
int refuse_pmu(const char *name);

/* These return 1, or 0 if the name is not of their kind, or a refusal. It has no modifiers. */
int find_generic(const char *name, const struct pmu *pmu, struct draft *draft);
int find_raw(const char *name, const struct pmu *pmu, struct draft *draft);
int find_native(const char *name, const struct pmu *pmu, struct draft *draft);
int find_alias(const char *name, const struct terms *terms, struct draft *draft);
int find_on_pmu(const char *pmu_name, const struct terms *terms, struct draft *draft);
int find_tracepoint(const char *name, struct draft *draft);

#endif
