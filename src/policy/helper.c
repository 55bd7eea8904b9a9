/* SPDX-License-Identifier: BSD-3-Clause */
/* Helpers: events that a PMU demands in a group before it takes another. Their counts go unused. */
#include "policy/policy.h"

/* The fields of POWER's event codes. */
#define POWER_COUNTER_SHIFT 16
#define POWER_COUNTER_MASK (UINT64_C(0xf) << POWER_COUNTER_SHIFT)
#define POWER_PMC4 (UINT64_C(4) << POWER_COUNTER_SHIFT)
#define POWER_UNIT(config) ((config) >> 12 & 0xf)
#define POWER_SELECTOR(config) ((config)&0xff)

static bool is_power_cache_event(const struct fit *fit)
{
	const uint64_t unit = POWER_UNIT(fit->attr.config);

	return fit_served_by(fit, PMU_CORE) && fit_is_raw(fit) && unit >= 6 && unit <= 9 &&
	       evfit_cpu()->vendor == EVFIT_VENDOR_POWER;
}

static bool is_on_pmc4(const struct fit *fit)
{
	return (fit->attr.config & POWER_COUNTER_MASK) == POWER_PMC4;
}

bool fit_may_need_pmc4(const struct fit *fit)
{
	return is_power_cache_event(fit) && !is_on_pmc4(fit);
}

static uint64_t helper_config(const struct fit *fit)
{
	switch (fit->helper) {
	case HELPER_SLOTS:
		return INTEL_SLOTS;
	case HELPER_PMC4:
		return (fit->attr.config & ~POWER_COUNTER_MASK) | POWER_PMC4;
	default:
		return INTEL_MEM_LOADS_AUX;
	}
}

struct fit policy_helper(const struct fit *fit)
{
	const struct perf_event_attr *member = &fit->attr;
	struct fit helper = *fit;

	helper.attr = (struct perf_event_attr){
		.type = fit->pmu->id.type,
		.size = member->size,
		.config = helper_config(fit),
		.read_format = member->read_format,
		.inherit = member->inherit,
		.pinned = member->pinned,
		.exclusive = member->exclusive,
		.exclude_user = member->exclude_user,
		.exclude_kernel = member->exclude_kernel,
		.exclude_hv = member->exclude_hv,
		.enable_on_exec = member->enable_on_exec,
		.exclude_host = member->exclude_host,
		.exclude_guest = member->exclude_guest,
		.use_clockid = member->use_clockid,
		.clockid = member->clockid,
	};
	helper.helper = HELPER_NONE;
	helper.moves = 0;
	return helper;
}

bool policy_can_help(const struct fit *member, const struct fit *fit)
{
	if (fit->helper != HELPER_PMC4)
		return fit_is_raw(member) && member->attr.config == helper_config(fit);
	return is_power_cache_event(member) && is_on_pmc4(member) &&
	       POWER_SELECTOR(member->attr.config) == POWER_SELECTOR(fit->attr.config);
}
