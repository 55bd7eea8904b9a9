// SPDX-License-Identifier: BSD-3-Clause
// SMI_COUNT and SMI_CYCLES: the cycles that APERF counts while the core PMU is frozen.
#include "support/request.h"

#define BOTH "SMI_COUNT SMI_CYCLES"
#define SMIS(count) .weights = { (count), (count)*SIM_SMI_CYCLES }

static const struct test_case cases[] = {
	REQUEST("count_and_cycles", "skylake user=root smis=3", BOTH, SMIS(3)),
	REQUEST("no_smi_no_cycles", "skylake user=root smis=0", BOTH, SMIS(0)),
	REQUEST("an_ordinary_user_at_paranoid_1", "skylake paranoid=1", BOTH, SMIS(2)),
	REQUEST("beside_user_cycles", "skylake user=root", "PAPI_TOT_CYC SMI_CYCLES",
		.weights = { SIM_CYCLES, 2 * SIM_SMI_CYCLES }),
	REQUEST("on_both_core_types", "alder-lake user=root", BOTH, SMIS(2)),
	REQUEST("in_a_multiplexed_set", "skylake user=root", BOTH, .multiplex = true, SMIS(2)),
	REQUEST("beside_a_full_group", "skylake user=root", "r1 r2 r3 r4 cycles SMI_CYCLES",
		.refusal = PAPI_ECNFLCT,
		.weights = { SIM_RAW(1), SIM_RAW(2), SIM_RAW(3), SIM_RAW(4), SIM_CYCLES }),
	REQUEST("whatever_the_domain", "skylake user=root", "SMI_CYCLES", .domain = PAPI_DOM_USER,
		.weights = { 2 * SIM_SMI_CYCLES }),
	REQUEST("cycles_need_freeze_on_smi", "skylake user=root freeze_on_smi=0", BOTH,
		.refusal = PAPI_ENOSUPP, .says = "freeze_on_smi is 0", .weights = { 2 }),
	REQUEST("freeze_on_smi_is_read_on_hybrid_cpus", "alder-lake user=root freeze_on_smi=0",
		BOTH, .refusal = PAPI_ENOSUPP, .says = "freeze_on_smi", .weights = { 2 }),
	REQUEST("an_old_kernel_cannot_freeze", "old-kernel user=root", BOTH,
		.refusal = PAPI_ENOSUPP, .weights = { 2 }),
	REQUEST("the_count_needs_privilege", "skylake", "SMI_COUNT", .refusal = PAPI_EPERM,
		.says = "perf_event_paranoid"),
	REQUEST("the_cycles_need_privilege", "skylake", "SMI_CYCLES", .refusal = PAPI_EPERM,
		.says = "perf_event_paranoid"),
	REQUEST("amd_has_no_smi_counter", "zen3 user=root", "SMI_COUNT", .refusal = PAPI_ENOEVNT),
	REQUEST("a_guest_has_no_aperf", "intel-guest user=root", "SMI_CYCLES",
		.refusal = PAPI_ENOEVNT),
};

TEST_MAIN(cases)
