/* SPDX-License-Identifier: BSD-3-Clause */
/* Intel's events, and the formulas of its top-down method. */
#include "metric/table.h"

#define MIB 1048576.0
#define FP "FP_ARITH_INST_RETIRED."
#define ONLY_SSE_AND_AVX "x87, half-precision and AMX operations are left out"
#define FMA_COUNTS_TWICE "a fused multiply-add counts as two instructions"

/* Skylake and Ice Lake share out the back end's slots by the cycles in which execution stalls. */
#define MEMORY_SHARE_BY_STALLS                                                        \
	CORE("CYCLE_ACTIVITY.STALLS_MEM_ANY", "event=0xa3,umask=0x14,cmask=20"),      \
		CORE("CYCLE_ACTIVITY.STALLS_TOTAL", "event=0xa3,umask=0x04,cmask=4"), \
		CORE("EXE_ACTIVITY.1_PORTS_UTIL", "event=0xa6,umask=0x02"),           \
		CORE("EXE_ACTIVITY.2_PORTS_UTIL", "event=0xa6,umask=0x04"),           \
		FORMULA("memory_share",                                               \
			"backend_share * (CYCLE_ACTIVITY.STALLS_MEM_ANY + "           \
			"EXE_ACTIVITY.BOUND_ON_STORES) / "                            \
			"(CYCLE_ACTIVITY.STALLS_TOTAL + EXE_ACTIVITY.1_PORTS_UTIL + " \
			"retiring_share * EXE_ACTIVITY.2_PORTS_UTIL + "               \
			"EXE_ACTIVITY.BOUND_ON_STORES)")

#define LACKING_ON_E_CORES(name, what, use)                         \
	LACKING(name, "this E-core has no event that counts " what, \
		"keep the program on P-cores with taskset, and use their " use)
#define NOT_ON_E_CORES(name, what) LACKING_ON_E_CORES(name, what, "figure")
#define NO_OPERATIONS(name) LACKING_ON_E_CORES(name, "floating-point operations", "flops")

