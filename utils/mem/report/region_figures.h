/* SPDX-License-Identifier: BSD-3-Clause */
/* A region's calls, time, metrics and events as one list, and the pairs of two runs' lists. */
#ifndef MEM_REGION_FIGURES_H
#define MEM_REGION_FIGURES_H

#include "region_table.h"

enum figure_kind {
	FIGURE_CALLS,
	FIGURE_TIME,
	FIGURE_METRIC,
	FIGURE_EVENT,
};

struct named_figure {
	enum figure_kind kind;
	const char *name, *core_type, *unit; /* the last two may be empty */
	bool shown;			     /* in the tables for people */
	struct figure figure;		     /* in its unit */
};

const char *figure_kind_name(enum figure_kind kind);
struct named_figure metric_figure(const struct region_table *table,
				  const struct region_summary *summary, size_t index);
struct named_figure event_figure(const struct region_table *table,
				 const struct region_summary *summary, size_t index);
/* Calls, time, the metrics and then the events. */
size_t figure_count(const struct region_table *table);
struct named_figure figure_at(const struct region_table *table,
			      const struct region_summary *summary, size_t index);

/* A figure of a region in two runs. Where a run lacks it, its value is not a number. */
struct figure_change {
	const struct timed_region *region;
	struct named_figure old, new; /* with the same names */
	double percent;
};

typedef ARRAY(struct figure_change) figure_changes;

/* In the new run's order, and then what only the old one has. The caller frees the items. */
figure_changes compare_regions(const struct region_tables *old, const struct region_tables *new);

#endif
