/* SPDX-License-Identifier: BSD-3-Clause */
/* A recipe: everything that goes into the one value that a name yields. */
#ifndef EVFIT_PRESET_RECIPE_H
#define EVFIT_PRESET_RECIPE_H

#include "event/event.h"
#include "event/formula.h"

/* All texts but the name last as long as the process. */
struct recipe {
	char *name;
	const char *description; /* NULL where the first term's will do */
	const char *note;
	bool approximate;
	const char *unit; /* of the value times the scale; NULL for a number of events */
	double scale;
	struct formula *formula; /* NULL where the value is the one term's count */
	size_t term_count;
	const struct event *terms[];
};

/* Expands definitions, within definitions too. A modifier on one applies to all its terms. */
int recipe_new(const char *name, struct recipe **recipe);
void recipe_free(struct recipe *recipe);

#endif
