/* SPDX-License-Identifier: BSD-3-Clause */
/* What Arm's core PMUs count, where the kernel does not say. */
#include "policy/arm.h"

#include "base/text.h"
#include "machine/listed.h"

#define EVENT_CODE_MASK 0xffff

/*
 * The common events for which the kernel has a name; it shows those that the core implements.
 * Older kernels have fewer names, so a file that came with a later release vouches for a range.
 */
static const struct {
	uint64_t first, last;
	const char *witness;
} named_events[] = {
	{ 0x01, 0x1d, "events/cpu_cycles" },	{ 0x20, 0x28, "events/cpu_cycles" },
	{ 0x2d, 0x2d, "events/cpu_cycles" },	{ 0x2f, 0x30, "events/cpu_cycles" },
	{ 0x1f, 0x3f, "caps/slots" },		{ 0x4000, 0x4006, "caps/slots" },
	{ 0x4009, 0x400b, "caps/slots" },	{ 0x4020, 0x4022, "caps/slots" },
	{ 0x4024, 0x4026, "caps/slots" },	{ 0x400c, 0x400c, "format/threshold" },
	{ 0x400e, 0x400e, "format/threshold" }, { 0x4010, 0x4013, "format/threshold" },
	{ 0x4018, 0x401b, "format/threshold" },
};

#define CACHE_READ(cache, result) \
	(PERF_COUNT_HW_CACHE_##cache | PERF_COUNT_HW_CACHE_RESULT_##result << 16)

/* As the driver maps them. Of two rows for one event, the first that the PMU lists is taken. */
static const struct {
	uint32_t type;
	uint32_t config;
	const char *alias;
} generic_aliases[] = {
	{ PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES, "cpu_cycles" },
	{ PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES, "cycles" },
	{ PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS, "inst_retired" },
	{ PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS, "instructions" },
	{ PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_REFERENCES, "l1d_cache" },
	{ PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES, "l1d_cache_refill" },
	{ PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_INSTRUCTIONS, "br_retired" },
	{ PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_INSTRUCTIONS, "pc_write_retired" },
	{ PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES, "br_mis_pred" },
	{ PERF_TYPE_HARDWARE, PERF_COUNT_HW_BUS_CYCLES, "bus_cycles" },
	{ PERF_TYPE_HARDWARE, PERF_COUNT_HW_STALLED_CYCLES_FRONTEND, "stall_frontend" },
	{ PERF_TYPE_HARDWARE, PERF_COUNT_HW_STALLED_CYCLES_BACKEND, "stall_backend" },
	{ PERF_TYPE_HW_CACHE, CACHE_READ(L1D, ACCESS), "l1d_cache" },
	{ PERF_TYPE_HW_CACHE, CACHE_READ(L1D, MISS), "l1d_cache_refill" },
	{ PERF_TYPE_HW_CACHE, CACHE_READ(L1I, ACCESS), "l1i_cache" },
	{ PERF_TYPE_HW_CACHE, CACHE_READ(L1I, MISS), "l1i_cache_refill" },
	{ PERF_TYPE_HW_CACHE, CACHE_READ(DTLB, ACCESS), "l1d_tlb" },
	{ PERF_TYPE_HW_CACHE, CACHE_READ(DTLB, MISS), "l1d_tlb_refill" },
	{ PERF_TYPE_HW_CACHE, CACHE_READ(ITLB, ACCESS), "l1i_tlb" },
	{ PERF_TYPE_HW_CACHE, CACHE_READ(ITLB, MISS), "l1i_tlb_refill" },
	{ PERF_TYPE_HW_CACHE, CACHE_READ(LL, ACCESS), "ll_cache_rd" },
	{ PERF_TYPE_HW_CACHE, CACHE_READ(LL, MISS), "ll_cache_miss_rd" },
	{ PERF_TYPE_HW_CACHE, CACHE_READ(BPU, ACCESS), "br_pred" },
	{ PERF_TYPE_HW_CACHE, CACHE_READ(BPU, MISS), "br_mis_pred" },
};

static bool is_on_arm_core(const struct fit *fit)
{
	return fit_served_by(fit, PMU_CORE) && evfit_cpu()->vendor == EVFIT_VENDOR_ARM;
}

static bool kernel_can_name(const struct pmu *pmu, uint64_t code)
{
	for (size_t i = 0; i < ARRAY_SIZE(named_events); i++)
		if (code >= named_events[i].first && code <= named_events[i].last)
			return pmu_has(pmu, named_events[i].witness);
	return false;
}

/* The driver takes any code, and one that the core lacks counts nothing. */
int veto_arm(const struct request *request, const struct fit *fit)
{
	const uint64_t code = fit->attr.config & EVENT_CODE_MASK;

	(void)request;
	if (!is_on_arm_core(fit) || !fit_is_raw(fit) || !kernel_can_name(fit->pmu, code) ||
	    pmu_lists_event(fit->pmu, code, code))
		return EVFIT_OK;
	return evfit_refuse(EVFIT_EUNKNOWN, "choose an event from `evfit list`",
			    "the cores of %s do not implement the event 0x%llx; it would read 0",
			    fit->pmu->id.name, (unsigned long long)code);
}

bool arm_generic_code(const struct fit *fit, uint64_t *code)
{
	for (size_t i = 0; is_on_arm_core(fit) && i < ARRAY_SIZE(generic_aliases); i++)
		if (generic_aliases[i].type == fit->attr.type &&
		    generic_aliases[i].config == (uint32_t)fit->attr.config &&
		    pmu_alias_code(fit->pmu, generic_aliases[i].alias, code))
			return true;
	return false;
}
