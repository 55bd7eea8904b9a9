// SPDX-License-Identifier: BSD-3-Clause
// AMD's instruction-based sampling: arch/x86/events/amd/ibs.c, and what later kernels add.
#include "model.h"

enum {
	RAW_CYCLES = 0x76,
	RAW_RETIRED_OPS = 0xc1,
	MAX_COUNT = 0xffff,
	L3_MISS_ONLY = 1 << 16,
	COUNT_OPS = 1 << 19,
	PERIOD_STEP = 16,
	LEAST_PERIOD_WITH_SWFILT = 0x90,
	SWFILT = 1,
	LDLAT = 0xfff,
	LEAST_LDLAT = 128,
	GREATEST_LDLAT = 2048
};

int forward_to_ibs(struct event *event)
{
	struct perf_event_attr *attr = &event->attr;
	const bool raw = attr->type == PERF_TYPE_RAW;
	const bool ops = raw && attr->config == RAW_RETIRED_OPS;
	const bool cycles =
		raw ? attr->config == RAW_CYCLES
		    : attr->type == PERF_TYPE_HARDWARE && attr->config == PERF_COUNT_HW_CPU_CYCLES;

	if (attr->precise_ip > 2)
		return refuse(event, EOPNOTSUPP, "forward_event_to_ibs");
	if (ops || cycles) {
		attr->type = pmu_by_name("ibs_op")->type;
		attr->config = ops ? COUNT_OPS : 0;
	}
	return refuse(event, ENOENT, "forward_event_to_ibs");
}

/* Before swfilt, the PMU has PERF_PMU_CAP_NO_EXCLUDE. */
static int check_exclusion(struct event *event)
{
	const struct perf_event_attr *attr = &event->attr;
	const bool has_swfilt = pmu_has(event->pmu, "format/swfilt");
	const bool by_level = attr->exclude_user || attr->exclude_kernel || attr->exclude_hv;

	if (attr->exclude_host || attr->exclude_guest || attr->exclude_idle ||
	    (by_level && !(has_swfilt && attr->config2 & SWFILT)))
		return refuse(event, EINVAL, has_swfilt ? "perf_ibs_init" : "perf_try_init_event");
	return 0;
}

static bool config_is_valid(const struct event *event)
{
	const struct perf_event_attr *attr = &event->attr;
	const uint64_t ldlat = attr->config1 & LDLAT;
	uint64_t allowed = attr->sample_period ? COUNT_OPS : COUNT_OPS | MAX_COUNT;

	if (pmu_has(event->pmu, "format/l3missonly"))
		allowed |= L3_MISS_ONLY;
	if (ldlat && pmu_has(event->pmu, "format/ldlat") &&
	    (ldlat < LEAST_LDLAT || ldlat > GREATEST_LDLAT))
		return false;
	return !(attr->config & ~allowed);
}

static bool set_period(struct event *event)
{
	struct perf_event_attr *attr = &event->attr;

	if (attr->freq)
		return attr->sample_freq;
	if (!attr->sample_period)
		attr->sample_period = (attr->config & MAX_COUNT) * PERIOD_STEP;
	if (attr->sample_period <
	    (pmu_has(event->pmu, "format/swfilt") ? LEAST_PERIOD_WITH_SWFILT : 1))
		return false;
	attr->sample_period -= attr->sample_period % PERIOD_STEP;
	if (!attr->sample_period)
		attr->sample_period = PERIOD_STEP;
	return true;
}

static int ibs_event_init(struct event *event)
{
	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	if (!config_is_valid(event) || !set_period(event))
		return refuse(event, EINVAL, "perf_ibs_init");
	for (const struct event *other = event->leader; other; other = other->sibling)
		if (other != event && other->pmu == event->pmu)
			return refuse(event, EINVAL, "validate_group");
	if (event->pid != -1 && pmu_has(event->pmu, ".cpu_only"))
		return refuse(event, EINVAL, "perf_event_alloc");
	event->weight = weight_in_domain(
		&event->attr, event->attr.config & COUNT_OPS ? SIM_INSTRUCTIONS : SIM_CYCLES);
	return check_exclusion(event);
}

const struct driver ibs_driver = { "ibs", 0, ibs_event_init };
