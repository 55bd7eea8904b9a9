// SPDX-License-Identifier: BSD-3-Clause
// IBM Z: presets by machine type, who may count what, and the sampling facility.
#include "support/request.h"

#define C(counter) SIM_CPUMF(counter)
#define RANGE(first, last) ((C(first) + C(last)) * ((last) - (first) + 1) / 2)
#define L1_MISSES (C(2) + C(4))

#define PRESETS                                                                                  \
	"PAPI_TOT_CYC PAPI_TOT_INS PAPI_L1_ICM PAPI_L1_DCM PAPI_L1_TCM PAPI_TLB_DM PAPI_TLB_IM " \
	"PAPI_TLB_TL PAPI_L2_DCH PAPI_L2_ICH PAPI_L2_DCM PAPI_L2_ICM PAPI_L2_TCM PAPI_L3_TCM"

/* From the L1 misses that L2 served, for data and for instructions, and those that L3 served. */
#define VALUES(l2_data, l2_code, l3)                    \
	.weights = { SIM_ALL * SIM_CYCLES,              \
		     SIM_ALL * SIM_INSTRUCTIONS,        \
		     C(2),                              \
		     C(4),                              \
		     L1_MISSES,                         \
		     C(129),                            \
		     C(134),                            \
		     C(129) + C(134),                   \
		     l2_data,                           \
		     l2_code,                           \
		     C(4) - (l2_data),                  \
		     C(2) - (l2_code),                  \
		     L1_MISSES - (l2_data) - (l2_code), \
		     L1_MISSES - (l2_data) - (l2_code) - (l3) }

#define Z13 VALUES(C(133), C(136), C(144) + C(145) + C(162) + C(163))
#define Z14 VALUES(C(133), C(136), C(144) + C(146) + C(162) + C(164))
#define Z16                                      \
	VALUES(C(145) + C(146), C(169) + C(170), \
	       C(147) + RANGE(149, 151) + C(171) + RANGE(173, 175))

static void an_approximate_preset_says_so(void)
{
	PAPI_event_info_t info;

	on_machine("z16 user=root");
	init_papi();
	assert_ok(PAPI_get_event_info(PAPI_L1_DCM, &info));
	assert_contains(info.note, "pproximate");
	assert_ok(PAPI_get_event_info(PAPI_TOT_INS, &info));
	assert_lacks(info.note, "pproximate");
}

static void an_ordinary_user_learns_why_a_preset_is_missing(void)
{
	PAPI_event_info_t info;

	on_machine("z16");
	init_papi();
	assert_papi(PAPI_query_event(PAPI_L1_DCM), PAPI_ENOEVNT);
	assert_ok(PAPI_get_event_info(PAPI_L1_DCM, &info));
	assert_int_equal(info.count, 0);
	assert_contains(info.note, "perf_event_paranoid");
}

static void the_hardware_has_a_vendor_and_a_model(void)
{
	const PAPI_hw_info_t *hardware;

	on_machine("z16");
	init_papi();
	hardware = PAPI_get_hardware_info();
	assert_int_equal(hardware->vendor, PAPI_VENDOR_IBM);
	assert_contains(hardware->model_string, "z16");
}

static volatile int timer_calls;

static void count_call(int set, void *address, long long vector, void *context)
{
	(void)set, (void)address, (void)vector, (void)context;
	timer_calls++;
}

static void the_way_round_for_overflow_works(void)
{
	long long value;
	int set;

	on_machine("z16");
	set = set_of("PAPI_TOT_INS");
	assert_ok(PAPI_overflow(set, PAPI_TOT_INS, SIM_INSTRUCTIONS * 100, PAPI_OVERFLOW_FORCE_SW,
				count_call));
	assert_ok(PAPI_start(set));
	for (int round = 0; round < 100 && !timer_calls; round++) {
		touch_pages(PAGES);
		spin_ms(10);
	}
	assert_ok(PAPI_stop(set, &value));
	assert_true(timer_calls > 0);
}

