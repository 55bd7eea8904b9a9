/* SPDX-License-Identifier: BSD-3-Clause */
/* The events of Power10 and of IBM Z, whose makers account for cycles and not for issue slots. */
#include "metric/table.h"

#define C(number) "{cpum_cf/event=" #number "/}"
#define PLUS(number) " + " C(number)

#define ONLY_CPI_STACK(name, stack)                                            \
	LACKING(name, "this CPU accounts for cycles, and not for issue slots", \
		"read " stack " instead")
#define NO_TOPDOWN(stack)                                                                    \
	ONLY_CPI_STACK("frontend_share", stack), ONLY_CPI_STACK("speculation_share", stack), \
		ONLY_CPI_STACK("backend_share", stack), ONLY_CPI_STACK("retiring_share", stack)

/* clang-format off */
const struct table ibm_tables[] = {
	TABLE("power10",
		CORE("PM_DISP_STALL_CYC", "event=0x100f8"),
		CORE("PM_ISSUE_STALL", "event=0x20004"),
		CORE("PM_EXEC_STALL", "event=0x30008"),
		CORE("PM_CMPL_STALL", "event=0x4c018"),
		CORE("PM_RUN_INST_CMPL", "event=0x500fa"),
		FORMULA("instructions", "PM_RUN_INST_CMPL"),
		FORMULA("dispatch_stall_cpi", "PM_DISP_STALL_CYC / instructions"),
		FORMULA("issue_stall_cpi", "PM_ISSUE_STALL / instructions"),
		FORMULA("execution_stall_cpi", "PM_EXEC_STALL / instructions"),
		FORMULA("completion_stall_cpi", "PM_CMPL_STALL / instructions"),
		NO_TOPDOWN("dispatch_stall_cpi and the other stalls"),

		CORE("PM_FLOP_CMPL", "event=0x100f4"),
		CORE("PM_VECTOR_FLOP_CMPL", "event=0x4d058"),
		CORE("PM_1FLOP_CMPL", "event=0x45050"),
		CORE("PM_2FLOP_CMPL", "event=0x4d052"),
		CORE("PM_4FLOP_CMPL", "event=0x45052"),
		CORE("PM_8FLOP_CMPL", "event=0x4d054"),
		NOTED("operations",
		      "PM_1FLOP_CMPL + 2 * PM_2FLOP_CMPL + 4 * PM_4FLOP_CMPL + 8 * PM_8FLOP_CMPL",
		      "matrix (MMA) operations are left out"),
		FORMULA("vector_fraction", "PM_VECTOR_FLOP_CMPL / PM_FLOP_CMPL"),

		CORE("PM_LD_MISS_L1", "event=0x3e054"),
		CORE("PM_L1_ICACHE_MISS", "event=0x200fd"),
		CORE("PM_DATA_FROM_L2MISS", "event=0x200fe"),
		CORE("PM_DATA_FROM_L3MISS", "event=0x300fe"),
		CORE("PM_DTLB_MISS", "event=0x300fc"),
		CORE("PM_ITLB_MISS", "event=0x400fc"),
		LACKING("filled_bytes", "Power10's cores do not count the lines that they prefetch",
			"count the memory controllers with perf's hv_24x7 events"),
		NOTED("l1d_misses", "PM_LD_MISS_L1", "only loads are counted"),
		FORMULA("l1i_misses", "PM_L1_ICACHE_MISS"),
		NOTED("l2_misses", "PM_DATA_FROM_L2MISS", "only loads are counted, and no prefetch"),
		NOTED("llc_misses", "PM_DATA_FROM_L3MISS", "only loads are counted, and no prefetch"),
		FORMULA("dtlb_misses", "PM_DTLB_MISS"),
		FORMULA("itlb_misses", "PM_ITLB_MISS")),

	/* IBM counts a miss as a write to the L1 directory, and sorts those by the line's source. */
	TABLE("s390",
		FORMULA("filled_bytes", "256 * llc_misses"),
		FORMULA("l1i_misses", C(2)),
		FORMULA("l1d_misses", C(4)),
		FORMULA("l1_misses", C(2) PLUS(4)),
		FORMULA("l1mp", "100 * l1_misses / instructions"),
		LACKING("branches", "s390 has no counter for branches", "use the groups cache and tlb"),
		LACKING("branch_misses", "s390 has no counter for mispredicted branches alone",
			"use the groups cache and tlb")),

	TABLE("z13-z17",
		FORMULA("miss_cycles", C(143)),
		FORMULA("dtlb_misses", C(129)),
		FORMULA("itlb_misses", C(134)),
		FORMULA("l2_misses", "l1_misses - from_l2"),
		FORMULA("llc_misses", "from_memory"),
		FORMULA("finite_cpi", "miss_cycles / instructions"),
		FORMULA("est_cpi", "(cycles - miss_cycles) / instructions"),
		FORMULA("scpl1m", "miss_cycles / l1_misses"),
		FORMULA("l2p", "100 * from_l2 / l1_misses"),
		FORMULA("l3p", "100 * from_l3 / l1_misses"),
		FORMULA("l4lp", "100 * from_local_l4 / l1_misses"),
		FORMULA("l4rp", "100 * from_remote_l4 / l1_misses"),
		FORMULA("memp", "100 * from_memory / l1_misses"),
		/* Misses overlap, so the TLB's cycles are scaled as the L1 penalties scale to the wait. */
		FORMULA("tlb_cycles", "(" C(130) PLUS(135) ") * miss_cycles / (" C(3) PLUS(5) ")"),
		FORMULA("tlb_percent", "100 * tlb_cycles / cycles"),
		FORMULA("tlb_miss", "tlb_cycles / (dtlb_misses + itlb_misses)"),
		NO_TOPDOWN("finite_cpi and est_cpi")),

	TABLE("z13-z15",
		FORMULA("from_l2", C(133) PLUS(136))),

	TABLE("z13",
		FORMULA("from_l3", C(144) PLUS(145) PLUS(162) PLUS(163)),
		FORMULA("from_local_l4", C(146) PLUS(147) PLUS(148) PLUS(164) PLUS(165) PLUS(166)),
		FORMULA("from_remote_l4", C(149) PLUS(150) PLUS(151) PLUS(152) PLUS(153) PLUS(154)
			PLUS(155) PLUS(156) PLUS(157) PLUS(167) PLUS(168) PLUS(169) PLUS(170)
			PLUS(171) PLUS(172) PLUS(173) PLUS(174) PLUS(175)),
		FORMULA("from_memory", C(158) PLUS(159) PLUS(160) PLUS(161) PLUS(176) PLUS(177)
			PLUS(178) PLUS(179)),
		NOTED("dtlb_misses", C(129), "z13 counts misses of the first-level TLB"),
		NOTED("itlb_misses", C(134), "z13 counts misses of the first-level TLB")),

	TABLE("z14-z15",
		FORMULA("from_l3", C(144) PLUS(146) PLUS(162) PLUS(164)),
		FORMULA("from_local_l4", C(147) PLUS(149) PLUS(150) PLUS(152) PLUS(156) PLUS(158)
			PLUS(165) PLUS(167) PLUS(168) PLUS(170) PLUS(174)),
		FORMULA("from_remote_l4", C(153) PLUS(155) PLUS(157) PLUS(171) PLUS(173) PLUS(175)),
		FORMULA("from_memory", C(145) PLUS(148) PLUS(151) PLUS(154) PLUS(163) PLUS(166)
			PLUS(169) PLUS(172))),

	TABLE("z16-z17",
		FORMULA("from_l2", C(145) PLUS(146) PLUS(169) PLUS(170)),
		FORMULA("from_l3", C(147) PLUS(149) PLUS(150) PLUS(151) PLUS(171) PLUS(173)
			PLUS(174) PLUS(175)),
		FORMULA("from_local_l4", C(148) PLUS(152) PLUS(153) PLUS(154) PLUS(160) PLUS(161)
			PLUS(162) PLUS(163) PLUS(164) PLUS(165) PLUS(172) PLUS(176) PLUS(177)
			PLUS(178)),
		FORMULA("from_remote_l4", C(155) PLUS(166) PLUS(167) PLUS(168) PLUS(179)),
		FORMULA("from_memory", C(156) PLUS(157) PLUS(158) PLUS(159) PLUS(180) PLUS(181)
			PLUS(182) PLUS(183))),

	TABLE("z17",
		FORMULA("from_memory", C(156) PLUS(157) PLUS(158) PLUS(159))),
	{ NULL },
};
/* clang-format on */
