// SPDX-License-Identifier: BSD-3-Clause
// The POWER core PMU: arch/powerpc/perf/core-book3s.c.
#include "model.h"

static bool is_cache_event(const struct event *event)
{
	const uint64_t unit = event->attr.config >> 12 & 0xf;

	return event->attr.type == PERF_TYPE_RAW && unit >= 6 && unit <= 9;
}

static bool is_on_pmc4(const struct event *event)
{
	return event->attr.type == PERF_TYPE_RAW && (event->attr.config >> 16 & 0xf) == 4;
}

/* isa207_get_constraint(): POWER9's L2 and L3 events share a selector, which PMC4's event sets. */
static bool meets_cache_constraints(const struct event *event)
{
	bool has_pmc4 = is_on_pmc4(event);

	for (const struct event *other = event->leader; other; other = other->sibling) {
		if (other == event || !is_cache_event(other))
			continue;
		if ((other->attr.config & 0xff) != (event->attr.config & 0xff) ||
		    (is_on_pmc4(other) && is_on_pmc4(event)))
			return false;
		has_pmc4 = has_pmc4 || is_on_pmc4(other);
	}
	return has_pmc4;
}

/* It ignores precise_ip. */
static int power_event_init(struct event *event)
{
	int error;

	if (!is_core_event(event))
		return -ENOENT;
	error = map_core_event(event, EOPNOTSUPP, "power_pmu_event_init");
	if (error)
		return error;
	if (pmu_has(event->pmu, ".cache_needs_pmc4") && is_cache_event(event) &&
	    !meets_cache_constraints(event))
		return refuse(event, EINVAL, "power_check_constraints");
	return validate_group(event);
}

const struct driver power_driver = { "power", 0, power_event_init };
