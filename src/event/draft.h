/* SPDX-License-Identifier: BSD-3-Clause */
/* An event while its name is being parsed, and the parser of each spelling. */
#ifndef EVFIT_EVENT_DRAFT_H
#define EVFIT_EVENT_DRAFT_H

#include <stddef.h>

#include "base/request.h"
#include "event/modifiers.h"

#define DRAFT_PARTS_MAX 8

struct draft {
	struct request parts[DRAFT_PARTS_MAX];
	size_t part_count;
	struct modifiers modifiers;
	char description[1024];
	char unit[32];
	double scale;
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
/* "pmu/term,term/modifiers" */
int parse_pmu_event(char *text, struct draft *draft);

/* These return 1, or 0 if the name is not of their kind, or a refusal. It has no modifiers. */
int find_generic(const char *name, const struct pmu *pmu, struct draft *draft);
int find_raw(const char *name, const struct pmu *pmu, struct draft *draft);
int find_alias(const char *name, struct draft *draft);
int find_tracepoint(const char *name, struct draft *draft);

#endif
