/* SPDX-License-Identifier: BSD-3-Clause */
/* What follows from the counts: perf stat's rates and ratios, and the metrics. */
#ifndef UTILS_STAT_DERIVED_H
#define UTILS_STAT_DERIVED_H

#include "results.h"

#define ON_OTHER_RANK "it counts the whole machine, so only the first rank of each node counts it"

/* What perf stat shows beside a count. */
struct ratio {
	const char *name;  /* stable, for JSON; NULL if there is none */
	const char *label; /* such as "insn per cycle" or "K/sec" */
	double value;
	double shown; /* in the label's unit */
	int decimals;
	bool percent;
};

struct ratio ratio_beside(const struct results *results, size_t scope, size_t index);

/* The metric at `index`, or NULL past the last. */
const struct evfit_metric *metric_at(const struct results *results, size_t index);
struct evfit_metric_value metric_value(const struct results *results, size_t scope,
				       const struct evfit_metric *metric);
/* Why a metric that was not refused has no value. */
const char *why_no_value(const struct results *results, const struct evfit_metric *metric);
/* The first of the machine's own metrics that is refused, or NULL. */
const struct evfit_metric *missing_default_metric(const struct results *results);

#endif
