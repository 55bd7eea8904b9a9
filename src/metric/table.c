/* SPDX-License-Identifier: BSD-3-Clause */
/* Finds a row in a core's tables, and has the table that holds on any CPU. */
#include "metric/table.h"

#include <string.h>

#include "base/text.h"

#define NO_TOPDOWN(name)                                                                    \
	LACKING(name, "evfit knows no events of this CPU that account for its issue slots", \
		"look for the cause with the groups cache, branch and tlb")
#define NO_LEVEL_2(name)                                                                  \
	LACKING(name, "evfit knows no events of this CPU that split the top-down shares", \
		"look for the cause with the groups cache, branch and tlb")
#define UNKNOWN(name, what)                                                 \
	LACKING(name, "evfit knows no event of this CPU that counts " what, \
		"if `evfit list` shows one, define a metric over it in EVFIT_METRICS_FILE")
#define NO_CONTROLLER(name)                                               \
	LACKING(name, "evfit knows no memory controller PMU of this CPU", \
		"use memory_fill_bandwidth, which leaves out write-backs")

/* clang-format off */
static const struct table common_tables[] = {
	TABLE("any",
		GENERIC("cycles", "cycles"),
		GENERIC("instructions", "instructions"),
		GENERIC("branches", "branches"),
		GENERIC("branch_misses", "branch-misses"),
		GENERIC("l1d_load_misses", "L1-dcache-load-misses"),
		GENERIC("l1i_load_misses", "L1-icache-load-misses"),
		NOTED("l1d_misses", "l1d_load_misses",
		      "from the kernel's generic event, which on some CPUs leaves out stores"),
		FORMULA("l1i_misses", "l1i_load_misses"),
		FORMULA("filled_bytes", "64 * llc_misses"),
		SUM("all_cycles", "cycles"),
		SUM("all_operations", "operations"),
		SOCKET("package_joules", "power/energy-pkg/", 1),
		SOCKET("dram_joules", "power/energy-ram/", 1),

		NO_TOPDOWN("frontend_share"),
		NO_TOPDOWN("speculation_share"),
		NO_TOPDOWN("backend_share"),
		NO_TOPDOWN("retiring_share"),
		NO_LEVEL_2("latency_share"),
		NO_LEVEL_2("mispredict_share"),
		NO_LEVEL_2("memory_share"),
		NO_LEVEL_2("heavy_share"),
		UNKNOWN("operations", "floating-point operations"),
		UNKNOWN("dp_operations", "operations in double precision alone"),
		UNKNOWN("sp_operations", "operations in single precision alone"),
		UNKNOWN("vector_fraction", "vector floating-point instructions"),
		UNKNOWN("l2_misses", "L2 misses"),
		UNKNOWN("llc_misses", "last-level misses"),
		UNKNOWN("dtlb_misses", "page walks for data"),
		UNKNOWN("itlb_misses", "page walks for instructions"),
		NO_CONTROLLER("read_bytes"),
		NO_CONTROLLER("written_bytes")),
	{ NULL },
};
/* clang-format on */

static const struct row *rows_of(const char *name)
{
	static const struct table *const vendors[] = { common_tables, intel_tables, amd_tables,
						       arm_tables, ibm_tables };

	for (size_t i = 0; i < ARRAY_SIZE(vendors); i++)
		for (const struct table *table = vendors[i]; table->name; table++)
			if (strcmp(table->name, name) == 0)
				return table->rows;
	return NULL;
}

const struct row *table_find(const struct core_kind *kind, const char *name)
{
	for (size_t i = 0; kind->tables[i]; i++)
		for (const struct row *row = rows_of(kind->tables[i]); row && row->name; row++)
			if (strcmp(row->name, name) == 0)
				return row;
	return NULL;
}
