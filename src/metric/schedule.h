/* SPDX-License-Identifier: BSD-3-Clause */
/* Puts the events of metrics into groups that fit the counters. */
#ifndef EVFIT_METRIC_SCHEDULE_H
#define EVFIT_METRIC_SCHEDULE_H

#include "metric/terms.h"

struct schedule {
	struct term_set *groups;
	size_t count;
};

/*
 * `needs` has the events of each metric. Those of one metric share a group where they fit in one,
 * so that they see the same turns; an event may be in several groups for that.
 */
int schedule_make(struct schedule *schedule, const struct terms *terms,
		  const struct term_set *needs, size_t need_count);
/* The group from which a metric with these needs takes a term's count. */
size_t schedule_group_for(const struct schedule *schedule, const struct term_set *need,
			  size_t term);

#endif
