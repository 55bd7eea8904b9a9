/* SPDX-License-Identifier: BSD-3-Clause */
/* AMD's events, and the formulas of its pipeline analysis. */
#include "metric/table.h"

#define EMPTY_SLOTS "de_no_dispatch_per_slot."
#define FLOPS "fp_ret_sse_avx_ops."
#define UNCONFIRMED "no published record confirms Zen 5's counts by precision"

/* clang-format off */
const struct table amd_tables[] = {
	TABLE("amd",
		GENERIC("dtlb_walks", "dTLB-load-misses"),
		GENERIC("itlb_walks", "iTLB-load-misses"),
		FORMULA("dtlb_misses", "dtlb_walks"),
		FORMULA("itlb_misses", "itlb_walks")),

	TABLE("zen2-zen5",
		CORE(FLOPS "all", "event=0x03,umask=0xff"),
		NOTED("operations", FLOPS "all", "x87 operations are left out"),

		CORE("l2_request_g1.all_dc", "event=0x60,umask=0xe8"),
		CORE("l2_request_g1.cacheable_ic_read", "event=0x60,umask=0x10"),
		CORE("l2_cache_req_stat.ic_dc_miss_in_l2", "event=0x64,umask=0x09"),
		CORE("l2_pf_miss_l2_hit_l3", "event=0x71,umask=0xff"),
		CORE("l2_pf_miss_l2_l3", "event=0x72,umask=0xff"),
		CORE("ls_any_fills_from_sys.dram_io_all", "event=0x44,umask=0x48"),
		CORE("ls_l1_d_tlb_miss.all_l2_miss", "event=0x45,umask=0xf0"),
		FORMULA("l1d_misses", "l2_request_g1.all_dc"),
		FORMULA("l1i_misses", "l2_request_g1.cacheable_ic_read"),
		FORMULA("prefetches_from_l3", "l2_pf_miss_l2_hit_l3"),
		FORMULA("prefetches_beyond_l3", "l2_pf_miss_l2_l3"),
		FORMULA("l2_misses",
			"l2_cache_req_stat.ic_dc_miss_in_l2 + prefetches_from_l3 + prefetches_beyond_l3"),
		/* The L2's prefetcher brings most lines of a stream, which then fill the L1 from the L2. */
		FORMULA("llc_misses", "ls_any_fills_from_sys.dram_io_all + prefetches_beyond_l3"),
		FORMULA("dtlb_misses", "ls_l1_d_tlb_miss.all_l2_miss")),

	TABLE("zen2",
		CORE("ls_refills_from_sys.dram", "event=0x43,umask=0x48"),
		NOTED("llc_misses", "ls_refills_from_sys.dram + prefetches_beyond_l3",
		      "lines that the L1's prefetcher takes from memory are left out")),

	TABLE("zen4-zen5",
		CORE(EMPTY_SLOTS "no_ops_from_frontend", "event=0x1a0,umask=0x01"),
		CORE(EMPTY_SLOTS "backend_stalls", "event=0x1a0,umask=0x1e"),
		CORE(EMPTY_SLOTS "smt_contention", "event=0x1a0,umask=0x60"),
		CORE("de_src_op_disp.all", "event=0xaa,umask=0x07"),
		CORE("ex_ret_ops", "event=0xc1"),
		CORE("ex_ret_ucode_ops", "event=0x1c2"),
		CORE("ex_no_retire.not_complete", "event=0xd6,umask=0x02"),
		CORE("ex_no_retire.load_not_complete", "event=0xd6,umask=0xa2"),
		FORMULA("frontend_share", EMPTY_SLOTS "no_ops_from_frontend / slots"),
		FORMULA("speculation_share", "(de_src_op_disp.all - ex_ret_ops) / slots"),
		FORMULA("backend_share", EMPTY_SLOTS "backend_stalls / slots"),
		FORMULA("retiring_share", "ex_ret_ops / slots"),
		FORMULA("smt_contention", "100 * share(" EMPTY_SLOTS "smt_contention / slots, 1)"),
		FORMULA("latency_share", EMPTY_SLOTS "no_ops_from_frontend.cycles / cycles"),
		FORMULA("mispredict_share", "speculation_share * branch_misses / (branch_misses + resyncs)"),
		FORMULA("memory_share",
			"backend_share * ex_no_retire.load_not_complete / ex_no_retire.not_complete"),
		NOTED("heavy_share", "ex_ret_ucode_ops / slots",
		      "only operations from microcode count as heavy"),

		CORE("fp_ops_retired_by_type.scalar_all", "event=0x0a,umask=0x0f"),
		CORE("fp_ops_retired_by_type.vector_all", "event=0x0a,umask=0xf0"),
		NOTED("vector_fraction", "fp_ops_retired_by_type.vector_all / "
		      "(fp_ops_retired_by_type.scalar_all + fp_ops_retired_by_type.vector_all)",
		      "it counts micro-operations, also those that compare or convert"),

		/* The other bits are the L1's prefetches, which the other terms count. */
		CORE("l2_pf_miss_l2_hit_l3.l2_hwpf", "event=0x71,umask=0x1f"),
		CORE("l2_pf_miss_l2_l3.l2_hwpf", "event=0x72,umask=0x1f"),
		FORMULA("prefetches_from_l3", "l2_pf_miss_l2_hit_l3.l2_hwpf"),
		FORMULA("prefetches_beyond_l3", "l2_pf_miss_l2_l3.l2_hwpf"),

		SOCKET("umc_cas_cmd.rd", "amd_umc/event=0x0a,rdwrmask=1/", 1),
		SOCKET("umc_cas_cmd.wr", "amd_umc/event=0x0a,rdwrmask=2/", 1),
		FORMULA("read_bytes", "64 * umc_cas_cmd.rd"),
		FORMULA("written_bytes", "64 * umc_cas_cmd.wr")),

	TABLE("zen4",
		CORE(EMPTY_SLOTS "no_ops_from_frontend.cycles", "event=0x1a0,umask=0x01,cmask=6"),
		CORE("resyncs_or_nc_redirects", "event=0x96"),
		CORE(FLOPS "all", "event=0x03,umask=0x1f"),
		FORMULA("slots", "6 * cycles"),
		FORMULA("resyncs", "resyncs_or_nc_redirects")),

	TABLE("zen5",
		CORE(EMPTY_SLOTS "no_ops_from_frontend.cycles", "event=0x1a0,umask=0x01,cmask=8"),
		CORE("bp_redirects.resync", "event=0x9f,umask=0x01"),
		CORE("l2_request_g1.all_dc", "event=0x60,umask=0xe0"),
		CORE(FLOPS "all", "event=0x03,umask=0x0f"),
		CORE(FLOPS "scalar_single_flops.all", "event=0x03,umask=0x4f"),
		CORE(FLOPS "packed_single_flops.all", "event=0x03,umask=0x6f"),
		CORE(FLOPS "scalar_double_flops.all", "event=0x03,umask=0x8f"),
		CORE(FLOPS "packed_double_flops.all", "event=0x03,umask=0xaf"),
		FORMULA("slots", "8 * cycles"),
		FORMULA("resyncs", "bp_redirects.resync"),
		NOTED("dp_operations", FLOPS "scalar_double_flops.all + " FLOPS "packed_double_flops.all",
		      UNCONFIRMED),
		NOTED("sp_operations", FLOPS "scalar_single_flops.all + " FLOPS "packed_single_flops.all",
		      UNCONFIRMED)),
	{ NULL },
};
/* clang-format on */
