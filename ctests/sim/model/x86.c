// SPDX-License-Identifier: BSD-3-Clause
// Intel's and AMD's core PMUs, and the msr and RAPL PMUs: arch/x86/events.
#include <string.h>

#include "model.h"

enum {
	EVENT_AND_UMASK = 0xffff,
	ANY_THREAD = 1 << 21,
	INSTRUCTIONS = 0x00c0,
	MEM_LOADS = 0x01cd,
	MEM_LOADS_AUX = 0x8203,
	SLOTS = 0x0400,
	FIRST_TOPDOWN_METRIC = 0x8000,
	PDIST_LEAST_PERIOD = 128
};

enum msr_counter {
	MSR_TSC,
	MSR_APERF,
	MSR_MPERF,
	MSR_SMI = 4,
	MSR_THERMAL_MARGIN = 7
};

static uint64_t smm_cycles(void)
{
	return SIM_SMI_CYCLES * (uint64_t)setting("smis");
}

static bool is_raw(const struct event *event, const struct pmu *pmu, uint64_t code)
{
	return event->attr.type == pmu->type && (event->attr.config & EVENT_AND_UMASK) == code;
}

static int hw_config(struct event *event)
{
	const struct perf_event_attr *attr = &event->attr;

	if (attr->precise_ip > pmu_number(event->pmu, "caps/max_precise"))
		return refuse(event, EOPNOTSUPP, "x86_pmu_hw_config");
	if (attr->precise_ip && !attr->sample_period)
		return refuse(event, EINVAL, "x86_pmu_hw_config");
	return map_core_event(event, ENOENT, "x86_setup_perfctr");
}

/* From Golden Cove on, level 3 needs counter 0, which some events cannot use. */
static int check_precise_distribution(struct event *event)
{
	const struct perf_event_attr *attr = &event->attr;
	const bool retired_variant = attr->type == event->pmu->type &&
				     (attr->config & 0xff) == INSTRUCTIONS &&
				     !is_raw(event, event->pmu, INSTRUCTIONS);

	if (attr->precise_ip < 3 || !pmu_has(event->pmu, ".pdist"))
		return 0;
	if (!attr->freq && attr->sample_period < PDIST_LEAST_PERIOD)
		return refuse(event, EINVAL, "glc_limit_period");
	if (retired_variant || is_raw(event, event->pmu, MEM_LOADS))
		return refuse(event, EINVAL, "glc_get_event_constraints");
	return 0;
}

static int check_topdown(struct event *event)
{
	const struct perf_event_attr *attr = &event->attr;
	const struct event *leader = event->leader;

	if (attr->type != event->pmu->type || attr->config & 0xff ||
	    !pmu_has(event->pmu, "events/slots"))
		return 0;
	if (is_raw(event, event->pmu, SLOTS))
		event->takes_counter = false;
	if ((attr->config & EVENT_AND_UMASK) < FIRST_TOPDOWN_METRIC)
		return 0;
	event->takes_counter = false;
	if (attr->sample_period || !is_raw(leader, event->pmu, SLOTS) || leader->attr.sample_period)
		return refuse(event, EINVAL, "intel_pmu_hw_config");
	return 0;
}

static int check_mem_loads_aux(struct event *event)
{
	if (!is_raw(event, event->pmu, MEM_LOADS) ||
	    !(event->attr.sample_type & PERF_SAMPLE_DATA_SRC) ||
	    !pmu_has(event->pmu, "events/mem-loads-aux"))
		return 0;
	for (const struct event *other = event->leader; other; other = other->sibling)
		if (is_raw(other, event->pmu, MEM_LOADS_AUX))
			return 0;
	return refuse(event, ENODATA, "intel_pmu_hw_config");
}

/* It counts the core's other thread too, which may run anybody's program. */
static int check_any_thread(struct event *event)
{
	if (event->attr.type == event->pmu->type && event->attr.config & ANY_THREAD &&
	    setting("paranoid") > 0 && !is_perfmon_capable())
		return refuse(event, EACCES, "intel_pmu_hw_config");
	return 0;
}

/* A hybrid PMU checks an event on its first CPU, and may have none. */
static int check_has_cpu(struct event *event)
{
	if (strcmp(event->pmu->name, "cpu") != 0 && !pmu_has(event->pmu, "cpus"))
		return refuse(event, ENOMEM, "allocate_fake_cpuc");
	return 0;
}

static int intel_event_init(struct event *event)
{
	static int (*const checks[])(struct event *) = {
		hw_config,	     check_precise_distribution, check_topdown,
		check_mem_loads_aux, check_any_thread,		 check_has_cpu,
		validate_group,
	};
	int error = 0;

	if (!is_core_event(event))
		return -ENOENT;
	if (!pmu_covers_cpu(event->pmu, event->cpu))
		return refuse(event, ENOENT, "x86_pmu_event_init");
	for (size_t i = 0; !error && i < ARRAY_SIZE(checks); i++)
		error = checks[i](event);
	/* flip_smm_bit(): unless frozen, the counters run on in system management mode. */
	if (event->generic == PERF_COUNT_HW_CPU_CYCLES && !event->attr.exclude_kernel &&
	    !pmu_number(event->pmu, "freeze_on_smi"))
		event->weight += smm_cycles();
	return error;
}

static int amd_event_init(struct event *event)
{
	int error;

	if (!is_core_event(event))
		return -ENOENT;
	/* amd_pmu_hw_config() */
	if (event->attr.precise_ip && pmu_by_name("ibs_op"))
		return forward_to_ibs(event);
	error = hw_config(event);
	return error ? error : validate_group(event);
}

static int msr_event_init(struct event *event)
{
	const uint64_t counter = event->attr.config;

	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	if (event->attr.sample_period)
		return refuse(event, EINVAL, "msr_event_init");
	if (counter == MSR_TSC || (counter == MSR_MPERF && pmu_has(event->pmu, "events/mperf")))
		event->weight = (uint64_t)SIM_ALL * SIM_REF_CYCLES;
	else if (counter == MSR_APERF && pmu_has(event->pmu, "events/aperf"))
		event->weight = (uint64_t)SIM_ALL * SIM_CYCLES + smm_cycles();
	else if (counter == MSR_SMI && pmu_has(event->pmu, "events/smi"))
		event->weight = (uint64_t)setting("smis");
	else if (counter == MSR_THERMAL_MARGIN && pmu_has(event->pmu, ".level"))
		event->is_gauge = true;
	else
		return refuse(event, EINVAL, "msr_event_init");
	return 0;
}

static int rapl_event_init(struct event *event)
{
	if (event->attr.type != event->pmu->type)
		return -ENOENT;
	if (event->attr.sample_period || event->cpu < 0)
		return refuse(event, EINVAL, "rapl_pmu_event_init");
	event->weight = (uint64_t)SIM_RAW((int)(event->attr.config & 0xff));
	return 0;
}

const struct driver intel_driver = { "intel", EXTENDED_TYPE, intel_event_init };
const struct driver amd_driver = { "amd", 0, amd_event_init };
const struct driver msr_driver = { "msr", NO_EXCLUDE | SOFTWARE_CONTEXT, msr_event_init };
const struct driver rapl_driver = { "rapl", NO_EXCLUDE | CPU_ONLY, rapl_event_init };
