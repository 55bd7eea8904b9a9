// SPDX-License-Identifier: BSD-3-Clause
// The POWER core PMU: arch/powerpc/perf/core-book3s.c.
#include "model.h"

/* It ignores precise_ip. */
static int power_event_init(struct event *event)
{
	int error;

	if (!is_core_event(event))
		return -ENOENT;
	error = map_core_event(event, EOPNOTSUPP, "power_pmu_event_init");
	if (error)
		return error;
	return validate_group(event);
}

const struct driver power_driver = { "power", 0, power_event_init };
