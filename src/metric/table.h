/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The tables that say how each CPU counts what the metrics need. A metric's formula uses quantities
 * such as "l2_misses", and the most specific table of a core that has such a row defines it.
 */
#ifndef EVFIT_METRIC_TABLE_H
#define EVFIT_METRIC_TABLE_H

#include "preset/core_kind.h"

enum row_kind {
	ROW_FORMULA, /* over other rows; a name in braces is an event's */
	ROW_SUM,     /* a formula, added up over the core types */
	ROW_CORE,    /* terms or an alias of the core PMU */
	ROW_GENERIC, /* one of the kernel's generic hardware events */
	ROW_SOCKET,  /* an event of a PMU that counts a whole socket */
	ROW_LACKING,
};

struct row {
	const char *name; /* of an event, the one in perf's tables */
	enum row_kind kind;
	const char *text; /* for ROW_LACKING, the cause */
	const char *note; /* for ROW_LACKING, the fix */
	double factor;	  /* from the event's unit to the one that the formulas use */
};

/* clang-format off */
#define FORMULA(name, formula) { name, ROW_FORMULA, formula, NULL, 1 }
#define NOTED(name, formula, note) { name, ROW_FORMULA, formula, note, 1 }
#define SUM(name, formula) { name, ROW_SUM, formula, NULL, 1 }
#define CORE(name, terms) { name, ROW_CORE, terms, NULL, 1 }
#define GENERIC(name, event) { name, ROW_GENERIC, event, NULL, 1 }
#define SOCKET(name, event, factor) { name, ROW_SOCKET, event, NULL, factor }
#define LACKING(name, cause, fix) { name, ROW_LACKING, cause, fix, 1 }
#define TABLE(name, ...) { name, (const struct row[]){ __VA_ARGS__, { NULL } } }
/* clang-format on */

struct table {
	const char *name;
	const struct row *rows; /* one with no name follows the last, as in the lists below */
};

extern const struct table intel_tables[], amd_tables[], arm_tables[], ibm_tables[];

/* NULL where none of the core's tables has it. */
const struct row *table_find(const struct core_kind *kind, const char *name);

#endif
