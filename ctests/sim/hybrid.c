// SPDX-License-Identifier: BSD-3-Clause
// CPUs with two types of core: one value an event, summed over both.
#include "support/request.h"

/* Every CPU that the test can run on is of one type. */
#define ONLY_ON(used, idle)                                                                 \
	"alder-lake " used "_share=100 cpu_" used "/cpus=0-1022 " idle "_share=0 cpu_" idle \
	"/cpus=1023"

/* HPCToolkit samples only a preset that looks like one event. */
static void a_summed_preset_looks_underived(void)
{
	PAPI_event_info_t info;

	on_machine("alder-lake");
	init_papi();
	assert_ok(PAPI_get_event_info(PAPI_TOT_CYC, &info));
	assert_int_equal(info.count, 1);
	assert_string_equal(info.derived, "NOT_DERIVED");
}

static void generic_events_name_their_pmu(void)
{
	int set;

	on_machine("alder-lake atom_type=7");
	set = set_of("instructions");
	assert_weights(set, SIM_INSTRUCTIONS);
	assert_false(decision_on(set, "instructions")->coverage.estimated);
	assert_log(held("pmu=cpu_core type=0 config=0x400000001") == 1);
	assert_log(held("pmu=cpu_atom type=0 config=0x700000001") == 1);
}

static void a_cpu_has_one_type_of_core(void)
{
	const int cpu = allowed_cpu(1);
	int set;

	on_machine("alder-lake");
	pin_to_cpu(cpu);
	set = empty_set_on_cpu(cpu);
	assert_ok(PAPI_add_event(set, PAPI_TOT_CYC));
	assert_weights(set, SIM_CYCLES);
	assert_log(held("pmu=cpu_atom") == 1 && held("pmu=cpu_core") == 0);
}