/* clang-format off */
const struct table intel_tables[] = {
	/* The kernel names the level-1 events of every core from Ice Lake on. */
	TABLE("intel",
		CORE("topdown_frontend", "topdown-fe-bound"),
		CORE("topdown_speculation", "topdown-bad-spec"),
		CORE("topdown_backend", "topdown-be-bound"),
		CORE("topdown_retiring", "topdown-retiring"),
		/* Each share has 8 bits, so their sum is not quite the number of slots. */
		FORMULA("topdown_sum",
			"topdown_frontend + topdown_speculation + topdown_backend + topdown_retiring"),
		FORMULA("frontend_share", "topdown_frontend / topdown_sum"),
		FORMULA("speculation_share", "topdown_speculation / topdown_sum"),
		FORMULA("backend_share", "topdown_backend / topdown_sum"),
		FORMULA("retiring_share", "topdown_retiring / topdown_sum"),
		GENERIC("dtlb_load_walks", "dTLB-load-misses"),
		GENERIC("dtlb_store_walks", "dTLB-store-misses"),
		GENERIC("itlb_walks", "iTLB-load-misses"),
		FORMULA("dtlb_misses", "dtlb_load_walks + dtlb_store_walks"),
		FORMULA("itlb_misses", "itlb_walks")),

	TABLE("intel-with-l3",
		CORE("LONGEST_LAT_CACHE.MISS", "event=0x2e,umask=0x41"),
		NOTED("llc_misses", "LONGEST_LAT_CACHE.MISS",
		      "lines that the hardware prefetches into the last level are left out")),

	TABLE("intel-core",
		CORE(FP "SCALAR_DOUBLE", "event=0xc7,umask=0x01"),
		CORE(FP "SCALAR_SINGLE", "event=0xc7,umask=0x02"),
		CORE(FP "128B_PACKED_DOUBLE", "event=0xc7,umask=0x04"),
		CORE(FP "128B_PACKED_SINGLE", "event=0xc7,umask=0x08"),
		CORE(FP "256B_PACKED_DOUBLE", "event=0xc7,umask=0x10"),
		CORE(FP "256B_PACKED_SINGLE", "event=0xc7,umask=0x20"),
		CORE(FP "SCALAR", "event=0xc7,umask=0x03"),
		CORE(FP "VECTOR", "event=0xc7,umask=0xfc"),
		FORMULA("dp_to_256_bits", FP "SCALAR_DOUBLE + 2 * " FP "128B_PACKED_DOUBLE + "
			"4 * " FP "256B_PACKED_DOUBLE"),
		FORMULA("sp_to_256_bits", FP "SCALAR_SINGLE + 4 * " FP "128B_PACKED_SINGLE + "
			"8 * " FP "256B_PACKED_SINGLE"),
		FORMULA("dp_operations", "dp_to_256_bits"),
		FORMULA("sp_operations", "sp_to_256_bits"),
		NOTED("operations", "dp_operations + sp_operations", ONLY_SSE_AND_AVX),
		NOTED("vector_fraction", FP "VECTOR / (" FP "SCALAR + " FP "VECTOR)", FMA_COUNTS_TWICE),

		CORE("L1D.REPLACEMENT", "event=0x51,umask=0x01"),
		CORE("L2_RQSTS.ALL_CODE_RD", "event=0x24,umask=0xe4"),
		CORE("L2_LINES_IN.ALL", "event=0xf1,umask=0x1f"),
		CORE("DTLB_LOAD_MISSES.WALK_COMPLETED", "event=0x08,umask=0x0e"),
		CORE("DTLB_STORE_MISSES.WALK_COMPLETED", "event=0x49,umask=0x0e"),
		CORE("ITLB_MISSES.WALK_COMPLETED", "event=0x85,umask=0x0e"),
		FORMULA("l1d_misses", "L1D.REPLACEMENT"),
		FORMULA("l1i_misses", "L2_RQSTS.ALL_CODE_RD"),
		FORMULA("l2_misses", "L2_LINES_IN.ALL"),
		FORMULA("dtlb_misses",
			"DTLB_LOAD_MISSES.WALK_COMPLETED + DTLB_STORE_MISSES.WALK_COMPLETED"),
		FORMULA("itlb_misses", "ITLB_MISSES.WALK_COMPLETED"),

		CORE("MACHINE_CLEARS.COUNT", "event=0xc3,umask=0x01,cmask=1,edge=1"),
		CORE("UOPS_ISSUED.ANY", "event=0x0e,umask=0x01"),
		FORMULA("mispredict_share",
			"speculation_share * branch_misses / (branch_misses + MACHINE_CLEARS.COUNT)")),

	TABLE("avx512",
		CORE(FP "512B_PACKED_DOUBLE", "event=0xc7,umask=0x40"),
		CORE(FP "512B_PACKED_SINGLE", "event=0xc7,umask=0x80"),
		FORMULA("dp_operations", "dp_to_256_bits + 8 * " FP "512B_PACKED_DOUBLE"),
		FORMULA("sp_operations", "sp_to_256_bits + 16 * " FP "512B_PACKED_SINGLE")),

	TABLE("skylake",
		CORE("IDQ_UOPS_NOT_DELIVERED.CORE", "event=0x9c,umask=0x01"),
		CORE("IDQ_UOPS_NOT_DELIVERED.CYCLES_0_UOPS_DELIV.CORE", "event=0x9c,umask=0x01,cmask=4"),
		CORE("UOPS_RETIRED.RETIRE_SLOTS", "event=0xc2,umask=0x02"),
		CORE("UOPS_RETIRED.MACRO_FUSED", "event=0xc2,umask=0x04"),
		CORE("INT_MISC.RECOVERY_CYCLES", "event=0x0d,umask=0x01"),
		CORE("EXE_ACTIVITY.BOUND_ON_STORES", "event=0xa6,umask=0x40"),
		FORMULA("slots", "4 * cycles"),
		FORMULA("recovery_slots", "4 * INT_MISC.RECOVERY_CYCLES"),
		FORMULA("frontend_share", "IDQ_UOPS_NOT_DELIVERED.CORE / slots"),
		FORMULA("speculation_share",
			"(UOPS_ISSUED.ANY - UOPS_RETIRED.RETIRE_SLOTS + recovery_slots) / slots"),
		FORMULA("backend_share",
			"1 - (IDQ_UOPS_NOT_DELIVERED.CORE + UOPS_ISSUED.ANY + recovery_slots) / slots"),
		FORMULA("retiring_share", "UOPS_RETIRED.RETIRE_SLOTS / slots"),
		FORMULA("latency_share", "4 * IDQ_UOPS_NOT_DELIVERED.CYCLES_0_UOPS_DELIV.CORE / slots"),
		FORMULA("heavy_share",
			"(UOPS_RETIRED.RETIRE_SLOTS + UOPS_RETIRED.MACRO_FUSED - instructions) / slots"),
		MEMORY_SHARE_BY_STALLS),

	/* A thread has half of the core's slots, and all of them while its sibling is halted. */
	TABLE("skylake-smt",
		CORE("CPU_CLK_UNHALTED.ONE_THREAD_ACTIVE", "event=0x3c,umask=0x02"),
		CORE("CPU_CLK_UNHALTED.REF_XCLK", "event=0x3c,umask=0x01"),
		CORE("INT_MISC.RECOVERY_CYCLES_ANY", "event=0x0d,umask=0x01,any=1"),
		FORMULA("slots", "2 * cycles * "
			"(1 + CPU_CLK_UNHALTED.ONE_THREAD_ACTIVE / CPU_CLK_UNHALTED.REF_XCLK)"),
		FORMULA("recovery_slots", "2 * INT_MISC.RECOVERY_CYCLES_ANY")),

	TABLE("ice-lake",
		CORE("slots", "slots"),
		CORE("INT_MISC.UOP_DROPPING", "event=0x0d,umask=0x10"),
		CORE("INT_MISC.CLEARS_COUNT", "event=0x0d,umask=0x01,cmask=1,edge=1"),
		CORE("IDQ_UOPS_NOT_DELIVERED.CYCLES_0_UOPS_DELIV.CORE", "event=0x9c,umask=0x01,cmask=5"),
		CORE("EXE_ACTIVITY.BOUND_ON_STORES", "event=0xa6,umask=0x40,cmask=2"),
		CORE("UOPS_RETIRED.SLOTS", "event=0xc2,umask=0x02"),
		CORE("IDQ.MS_UOPS", "event=0x79,umask=0x30"),
		CORE("IDQ.MITE_UOPS", "event=0x79,umask=0x04"),
		CORE("UOPS_DECODED.DEC0", "event=0x56,umask=0x01"),
		CORE("UOPS_DECODED.DEC0.cycles", "event=0x56,umask=0x01,cmask=1"),
		FORMULA("frontend_share", "topdown_frontend / topdown_sum - INT_MISC.UOP_DROPPING / slots"),
		FORMULA("backend_share",
			"topdown_backend / topdown_sum + 5 * INT_MISC.CLEARS_COUNT / slots"),
		FORMULA("speculation_share", "topdown_speculation / topdown_sum + "
			"(INT_MISC.UOP_DROPPING - 5 * INT_MISC.CLEARS_COUNT) / slots"),
		FORMULA("latency_share", "(5 * IDQ_UOPS_NOT_DELIVERED.CYCLES_0_UOPS_DELIV.CORE - "
			"INT_MISC.UOP_DROPPING) / slots"),
		/* A loop that runs from the micro-op cache decodes nothing. */
		FORMULA("heavy_share", "UOPS_RETIRED.SLOTS / UOPS_ISSUED.ANY * IDQ.MS_UOPS / slots + "
			"retiring_share * (UOPS_DECODED.DEC0 - UOPS_DECODED.DEC0.cycles) / "
			"max(1, IDQ.MITE_UOPS)"),
		MEMORY_SHARE_BY_STALLS),

	TABLE("golden-cove",
		CORE("slots", "slots"),
		CORE("topdown_fetch_latency", "topdown-fetch-lat"),
		CORE("topdown_mispredicts", "topdown-br-mispredict"),
		CORE("topdown_memory", "topdown-mem-bound"),
		CORE("topdown_heavy", "topdown-heavy-ops"),
		CORE("INT_MISC.UOP_DROPPING", "event=0xad,umask=0x10"),
		FORMULA("dropped_share", "INT_MISC.UOP_DROPPING / slots"),
		FORMULA("frontend_share", "topdown_frontend / topdown_sum - dropped_share"),
		FORMULA("speculation_share", "topdown_speculation / topdown_sum + dropped_share"),
		FORMULA("latency_share", "topdown_fetch_latency / topdown_sum - dropped_share"),
		FORMULA("mispredict_share", "topdown_mispredicts / topdown_sum"),
		FORMULA("memory_share", "topdown_memory / topdown_sum"),
		FORMULA("heavy_share", "topdown_heavy / topdown_sum"),

		CORE("L2_LINES_IN.ALL", "event=0x25,umask=0x1f"),
		CORE("DTLB_LOAD_MISSES.WALK_COMPLETED", "event=0x12,umask=0x0e"),
		CORE("DTLB_STORE_MISSES.WALK_COMPLETED", "event=0x13,umask=0x0e"),
		CORE("ITLB_MISSES.WALK_COMPLETED", "event=0x11,umask=0x0e")),

	TABLE("intel-atom",
		CORE("TOPDOWN_FE_BOUND.ALL", "event=0x71"),
		CORE("TOPDOWN_BE_BOUND.ALL", "event=0x74"),
		CORE("TOPDOWN_FE_BOUND.FRONTEND_LATENCY", "event=0x71,umask=0x72"),
		CORE("TOPDOWN_BAD_SPECULATION.MISPREDICT", "event=0x73,umask=0x04"),
		FORMULA("frontend_share", "TOPDOWN_FE_BOUND.ALL / slots"),
		FORMULA("backend_share", "TOPDOWN_BE_BOUND.ALL / slots"),
		FORMULA("retiring_share", "TOPDOWN_RETIRING.ALL / slots"),
		FORMULA("speculation_share",
			"1 - (TOPDOWN_FE_BOUND.ALL + TOPDOWN_BE_BOUND.ALL + TOPDOWN_RETIRING.ALL) / slots"),
		FORMULA("latency_share", "TOPDOWN_FE_BOUND.FRONTEND_LATENCY / slots"),
		FORMULA("mispredict_share", "TOPDOWN_BAD_SPECULATION.MISPREDICT / slots"),
		NOT_ON_E_CORES("memory_share", "the slots lost to memory"),
		NOT_ON_E_CORES("heavy_share", "the slots of heavy operations"),
		NOT_ON_E_CORES("vector_fraction", "vector floating-point instructions"),
		NOT_ON_E_CORES("l1d_misses", "all L1 data misses"),

		CORE("ICACHE.MISSES", "event=0x80,umask=0x02"),
		CORE("LONGEST_LAT_CACHE.REFERENCE", "event=0x2e,umask=0x4f"),
		FORMULA("l1i_misses", "ICACHE.MISSES"),
		FORMULA("l2_misses", "LONGEST_LAT_CACHE.REFERENCE")),

	TABLE("gracemont",
		CORE("TOPDOWN_RETIRING.ALL", "event=0xc2"),
		FORMULA("slots", "5 * cycles"),
		NO_OPERATIONS("operations"),
		NO_OPERATIONS("dp_operations"),
		NO_OPERATIONS("sp_operations")),

	TABLE("crestmont",
		CORE("TOPDOWN_RETIRING.ALL", "event=0x72"),
		CORE("FP_FLOPS_RETIRED.ALL", "event=0xc8,umask=0x03"),
		CORE("FP_FLOPS_RETIRED.FP64", "event=0xc8,umask=0x01"),
		CORE("FP_FLOPS_RETIRED.FP32", "event=0xc8,umask=0x02"),
		FORMULA("slots", "6 * cycles"),
		FORMULA("operations", "FP_FLOPS_RETIRED.ALL"),
		FORMULA("dp_operations", "FP_FLOPS_RETIRED.FP64"),
		FORMULA("sp_operations", "FP_FLOPS_RETIRED.FP32")),

	TABLE("client-imc",
		SOCKET("read_bytes", "uncore_imc/data_reads/", MIB),
		SOCKET("written_bytes", "uncore_imc/data_writes/", MIB)),

	TABLE("free-running-imc",
		SOCKET("read_bytes", "uncore_imc_free_running/data_read/", MIB),
		SOCKET("written_bytes", "uncore_imc_free_running/data_write/", MIB)),

#define CAS_COUNTS(read_terms, write_terms)					\
		SOCKET("UNC_M_CAS_COUNT.RD", "uncore_imc/" read_terms "/", 1),	\
		SOCKET("UNC_M_CAS_COUNT.WR", "uncore_imc/" write_terms "/", 1),	\
		FORMULA("read_bytes", "64 * UNC_M_CAS_COUNT.RD"),		\
		FORMULA("written_bytes", "64 * UNC_M_CAS_COUNT.WR")

	TABLE("skylake-imc", CAS_COUNTS("event=0x04,umask=0x03", "event=0x04,umask=0x0c")),
	TABLE("ice-lake-imc", CAS_COUNTS("event=0x04,umask=0x0f", "event=0x04,umask=0x30")),
	TABLE("sapphire-imc", CAS_COUNTS("event=0x05,umask=0xcf", "event=0x05,umask=0xf0")),

	TABLE("granite-imc",
		SOCKET("UNC_M_CAS_COUNT_SCH0.RD", "uncore_imc/event=0x05,umask=0xcf/", 1),
		SOCKET("UNC_M_CAS_COUNT_SCH1.RD", "uncore_imc/event=0x06,umask=0xcf/", 1),
		SOCKET("UNC_M_CAS_COUNT_SCH0.WR", "uncore_imc/event=0x05,umask=0xf0/", 1),
		SOCKET("UNC_M_CAS_COUNT_SCH1.WR", "uncore_imc/event=0x06,umask=0xf0/", 1),
		FORMULA("read_bytes", "64 * (UNC_M_CAS_COUNT_SCH0.RD + UNC_M_CAS_COUNT_SCH1.RD)"),
		FORMULA("written_bytes", "64 * (UNC_M_CAS_COUNT_SCH0.WR + UNC_M_CAS_COUNT_SCH1.WR)")),
	{ NULL },
};
/* clang-format on */
