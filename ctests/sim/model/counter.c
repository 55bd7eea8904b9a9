// SPDX-License-Identifier: BSD-3-Clause
// What all core PMUs share: generic, cache and raw events, and their weights.
#include "model.h"

static const uint64_t generic_weights[PERF_COUNT_HW_MAX] = {
	SIM_CYCLES,	    SIM_INSTRUCTIONS,  SIM_CACHE_REFERENCES, SIM_CACHE_MISSES,
	SIM_BRANCHES,	    SIM_BRANCH_MISSES, SIM_BUS_CYCLES,	     SIM_FRONTEND_STALLS,
	SIM_BACKEND_STALLS, SIM_REF_CYCLES,
};

uint64_t weight_in_domain(const struct perf_event_attr *attr, uint64_t user_weight)
{
	/* The simulated program is never a guest. */
	if (attr->exclude_host)
		return 0;
	return user_weight *
	       ((attr->exclude_user ? 0U : 1U) + (attr->exclude_kernel ? 0U : SIM_KERNEL));
}

bool is_core_event(const struct event *event)
{
	const uint32_t type = event->attr.type;

	return type == event->pmu->type || type == PERF_TYPE_HARDWARE || type == PERF_TYPE_HW_CACHE;
}

static uint64_t cache_weight(const struct pmu *pmu, uint64_t config)
{
	for (size_t i = 0; i < pmu->cache_count; i++)
		if (pmu->cache[i] == config)
			return (uint64_t)SIM_CACHE((int)(config & 0xff), (int)(config >> 8 & 0xff),
						   config >> 16);
	return 0;
}

static uint64_t code_weight(struct event *event, uint64_t code)
{
	for (int i = 0; code && i < PERF_COUNT_HW_MAX; i++) {
		if (event->pmu->generic[i] == code) {
			event->generic = i;
			return generic_weights[i];
		}
	}
	for (size_t i = 0; code && i < ARRAY_SIZE(event->pmu->weights); i += 2)
		if (event->pmu->weights[i] == code)
			return event->pmu->weights[i + 1];
	return (uint64_t)SIM_RAW((int)(code & 0xffff));
}

int map_core_event(struct event *event, int if_missing, const char *rule)
{
	const struct perf_event_attr *attr = &event->attr;
	uint64_t weight = 0;

	if (attr->type == PERF_TYPE_HW_CACHE)
		weight = cache_weight(event->pmu, attr->config);
	else if (attr->type != PERF_TYPE_HARDWARE)
		weight = code_weight(event, attr->config);
	else if (attr->config >= PERF_COUNT_HW_MAX)
		return refuse(event, EINVAL, rule);
	else if (event->pmu->generic[attr->config])
		weight = code_weight(event, event->pmu->generic[attr->config]);
	if (!weight)
		return refuse(event, if_missing, rule);
	event->weight = weight_in_domain(attr, weight);
	event->takes_counter = true;
	return 0;
}
