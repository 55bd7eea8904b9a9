/* SPDX-License-Identifier: BSD-3-Clause */
/* The counts of a run, of an interval, or of several runs: a cell for each scope and counter. */
#ifndef UTILS_STAT_RESULTS_H
#define UTILS_STAT_RESULTS_H

#include "targets.h"

/* Welford's running mean. A long double holds any count exactly. */
struct mean {
	uint64_t samples;
	long double value;
	long double squares;
};

struct cell {
	bool belongs; /* to its scope: an uncore event belongs to no thread */
	struct mean count;
	struct mean enabled, running;
	bool estimated;
};

struct results {
	const struct counters *counters;
	const struct targets *targets;
	struct cell *cells;
	struct mean seconds;
	struct mean user_seconds, system_seconds; /* no samples unless the command is counted */
};

struct results results_new(const struct counters *counters, const struct targets *targets);
void results_free(struct results *results);
/* Adds what the slots hold: all since the start, or only what came since the read before. */
void results_add(struct results *results, bool since_start, double seconds);
/* The scope's cells, one for each counter. */
const struct cell *results_row(const struct results *results, size_t scope);
/* NAN if the event was refused or never ran. */
double cell_count(const struct cell *cell);

void mean_add(struct mean *mean, long double value);
/* NAN without samples. */
double mean_value(const struct mean *mean);
/* The standard error of the mean, which is what perf shows after "+-". */
double mean_error(const struct mean *mean);
double mean_error_percent(const struct mean *mean);

#endif