static const struct test_case cases[] = {
	REQUEST("z13_presets", "z13 user=root", PRESETS, Z13),
	REQUEST("z13s_presets", "z13 user=root machine=2965", PRESETS, Z13),
	REQUEST("z14_presets", "z15 user=root machine=3906 csvn=5", PRESETS, Z14),
	REQUEST("z15_presets", "z15 user=root", PRESETS, Z14),
	REQUEST("z16_presets", "z16 user=root", PRESETS, Z16),
	REQUEST("z16_presets_at_paranoid_1", "z16 paranoid=1", PRESETS, Z16),
	REQUEST("z17_presets_need_no_kernel_names", "z-unknown user=root machine=9175", PRESETS,
		Z16),
	REQUEST("z17_counts_mispredictions", "z-unknown user=root machine=9175", "PAPI_BR_MSP",
		.weights = { C(206) }),
	REQUEST("z16_does_not", "z16 user=root", "PAPI_BR_MSP", .refusal = PAPI_ENOEVNT),
	REQUEST("an_unknown_type_keeps_the_basic_set", "z-unknown user=root",
		"PAPI_TOT_CYC PAPI_L1_TCM PAPI_L2_DCM", .refusal = PAPI_ENOEVNT,
		.weights = { SIM_ALL * SIM_CYCLES, L1_MISSES }),
	REQUEST("a_difference_is_clamped", "z16 user=root idle_counter=4", "PAPI_L2_DCM",
		.weights = { 0 }),
	REQUEST("counters_are_native_events", "z16 user=root",
		"cpum_cf/L1D_DIR_WRITES/ cpum_cf/DCW_REQ/ cpum_cf/event=0x92/",
		.weights = { C(4), C(145), C(146) }),
	REQUEST("counters_do_not_multiplex", "z16 user=root", PRESETS, Z16, .multiplex = true),
	REQUEST("a_user_gets_the_problem_state_set", "z16", CYCLES_AND_INSTRUCTIONS),
	REQUEST("a_user_is_told_about_the_rest", "z16", "cpum_cf/L1D_DIR_WRITES/",
		.refusal = PAPI_EPERM, .says = "perf_event_paranoid"),
	REQUEST("root_may_choose_user_mode", "z16 user=root", "cycles:u instructions:u",
		.weights = { SIM_CYCLES, SIM_INSTRUCTIONS }),
	REQUEST("a_counter_cannot_filter", "z16 user=root", "cpum_cf/L1D_DIR_WRITES/u",
		.refusal = PAPI_ENOSUPP),
	REQUEST("a_chosen_user_domain_is_not_widened", "z16 user=root", "PAPI_TOT_CYC PAPI_L1_DCM",
		.domain = PAPI_DOM_USER, .refusal = PAPI_ENOSUPP, .weights = { SIM_CYCLES }),
	REQUEST("there_is_no_kernel_only_counter", "z16 user=root", "cycles:k",
		.refusal = PAPI_ENOSUPP),
	REQUEST("an_unauthorised_set_is_named", "z16-unauthorised user=root",
		"PAPI_L1_DCM cpum_cf/DCW_REQ/", .refusal = PAPI_EPERM, .says = "extended",
		.weights = { C(4) }),
	REQUEST("an_unauthorised_sets_presets_are_not_offered", "z16-unauthorised user=root",
		"PAPI_L2_DCM", .refusal = PAPI_ENOEVNT),
	REQUEST("an_unauthorised_problem_state_set_is_named", "z16 authorization=0002", "cycles",
		.refusal = PAPI_EPERM, .says = "problem-state"),
	REQUEST("a_guest_has_no_cpu_mf", "s390-guest user=root", "page-faults cycles",
		.refusal = PAPI_ENOEVNT, .says = "CPU-MF", .weights = { 1 }),
	REQUEST("sampled_cycles_are_still_counted_by_cpum_cf", "z16", "PAPI_TOT_CYC",
		TEN_OVERFLOWS(SIM_CYCLES), .holds = "pmu=cpum_cf period=0",
		.remark = "counted-apart"),
	REQUEST("cycles_are_sampled_by_cpum_sf", "z16", "PAPI_TOT_CYC", TEN_OVERFLOWS(SIM_CYCLES),
		.holds = "pmu=cpum_sf period=200000 granted_period=200000"),
	REQUEST("counters_run_beside_the_sampler", "z16 user=root", "PAPI_TOT_CYC PAPI_L1_DCM",
		.weights = { SIM_ALL * SIM_CYCLES, C(4) },
		.threshold = SIM_ALL * SIM_CYCLES * PAGES / 10, .calls = 10),
	REQUEST("the_least_period_is_taken", "z16 min_rate=200000", "PAPI_TOT_CYC",
		TEN_OVERFLOWS(SIM_CYCLES)),
	REQUEST("a_shorter_period_is_refused", "z16 min_rate=200001", "PAPI_TOT_CYC",
		.threshold = 200000, .refusal = PAPI_ENOSUPP, .says = "200001",
		.weights = { SIM_CYCLES }),
	REQUEST("a_longer_period_is_refused", "z16", "PAPI_TOT_CYC", .threshold = 170388401,
		.refusal = PAPI_ENOSUPP, .says = "170388400", .weights = { SIM_CYCLES }),
	REQUEST("a_period_past_the_rate_limit_is_refused", "z16", "PAPI_TOT_CYC",
		.threshold = 30000, .refusal = PAPI_ENOSUPP, .says = "perf_event_max_sample_rate",
		.weights = { SIM_CYCLES }),
	REQUEST("overflow_on_a_counter_is_refused", "z16", "PAPI_TOT_INS", .threshold = 300000,
		.refusal = PAPI_ENOSUPP, .says = "PAPI_OVERFLOW_FORCE_SW",
		.weights = { SIM_INSTRUCTIONS }),
	REQUEST("overflow_on_a_cache_counter_is_refused", "z16 user=root", "PAPI_L1_DCM",
		.threshold = 300000, .refusal = PAPI_ENOSUPP, .says = "PAPI_OVERFLOW_FORCE_SW",
		.weights = { C(4) }),
	REQUEST("root_gets_the_problem_state_counters_by_name", "z16 user=root",
		"cpum_cf/PROBLEM_STATE_CPU_CYCLES/ cpum_cf/CPU_CYCLES/",
		.weights = { SIM_CYCLES, SIM_ALL *SIM_CYCLES }),
	REQUEST("a_users_cycle_counter_is_labelled", "z16", "cpum_cf/CPU_CYCLES/",
		.weights = { SIM_CYCLES }, .remark = "problem-state"),
	REQUEST("an_undefined_counter_is_refused", "z16 user=root", "cpum_cf/event=34/",
		.refusal = PAPI_ENOEVNT),
	REQUEST("overflow_on_a_formula_is_refused", "z16 user=root", "PAPI_L1_TCM",
		.threshold = 600000, .refusal = PAPI_EINVAL, .weights = { L1_MISSES }),
	REQUEST("no_sampling_facility",
		"z16 cpum_sf/type= cpum_sf/.driver= cpum_sf/format/event= "
		"cpum_sf/events/SF_CYCLES_BASIC=",
		"PAPI_TOT_CYC", .threshold = 200000, .refusal = PAPI_ENOSUPP,
		.says = "PAPI_OVERFLOW_FORCE_SW", .weights = { SIM_CYCLES }),
	TEST(the_way_round_for_overflow_works, AS_CALLER),
	TEST(an_approximate_preset_says_so, AS_CALLER),
	TEST(an_ordinary_user_learns_why_a_preset_is_missing, AS_CALLER),
	TEST(the_hardware_has_a_vendor_and_a_model, AS_CALLER),
};

TEST_MAIN(cases)
