/* SPDX-License-Identifier: BSD-3-Clause */
/* The metrics that evfit defines, which have the same names on every CPU. */
#ifndef EVFIT_METRIC_BUILTIN_H
#define EVFIT_METRIC_BUILTIN_H

#include <stdbool.h>
#include <stddef.h>

struct definition;

struct metric_definition {
	const char *name;
	const char *group;
	const char *parent;
	const char *unit;
	const char *description;
	/* Over the rows of the CPU's tables. NULL where only some CPUs have a row of this name. */
	const char *formula;
	const char *note;
	const struct definition *by_user; /* NULL for one of evfit's; it has the formula */
	bool all_core_types; /* a hybrid CPU has one value, and not one for each core type */
};

/* In the order for display; NULL past the last. */
const struct metric_definition *metric_builtin(size_t index);
/* In any letter case; NULL if there is none. */
const struct metric_definition *metric_builtin_named(const char *name);

#endif
