/* SPDX-License-Identifier: BSD-3-Clause */
/* Which metrics a list such as "topdown,ipc" names. */
#ifndef EVFIT_METRIC_SELECTION_H
#define EVFIT_METRIC_SELECTION_H

#include "metric/builtin.h"

struct selected {
	struct metric_definition metric;
	bool by_group; /* the list does not name the metric itself */
};

struct selection {
	struct selected *metrics; /* the caller frees it, also after a refusal */
	size_t count;
};

/* Each metric comes once, where the list first names it. NULL selects all. */
int selection_parse(const char *list, struct selection *selection);

#endif
