// SPDX-License-Identifier: BSD-3-Clause
// Arm's PMUv3, Apple's PMU and the statistical profiling extension: drivers/perf.
#include "model.h"

enum {
	SPE_PHYSICAL_ADDRESS = 1 << 1,
	SPE_PHYSICAL_TIME = 1 << 2
};

/* armpmu_event_init(). It ignores precise_ip, so an open that succeeds proves no precision. */
static int arm_event_init(struct event *event, bool filter_is_valid, const char *filter_rule)
{
	int error;

	if (!is_core_event(event) && event->attr.type != PERF_TYPE_RAW)
		return -ENOENT;
	error = map_core_event(event, ENOENT, "armpmu_map_event");
	if (error)
		return error;
	return filter_is_valid ? validate_group(event) : refuse(event, EOPNOTSUPP, filter_rule);
}

static int armv8_event_init(struct event *event)
{
	return arm_event_init(event, !event->attr.exclude_idle, "armv8pmu_set_event_filter");
}

static int apple_event_init(struct event *event)
{
	return arm_event_init(event, event->attr.exclude_guest, "m1_pmu_set_event_filter");
}

static int spe_event_init(struct event *event)
{
	const struct perf_event_attr *attr = &event->attr;

	if (attr->type != event->pmu->type)
		return -ENOENT;
	if (attr->exclude_idle)
		return refuse(event, EOPNOTSUPP, "arm_spe_pmu_event_init");
	if (attr->freq)
		return refuse(event, EINVAL, "arm_spe_pmu_event_init");
	/* Its packets go to the AUX buffer: it has no count and writes no sample. */
	event->weight = 0;
	return attr->config & (SPE_PHYSICAL_ADDRESS | SPE_PHYSICAL_TIME) ? allow_kernel(event) : 0;
}

const struct driver armv8_driver = { "armv8", EXTENDED_TYPE, armv8_event_init };
const struct driver apple_driver = { "apple", EXTENDED_TYPE, apple_event_init };
const struct driver spe_driver = { "spe", 0, spe_event_init };