static const struct test_case cases[] = {
	REQUEST("presets_are_summed", "alder-lake", "PAPI_TOT_CYC PAPI_TOT_INS PAPI_BR_INS",
		.weights = { SIM_CYCLES, SIM_INSTRUCTIONS, SIM_BRANCHES }),
	REQUEST("cache_events_are_summed", "alder-lake", "LLC-load-misses",
		.weights = { SIM_CACHE(2, 0, true) }),
	REQUEST("only_on_p_cores", ONLY_ON("core", "atom"), CYCLES_AND_INSTRUCTIONS),
	REQUEST("only_on_e_cores", ONLY_ON("atom", "core"), CYCLES_AND_INSTRUCTIONS),
	REQUEST("one_core_type_is_not_scaled", "alder-lake",
		"cpu_core/instructions/ cpu_atom/instructions/",
		.weights = { SIM_INSTRUCTIONS * 60 / 100, SIM_INSTRUCTIONS * 40 / 100 }),
	REQUEST("a_core_type_that_is_never_visited_reads_0", ONLY_ON("core", "atom"),
		"cpu_atom/instructions/", .weights = { 0 }),
	REQUEST("software_events_cover_both", "alder-lake",
		"cpu_atom/instructions/ page-faults cycles",
		.weights = { SIM_INSTRUCTIONS * 40 / 100, 1, SIM_CYCLES }),
	REQUEST("a_software_event_may_come_first", "alder-lake", "page-faults cycles",
		.weights = { 1, SIM_CYCLES }),
	REQUEST("inherited", "alder-lake", CYCLES_AND_INSTRUCTIONS, .inherit = true),
	REQUEST("half_an_event_is_refused", "alder-lake", "L1-dcache-load-misses",
		.refusal = PAPI_ENOEVNT, .says = "cpu_atom"),
	REQUEST("half_a_preset_is_not_offered", "alder-lake model=250", "PAPI_L1_DCM",
		.refusal = PAPI_ENOEVNT),
	REQUEST("both_core_types_overflow", "alder-lake core_share=80 atom_share=20",
		"PAPI_TOT_CYC", TEN_OVERFLOWS(SIM_CYCLES)),
	REQUEST("the_smaller_pmu_limits_a_set", "alder-lake cpu_atom/.counters=2",
		"branches branch-misses cache-misses", .refusal = PAPI_ECNFLCT,
		.weights = { SIM_BRANCHES, SIM_BRANCH_MISSES }),
	REQUEST("a_shortfall_is_scaled_once", "alder-lake running=50 fault_ns=1000000000",
		CYCLES_AND_INSTRUCTIONS, .multiplex = true, .estimated = true),
	REQUEST("a_raw_code_is_summed", "alder-lake", "r1", .weights = { SIM_RAW(1) }),
	REQUEST("one_core_type_is_labelled", "alder-lake", "cpu_atom/instructions/",
		.weights = { SIM_INSTRUCTIONS * 40 / 100 }, .remark = "one-core-type"),
	REQUEST("the_watchdog_is_on_p_cores", "alder-lake nmi_watchdog=1 cpu_core/.counters=2",
		"branches branch-misses cycles", .refusal = PAPI_ECNFLCT,
		.weights = { SIM_BRANCHES, SIM_BRANCH_MISSES }),
	REQUEST("the_watchdog_is_on_e_cores", "alder-lake nmi_watchdog=1 cpu_atom/.counters=2",
		"branches branch-misses cycles", .refusal = PAPI_ECNFLCT,
		.weights = { SIM_BRANCHES, SIM_BRANCH_MISSES }),
	REQUEST("each_core_type_takes_its_own_turns",
		"alder-lake cpu_core/.counters=2 cpu_atom/.counters=1 fault_ns=1000000000",
		"branches branch-misses cache-misses cache-references", .multiplex = true,
		.estimated = true,
		.weights = { SIM_BRANCHES, SIM_BRANCH_MISSES, SIM_CACHE_MISSES,
			     SIM_CACHE_REFERENCES }),
	REQUEST("one_core_type_is_scaled_by_its_own_time",
		"alder-lake cpu_atom/.counters=1 fault_ns=1000000000",
		"cpu_atom/branches/ cpu_atom/branch-misses/", .multiplex = true, .estimated = true,
		.weights = { SIM_BRANCHES * 40 / 100, SIM_BRANCH_MISSES * 40 / 100 },
		.remark = "timekeeper"),
	REQUEST("a_multiplexed_core_type_that_is_never_visited_reads_0",
		ONLY_ON("core", "atom") " fault_ns=1000000000", "cpu_atom/instructions/",
		.multiplex = true, .weights = { 0 }),
	REQUEST("a_model_without_e_cores", "alder-lake-i5", CYCLES_AND_INSTRUCTIONS,
		.lacks = "pmu=cpu_atom"),
	REQUEST("absent_e_cores_are_named", "alder-lake-i5", "cpu_atom/event=0xc0/",
		.refusal = PAPI_ENOEVNT, .says = "no core of the PMU cpu_atom is online"),
	REQUEST("arm_before_extended_types", "big-little", CYCLES_AND_INSTRUCTIONS,
		.holds = "pmu=armv8_cortex_a76 type=9 config=0x11", .remark = "own-code"),
	REQUEST("arm_before_any_extended_type", "big-little extended_type=0 nmi_watchdog=1",
		"cycles instructions", .weights = { SIM_CYCLES, SIM_INSTRUCTIONS }),
	REQUEST("an_event_that_one_arm_core_lacks", "big-little", "r20", .refusal = PAPI_ENOEVNT,
		.says = "armv8_cortex_a55 do not implement"),
#if PAPI_VERSION >= PAPI_VERSION_NUMBER(7, 2, 0, 0) /* its libpfm4 knows Alder Lake */
	REQUEST("libpfm4s_events_are_summed", "alder-lake",
		"INST_RETIRED:ANY_P adl_grt::INST_RETIRED:ANY_P", .x86_names = true,
		.weights = { SIM_INSTRUCTIONS, SIM_INSTRUCTIONS * 40 / 100 }),
	REQUEST("libpfm4s_events_without_e_cores", "alder-lake-i5", "INST_RETIRED:ANY_P",
		.x86_names = true, .weights = { SIM_INSTRUCTIONS }),
#endif
	TEST(a_summed_preset_looks_underived, AS_CALLER),
	TEST(generic_events_name_their_pmu, AS_CALLER),
	TEST(a_cpu_has_one_type_of_core, AS_CALLER),
};

TEST_MAIN(cases)
