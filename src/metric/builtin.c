/* SPDX-License-Identifier: BSD-3-Clause */
/* The metrics that evfit defines, which have the same names on every CPU. */
#include "metric/builtin.h"

#include "base/text.h"

#define SHARE(share) PART(share, "1")
#define PART(part, whole) "100 * share(" part ", " whole ")"
#define REST(part, whole) PART(whole " - " part, whole)
#define MPKI(misses) "1000 * " misses " / instructions"
#define GIGA_RATE(quantity) quantity " / 1e9 / seconds"

#define METRIC(name_, group_, unit_, description_, ...)               \
	{                                                             \
		.name = (name_), .group = (group_), .unit = (unit_),  \
		.description = (description_), .formula = __VA_ARGS__ \
	}

/* clang-format off */
static const struct metric_definition metrics[] = {
	METRIC("ipc", "summary", "", "Instructions per cycle", "instructions / cycles"),
	METRIC("cpi", "summary", "", "Cycles per instruction", "cycles / instructions"),
	METRIC("ghz", "summary", "GHz", "Clock rate while running",
	       "all_cycles / 1e9 / counted_seconds", .all_core_types = true),
	METRIC("cpus_utilized", "summary", "", "CPUs used, on average", "cpu_seconds / seconds",
	       .all_core_types = true),

	METRIC("frontend_bound", "topdown", "%", "Slots that the front end left empty",
	       SHARE("frontend_share")),
	METRIC("fetch_latency", "topdown", "%", "Slots lost while no instruction was fetched",
	       PART("latency_share", "frontend_share"), .parent = "frontend_bound"),
	METRIC("fetch_bandwidth", "topdown", "%", "Slots lost while too few were fetched",
	       REST("latency_share", "frontend_share"), .parent = "frontend_bound"),
	METRIC("bad_speculation", "topdown", "%", "Slots lost to work that was thrown away",
	       SHARE("speculation_share")),
	METRIC("branch_mispredicts", "topdown", "%", "Slots lost to mispredicted branches",
	       PART("mispredict_share", "speculation_share"), .parent = "bad_speculation"),
	METRIC("machine_clears", "topdown", "%", "Slots lost to other restarts of the pipeline",
	       REST("mispredict_share", "speculation_share"), .parent = "bad_speculation"),
	METRIC("backend_bound", "topdown", "%", "Slots that the back end could not take",
	       SHARE("backend_share")),
	METRIC("memory_bound", "topdown", "%", "Slots lost waiting for caches and memory",
	       PART("memory_share", "backend_share"), .parent = "backend_bound"),
	METRIC("core_bound", "topdown", "%", "Slots lost waiting for execution units",
	       REST("memory_share", "backend_share"), .parent = "backend_bound"),
	METRIC("retiring", "topdown", "%", "Slots that did useful work", SHARE("retiring_share")),
	METRIC("heavy_operations", "topdown", "%", "Useful slots of instructions that take several",
	       PART("heavy_share", "retiring_share"), .parent = "retiring"),
	METRIC("light_operations", "topdown", "%", "Useful slots of instructions that take one",
	       REST("heavy_share", "retiring_share"), .parent = "retiring"),
	METRIC("smt_contention", "topdown", "%", "Slots that went to the core's other thread", NULL),
	METRIC("dispatch_stall_cpi", "topdown", "", "Cycles per instruction, waiting for dispatch", NULL),
	METRIC("issue_stall_cpi", "topdown", "", "Cycles per instruction, waiting for issue", NULL),
	METRIC("execution_stall_cpi", "topdown", "", "Cycles per instruction, executing", NULL),
	METRIC("completion_stall_cpi", "topdown", "", "Cycles per instruction, waiting to complete", NULL),
	METRIC("finite_cpi", "topdown", "", "CPI from cache and TLB misses", NULL),
	METRIC("est_cpi", "topdown", "", "CPI with no such miss (estimated)", NULL),

	METRIC("gflops", "flops", "GFLOP/s", "Floating-point operations", GIGA_RATE("operations")),
	METRIC("dp_gflops", "flops", "GFLOP/s", "Operations in double precision",
	       GIGA_RATE("dp_operations")),
	METRIC("sp_gflops", "flops", "GFLOP/s", "Operations in single precision",
	       GIGA_RATE("sp_operations")),
	METRIC("vector_share", "flops", "%", "Floating-point instructions that work on vectors",
	       "100 * vector_fraction"),

	METRIC("memory_bandwidth", "memory", "GB/s", "Reads and writes at the memory controllers",
	       GIGA_RATE("(read_bytes + written_bytes)"), .all_core_types = true),
	METRIC("memory_read_bandwidth", "memory", "GB/s", "Reads at the memory controllers",
	       GIGA_RATE("read_bytes"), .all_core_types = true),
	METRIC("memory_write_bandwidth", "memory", "GB/s", "Writes at the memory controllers",
	       GIGA_RATE("written_bytes"), .all_core_types = true),
	METRIC("arithmetic_intensity", "memory", "FLOP/B", "Operations for each byte of that traffic",
	       "all_operations / (read_bytes + written_bytes)", .all_core_types = true),
	METRIC("memory_fill_bandwidth", "memory", "GB/s", "Lines that the cores took from memory",
	       GIGA_RATE("filled_bytes"), .note = "write-backs are left out"),

	METRIC("l1d_mpki", "cache", "", "L1 data misses per 1000 instructions", MPKI("l1d_misses")),
	METRIC("l1i_mpki", "cache", "", "L1 instruction misses per 1000 instructions", MPKI("l1i_misses")),
	METRIC("l2_mpki", "cache", "", "L2 misses per 1000 instructions", MPKI("l2_misses")),
	METRIC("llc_mpki", "cache", "", "Last-level misses per 1000 instructions", MPKI("llc_misses")),
	METRIC("l1mp", "cache", "", "L1 misses per 100 instructions", NULL),
	METRIC("scpl1m", "cache", "", "Cycles per L1 miss (estimated)", NULL),
	METRIC("l2p", "cache", "%", "L1 misses sourced from L2", NULL),
	METRIC("l3p", "cache", "%", "L1 misses sourced from L3", NULL),
	METRIC("l4lp", "cache", "%", "L1 misses sourced from local L4", NULL),
	METRIC("l4rp", "cache", "%", "L1 misses sourced from remote L4", NULL),
	METRIC("memp", "cache", "%", "L1 misses sourced from memory", NULL),

	METRIC("branch_miss_percent", "branch", "%", "Branches that were mispredicted",
	       "100 * branch_misses / branches"),
	METRIC("branch_mpki", "branch", "", "Mispredicted branches per 1000 instructions",
	       MPKI("branch_misses")),
	METRIC("branch_percent", "branch", "%", "Instructions that are branches",
	       "100 * branches / instructions"),

	METRIC("dtlb_mpki", "tlb", "", "Page walks for data per 1000 instructions", MPKI("dtlb_misses")),
	METRIC("itlb_mpki", "tlb", "", "Page walks for code per 1000 instructions", MPKI("itlb_misses")),
	METRIC("tlb_percent", "tlb", "%", "Cycles in TLB misses (estimated)", NULL),
	METRIC("tlb_miss", "tlb", "", "Cycles per TLB miss (estimated)", NULL),

	METRIC("package_energy", "energy", "J", "Energy of the processor packages", "package_joules",
	       .all_core_types = true),
	METRIC("package_power", "energy", "W", "Power of the processor packages",
	       "package_joules / seconds", .all_core_types = true),
	METRIC("dram_energy", "energy", "J", "Energy of the memory", "dram_joules",
	       .all_core_types = true),
	METRIC("dram_power", "energy", "W", "Power of the memory", "dram_joules / seconds",
	       .all_core_types = true),
};
/* clang-format on */

const struct metric_definition *metric_builtin(size_t index)
{
	return index < ARRAY_SIZE(metrics) ? &metrics[index] : NULL;
}

const struct metric_definition *metric_builtin_named(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(metrics); i++)
		if (text_equal(name, metrics[i].name))
			return &metrics[i];
	return NULL;
}
