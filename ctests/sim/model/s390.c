// SPDX-License-Identifier: BSD-3-Clause
// The CPU-measurement facilities: perf_cpum_cf.c and perf_cpum_sf.c in arch/s390/kernel.
#include <stdlib.h>

#include "model.h"

enum {
	CYCLES = 0,
	INSTRUCTIONS = 1,
	USER_CYCLES = 32,
	USER_INSTRUCTIONS = 33,
	FIRST_MT_DIAGNOSTIC = 448,
	GENERIC_EVENTS = 7,
	GREATEST_COUNTER = 0xffff,
	BASIC_SAMPLING = 0xb0000,
	DIAGNOSTIC_SAMPLING = 0xbd000
};

/* get_counter_set() and cpumf_ctr_ctl[], then validate_ctr_version() before and from version 6. */
static const struct counter_set {
	uint64_t first, last;
	long authorisation;
	uint64_t last_before_6;
} counter_sets[] = {
	{ 0, 31, 0x02, 31 },	 { 32, 63, 0x04, 63 },	  { 64, 83, 0x08, 79 },
	{ 128, 287, 0x01, 255 }, { 448, 495, 0x20, 495 },
};

static bool is_cycles_or_instructions(uint64_t counter)
{
	return counter <= INSTRUCTIONS || counter == USER_CYCLES || counter == USER_INSTRUCTIONS;
}

static uint64_t counter_weight(uint64_t counter)
{
	const uint64_t states = counter < USER_CYCLES ? SIM_ALL : 1;

	if ((long)counter == setting("idle_counter"))
		return 0;
	if (!is_cycles_or_instructions(counter))
		return (uint64_t)SIM_CPUMF((int)counter);
	return states * (counter % 2 ? SIM_INSTRUCTIONS : SIM_CYCLES);
}

static int use_counter(struct event *event, uint64_t counter)
{
	char authorised[MAX_NAME];

	setting_text("authorization", authorised, sizeof(authorised));
	for (size_t i = 0; i < ARRAY_SIZE(counter_sets); i++) {
		const struct counter_set *set = &counter_sets[i];

		if (counter < set->first || counter > set->last)
			continue;
		if (!(set->authorisation & strtol(authorised, NULL, 16)))
			return refuse(event, ENOENT, "__hw_perf_event_init");
		if ((setting("csvn") < 6 && counter > set->last_before_6) ||
		    (counter >= FIRST_MT_DIAGNOSTIC && !setting("smt")))
			return refuse(event, EOPNOTSUPP, "validate_ctr_version");
		event->weight = counter_weight(counter);
		return 0;
	}
	return refuse(event, counter > GREATEST_COUNTER ? ENOENT : EINVAL, "__hw_perf_event_init");
}

static int use_generic(struct event *event)
{
	const struct perf_event_attr *attr = &event->attr;
	const bool user_only = attr->exclude_kernel && !attr->exclude_user;

	if (attr->exclude_user && !attr->exclude_kernel)
		return refuse(event, EOPNOTSUPP, "__hw_perf_event_init");
	if (!is_cycles_or_instructions(attr->config))
		return refuse(event, attr->config < GENERIC_EVENTS ? ENOENT : EOPNOTSUPP,
			      "__hw_perf_event_init");
	return use_counter(event, attr->config | (user_only ? USER_CYCLES : CYCLES));
}

static int cpum_cf_event_init(struct event *event)
{
	const struct perf_event_attr *attr = &event->attr;
	const bool own = attr->type == event->pmu->type;
	/* cpumf_pmu_event_type() */
	const bool generic = attr->type == PERF_TYPE_HARDWARE ||
			     (own && is_cycles_or_instructions(attr->config));
	int error;

	if (!own && attr->type != PERF_TYPE_HARDWARE && attr->type != PERF_TYPE_RAW)
		return -ENOENT;
	if (attr->sample_period && (generic || setting("cf_sampling_check")))
		return refuse(event, ENOENT, "cpumf_pmu_event_init");
	if (generic)
		return use_generic(event);
	if (attr->exclude_kernel || attr->exclude_user || attr->exclude_hv)
		return refuse(event, EOPNOTSUPP, "__hw_perf_event_init");
	error = use_counter(event, attr->config);
	/* PERF_PMU_CAP_NO_INTERRUPT */
	return !error && attr->sample_period ? refuse(event, EOPNOTSUPP, "perf_event_open") : error;
}

/* hw_limit_rate() brings a period within the facility's range, and tells nobody. */
static int set_rate(struct event *event)
{
	struct perf_event_attr *attr = &event->attr;
	const uint64_t least = (uint64_t)setting("min_rate"), most = (uint64_t)setting("max_rate");
	const uint64_t cycles_a_second = (uint64_t)setting("cpu_speed") * 1000000;
	uint64_t rate = attr->sample_period;

	if (attr->freq && !rate)
		return refuse(event, EINVAL, "__hw_perf_event_init_rate");
	if (attr->freq)
		rate = cycles_a_second / attr->sample_freq;
	if (rate < least)
		rate = least;
	if (rate > most)
		rate = most;
	if (!attr->freq && cycles_a_second / rate > (uint64_t)setting("max_sample_rate"))
		return refuse(event, EINVAL, "getrate");
	attr->freq = 0;
	attr->sample_period = rate;
	return 0;
}

static int cpum_sf_event_init(struct event *event)
{
	const struct perf_event_attr *attr = &event->attr;
	const bool raw = attr->type == PERF_TYPE_RAW;

	if (attr->sample_type & (PERF_SAMPLE_BRANCH_STACK | PERF_SAMPLE_CALLCHAIN |
				 PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER))
		return refuse(event, EOPNOTSUPP, "cpumsf_pmu_event_init");
	if (raw && attr->config == DIAGNOSTIC_SAMPLING)
		return refuse(event, EPERM, "__hw_perf_event_init");
	if (raw ? attr->config != BASIC_SAMPLING
		: attr->type != PERF_TYPE_HARDWARE || attr->config != PERF_COUNT_HW_CPU_CYCLES ||
			    !attr->sample_period)
		return -ENOENT;
	event->weight = weight_in_domain(attr, SIM_CYCLES);
	return set_rate(event);
}

const struct driver cpum_cf_driver = { "cpum_cf", SOFTWARE_CONTEXT, cpum_cf_event_init };
const struct driver cpum_sf_driver = { "cpum_sf", 0, cpum_sf_event_init };
