/* SPDX-License-Identifier: BSD-3-Clause */
/* A definition: the name of a formula over other events. */
#ifndef EVFIT_PRESET_DEFINITION_H
#define EVFIT_PRESET_DEFINITION_H

#include "evfit_private.h"

struct definition {
	struct evfit_definition shown;
	const char *fix;	    /* for one with no terms; may be NULL */
	const char *origin;	    /* the user's file and line, or NULL */
	const char *metric_formula; /* NULL unless it is a user's metric, which is no event */
	const char *group;	    /* of a metric; may be NULL */
	struct definition *next;
};

/* One allocation, with all its texts. NULL without memory. */
struct definition *definition_copy(const struct definition *definition);
/* The first event of this name, in any letter case, from `list` on; or NULL. */
const struct definition *definition_named(const struct definition *list, const char *name);
/* SMI_COUNT and SMI_CYCLES; NULL past the last. */
const struct definition *definition_builtin(size_t index);
/* Refuses a definition that this machine cannot count, whatever its terms are. */
int definition_check(const struct definition *definition);

#endif
