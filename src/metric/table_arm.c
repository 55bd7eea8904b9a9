/* SPDX-License-Identifier: BSD-3-Clause */
/* Arm's common events, and the formulas of its top-down method for Neoverse cores. */
#include "metric/table.h"

#define SPECULATIVE "operations on mispredicted paths are included"

/* clang-format off */
const struct table arm_tables[] = {
	/* The architecture fixes these codes. One that a core lacks is refused when it is opened. */
	TABLE("pmuv3",
		CORE("L1I_CACHE_REFILL", "event=0x01"),
		CORE("L1D_CACHE_REFILL", "event=0x03"),
		CORE("L2D_CACHE_REFILL", "event=0x17"),
		CORE("BR_RETIRED", "event=0x21"),
		CORE("BR_MIS_PRED_RETIRED", "event=0x22"),
		CORE("DTLB_WALK", "event=0x34"),
		CORE("ITLB_WALK", "event=0x35"),
		CORE("LL_CACHE_MISS_RD", "event=0x37"),
		FORMULA("branches", "BR_RETIRED"),
		FORMULA("branch_misses", "BR_MIS_PRED_RETIRED"),
		FORMULA("l1d_misses", "L1D_CACHE_REFILL"),
		FORMULA("l1i_misses", "L1I_CACHE_REFILL"),
		FORMULA("l2_misses", "L2D_CACHE_REFILL"),
		NOTED("llc_misses", "LL_CACHE_MISS_RD",
		      "the firmware decides which cache is the last level"),
		FORMULA("dtlb_misses", "DTLB_WALK"),
		FORMULA("itlb_misses", "ITLB_WALK")),

	TABLE("neoverse",
		CORE("BR_MIS_PRED", "event=0x10"),
		CORE("OP_RETIRED", "event=0x3a"),
		CORE("OP_SPEC", "event=0x3b"),
		CORE("STALL_SLOT_BACKEND", "event=0x3d"),
		CORE("STALL_SLOT_FRONTEND", "event=0x3e"),
		CORE("STALL_SLOT", "event=0x3f"),
		CORE("FP_SCALE_OPS_SPEC", "event=0x80c0"),
		CORE("FP_FIXED_OPS_SPEC", "event=0x80c1"),
		FORMULA("slots", "8 * cycles"),
		FORMULA("stalled_slots", "STALL_SLOT"),
		FORMULA("frontend_slots", "STALL_SLOT_FRONTEND"),
		FORMULA("used_share", "1 - stalled_slots / slots"),
		FORMULA("retiring_share", "used_share * OP_RETIRED / OP_SPEC"),
		FORMULA("speculation_share",
			"used_share * (1 - OP_RETIRED / OP_SPEC) + 4 * BR_MIS_PRED / cycles")),

	TABLE("neoverse-v1",
		FORMULA("frontend_share", "frontend_slots / slots - 4 * BR_MIS_PRED / cycles"),
		FORMULA("backend_share", "STALL_SLOT_BACKEND / slots"),
		/* The scalable count is for each 128 bits of a vector. */
		NOTED("operations", "FP_FIXED_OPS_SPEC + 2 * FP_SCALE_OPS_SPEC",
		      SPECULATIVE ", and SVE vectors are taken to have their full 256 bits")),

	TABLE("neoverse-v2",
		FORMULA("frontend_share", "frontend_slots / slots - BR_MIS_PRED / cycles"),
		FORMULA("backend_share", "STALL_SLOT_BACKEND / slots - 3 * BR_MIS_PRED / cycles"),
		NOTED("operations", "FP_FIXED_OPS_SPEC + FP_SCALE_OPS_SPEC", SPECULATIVE)),

	TABLE("neoverse-n2",
		FORMULA("slots", "5 * cycles")),

	/* By an erratum, these two count one slot too many in each cycle. */
	TABLE("neoverse-n2-before-r0p3",
		FORMULA("stalled_slots", "STALL_SLOT - cycles"),
		FORMULA("frontend_slots", "STALL_SLOT_FRONTEND - cycles")),
	{ NULL },
};
/* clang-format on */
