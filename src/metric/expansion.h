/* SPDX-License-Identifier: BSD-3-Clause */
/* Turns a metric into one formula over events that this user can count on this CPU. */
#ifndef EVFIT_METRIC_EXPANSION_H
#define EVFIT_METRIC_EXPANSION_H

#include "event/formula.h"
#include "metric/builtin.h"
#include "metric/terms.h"

struct expansion {
	struct formula formula; /* over the indices of the terms */
	char note[512];
	bool is_for_core_type; /* it would differ on another; this holds after a refusal too */
};

/* `core_type` counts the core PMUs. */
int metric_expand(const struct metric_definition *metric, size_t core_type, struct terms *terms,
		  struct expansion *expansion);
/* False for a metric that only other kinds of CPU have. */
bool metric_applies(const struct metric_definition *metric);

#endif
