// SPDX-License-Identifier: BSD-3-Clause
// Exclude bits that a kernel or PMU refuses or demands, and kernels older than the headers.
#include "support/request.h"

static void a_drop_is_decided_for_each_pmu(void)
{
	on_machine("apple-m1 user=root msr/type=9 msr/.driver=msr msr/format/event=config:0-63 "
		   "msr/events/tsc=event=0");
	assert_weights(set_of("cycles", "msr/tsc/", "instructions"), SIM_CYCLES,
		       SIM_ALL * SIM_REF_CYCLES, SIM_INSTRUCTIONS);
	assert_log(held("pmu=apple_firestorm_pmu exclude_guest=1") == 2);
	assert_log(held("pmu=msr exclude_guest=0 exclude_kernel=0") == 1);
}

static void a_second_set_pays_one_open_an_event(void)
{
	on_machine("apple-m1");
	destroy_set(set_of("cycles"));
	clear_log();
	assert_weights(set_of("cycles"), SIM_CYCLES);
	assert_log(logged("open") == 1);
}

static const struct test_case cases[] = {
	REQUEST("libpfm4s_exclude_guest_is_dropped", "no-exclude-guest", "INST_RETIRED:ANY_P",
		.x86_names = true, .weights = { SIM_INSTRUCTIONS }, .lacks = "exclude_guest=1"),
	REQUEST("overflow_without_exclude_guest", "no-exclude-guest", "PAPI_TOT_CYC",
		TEN_OVERFLOWS(SIM_CYCLES)),
	REQUEST("a_written_exclude_guest_is_kept", "no-exclude-guest", "cycles:H",
		.refusal = PAPI_ENOSUPP),
	REQUEST("exclude_guest_is_added_on_demand", "apple-m1",
		"cycles apple_firestorm_pmu/instructions/",
		.weights = { SIM_CYCLES, SIM_INSTRUCTIONS },
		.lacks = "pmu=apple_firestorm_pmu exclude_guest=0", .remark = "add-exclude-guest"),
	REQUEST("a_written_guest_mode_is_kept", "apple-m1", "cycles:GH", .refusal = PAPI_ENOSUPP),
	REQUEST("guest_only_is_passed_on", "skylake", "cycles:G", .weights = { 0 },
		.holds = "exclude_host=1 exclude_guest=0"),
	REQUEST("no_bit_that_was_not_asked_for", "arm-spe", CYCLES_AND_INSTRUCTIONS,
		.lacks = "exclude_idle=1"),
	REQUEST("no_exclude_pmu_is_widened_for_root", "skylake user=root", "PAPI_TOT_CYC msr/tsc/",
		.weights = { SIM_CYCLES, SIM_ALL *SIM_REF_CYCLES }),
	REQUEST("no_exclude_pmu_is_widened_at_paranoid_1", "skylake paranoid=1", "msr/aperf/",
		.weights = { SIM_ALL * SIM_CYCLES + 2 * SIM_SMI_CYCLES }, .remark = "no-exclude"),
	REQUEST("no_exclude_pmu_is_closed_at_paranoid_2", "skylake", "msr/tsc/",
		.refusal = PAPI_EPERM, .says = "perf_event_paranoid"),
	REQUEST("a_written_domain_is_not_widened", "skylake user=root", "msr/tsc/u",
		.refusal = PAPI_ENOSUPP),
	REQUEST("a_chosen_domain_is_not_widened", "skylake user=root", "msr/tsc/",
		.domain = PAPI_DOM_KERNEL, .refusal = PAPI_ENOSUPP),
	REQUEST("a_cpu_only_pmu_opens_on_its_cpu", "skylake user=root", "power/energy-pkg/",
		.weights = { ANY_COUNT }, .holds = "pmu=power pid=-1 cpu=0",
		.remark = "whole-machine"),
	REQUEST("a_cpu_only_pmu_needs_paranoid_0", "skylake paranoid=1", "power/energy-pkg/",
		.refusal = PAPI_EPERM, .says = "perf_event_paranoid=0"),
	REQUEST("an_old_kernel_overflows", "old-kernel", "cycles:P", TEN_OVERFLOWS(SIM_CYCLES),
		.holds = "precise_ip=3"),
	REQUEST("an_old_kernel_multiplexes", "old-kernel", "r1 r2 r3 r4 r5", .multiplex = true,
		.estimated = true,
		.weights = { SIM_RAW(1), SIM_RAW(2), SIM_RAW(3), SIM_RAW(4), SIM_RAW(5) }),
	REQUEST("the_shortest_attribute_will_do", "old-kernel attr_size=64",
		CYCLES_AND_INSTRUCTIONS),
	REQUEST("a_field_past_the_kernels_attribute_is_refused", "old-kernel attr_size=64",
		"cycles cpu/event=1,config2=1/", .refusal = PAPI_ENOSUPP,
		.weights = { SIM_CYCLES }),
	TEST(a_drop_is_decided_for_each_pmu, AS_CALLER),
	TEST(a_second_set_pays_one_open_an_event, AS_CALLER),
};

TEST_MAIN(cases)
