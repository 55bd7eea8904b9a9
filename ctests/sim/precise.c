// SPDX-License-Identifier: BSD-3-Clause
// Precision: the best that opens for :P, exactly the level for :p to :ppp, and hidden leaders.
#include "support/request.h"

#define CYCLES_OVERFLOW TEN_OVERFLOWS(SIM_CYCLES)
#define LOADS_OVERFLOW TEN_OVERFLOWS(SIM_RAW(0x1cd))

static void precision_is_chosen_for_each_event(void)
{
	on_machine("sapphire-rapids");
	assert_weights(set_of("cpu/mem-loads/P", "cycles:P"), SIM_RAW(0x1cd), SIM_CYCLES);
	assert_log(held("config=0x1cd precise_ip=2") == 1);
	assert_log(held("precise_ip=3") == 1);
}

static void a_leader_is_shared_and_unseen(void)
{
	int set, codes[MAX_EVENTS], count = MAX_EVENTS;

	on_machine("sapphire-rapids");
	set = set_of("cycles", "cpu/topdown-retiring/", "cpu/topdown-be-bound/");
	assert_weights(set, SIM_CYCLES, SIM_RAW(0x8000), SIM_RAW(0x8300));
	assert_log(held("config=0x400 group=-1") == 1);
	assert_ok(PAPI_list_events(set, codes, &count));
	assert_int_equal(count, 3);

	assert_ok(PAPI_remove_named_event(set, "cpu/topdown-retiring/"));
	assert_weights(set, SIM_CYCLES, SIM_RAW(0x8300));
	assert_ok(PAPI_remove_named_event(set, "cpu/topdown-be-bound/"));
	assert_weights(set, SIM_CYCLES);
	assert_log(held("config=0x400") == 0);
}

static void overflow_can_be_turned_off_again(void)
{
	int set;

	on_machine("skylake");
	set = check_request(&(const struct request){ .events = "cycles:pp", CYCLES_OVERFLOW });
	assert_ok(PAPI_overflow(set, code_of("cycles:pp"), 0, 0, NULL));
	assert_weights(set, SIM_CYCLES);
	assert_log(held("precise_ip=2") == 1);
}

static const struct test_case cases[] = {
	REQUEST("best_is_3_on_skylake", "skylake", "cycles:P", CYCLES_OVERFLOW,
		.holds = "precise_ip=3 period=200000"),
	REQUEST("best_steps_down_on_eopnotsupp", "skylake cpu/caps/max_precise=1", "cycles:P",
		CYCLES_OVERFLOW, .holds = "pmu=cpu precise_ip=1", .remark = "precise-step-down"),
	REQUEST("best_steps_down_on_einval", "sapphire-rapids", "cpu/mem-loads/P", LOADS_OVERFLOW,
		.holds = "config=0x1cd precise_ip=2"),
	REQUEST("best_steps_down_on_enoent", "zen3 user=root", "branches:ukP",
		TEN_OVERFLOWS(SIM_ALL *SIM_BRANCHES), .holds = "pmu=cpu precise_ip=0"),
	REQUEST("best_is_0_without_pebs", "intel-guest", "cycles:P", CYCLES_OVERFLOW,
		.holds = "pmu=cpu precise_ip=0"),
	REQUEST("best_is_chosen_again_for_the_period", "sapphire-rapids", "cpu/event=1/P",
		.weights = { SIM_RAW(1) }, .threshold = 5 * SIM_RAW(1), .calls = PAGES / 5,
		.holds = "precise_ip=2 period=100"),
	REQUEST("best_without_a_pmu_is_no_event", "vm", "cycles:P", .refusal = PAPI_ENOEVNT,
		.says = "PMU"),
	REQUEST("best_keeps_inherit", "intel-guest", "instructions cycles:P", .inherit = true,
		.weights = { SIM_INSTRUCTIONS, SIM_CYCLES }, .lacks = "pmu=cpu inherit=0"),
	REQUEST("best_on_both_core_types", "alder-lake cpu_atom/caps/max_precise=2", "cycles:P",
		.weights = { SIM_CYCLES }, .holds = "pmu=cpu_atom precise_ip=2"),
	REQUEST("level_1_is_not_raised", "skylake", "cycles:p", CYCLES_OVERFLOW,
		.holds = "precise_ip=1"),
	REQUEST("level_2_is_had", "skylake", "cycles:pp", CYCLES_OVERFLOW, .holds = "precise_ip=2"),
	REQUEST("level_2_is_refused", "intel-guest", "instructions cycles:pp",
		.refusal = PAPI_ENOSUPP, .says = ":P", .weights = { SIM_INSTRUCTIONS }),
	REQUEST("level_3_is_refused", "sapphire-rapids", "cpu/mem-loads/ppp",
		.refusal = PAPI_ENOSUPP),
	REQUEST("level_3_is_refused_for_a_short_period", "sapphire-rapids", "cycles:ppp",
		.threshold = 100, .refusal = PAPI_ENOSUPP, .weights = { SIM_CYCLES }),
	REQUEST("libpfm4s_level_is_pinned", "skylake cpu/caps/max_precise=1",
		"MEM_INST_RETIRED:ALL_LOADS:precise=2", .x86_names = true, .refusal = PAPI_ENOSUPP),
	REQUEST("a_precise_event_counts_with_no_period", "skylake", "cycles:pp instructions",
		.weights = { SIM_CYCLES, SIM_INSTRUCTIONS }, .holds = "precise_ip=2"),
	REQUEST("pebs_overflows_are_not_batched", "skylake pebs_batches=1", "cycles:pp",
		CYCLES_OVERFLOW, .holds = "precise_ip=2 watermark=0 wakeup=1"),
	REQUEST("the_users_ldlat_replaces_the_aliass", "skylake", "cpu/mem-loads,ldlat=30/pp",
		LOADS_OVERFLOW, .holds = "config=0x1cd config1=0x1e"),
	REQUEST("the_domain_wins_over_ibs", "zen3", "cycles:uP", CYCLES_OVERFLOW,
		.holds = "pmu=cpu precise_ip=0 exclude_kernel=1"),
	REQUEST("the_default_domain_is_not_widened_for_ibs", "zen3 user=root", "cycles:P",
		CYCLES_OVERFLOW, .holds = "pmu=cpu precise_ip=0"),
	REQUEST("ibs_without_swfilt_is_explained", "zen3", "cycles:upp", .refusal = PAPI_ENOSUPP,
		.says = "IBS"),
	REQUEST("ibs_is_had_in_every_domain", "zen3 user=root", "cycles:ukP",
		TEN_OVERFLOWS(SIM_ALL *SIM_CYCLES),
		.holds = "pmu=ibs_op precise_ip=2 exclude_hv=0 exclude_guest=0"),
	REQUEST("ibs_filters_with_swfilt", "zen5", "cycles:uP", CYCLES_OVERFLOW,
		.holds = "pmu=ibs_op config2=0x1 exclude_kernel=1", .remark = "ibs-swfilt"),
	REQUEST("swfilt_is_undone_where_it_did_not_help", "zen5", "branches:uP",
		TEN_OVERFLOWS(SIM_BRANCHES), .holds = "pmu=cpu config2=0 precise_ip=0"),
	REQUEST("ibs_counts_beside_the_core_pmu", "zen5", "instructions cycles:upp",
		.weights = { SIM_INSTRUCTIONS, SIM_CYCLES }, .holds = "pmu=ibs_op"),
	REQUEST("a_plain_counter_gives_the_value_beside_ibs", "zen5", "cycles:upp", CYCLES_OVERFLOW,
		.holds = "pmu=cpu precise_ip=0 period=0 exclude_kernel=1",
		.remark = "counted-apart"),
	REQUEST("ibs_has_no_level_3", "zen5", "cycles:uppp", .refusal = PAPI_ENOSUPP),
	REQUEST("ibs_has_no_branches", "zen5", "branches:upp", .refusal = PAPI_ENOSUPP),
	REQUEST("a_period_that_ibs_rounds_is_recorded", "zen5", "cycles:upp", .threshold = 200001,
		.calls = 10, .weights = { SIM_CYCLES }, .holds = "period=200000",
		.remark = "ibs-period"),
	REQUEST("per_cpu_ibs_is_passed_over", "zen3-cpu-ibs user=root", "cycles:ukP",
		TEN_OVERFLOWS(SIM_ALL *SIM_CYCLES), .holds = "pmu=cpu precise_ip=0"),
	REQUEST("per_cpu_ibs_is_not_called_unknown", "zen3-cpu-ibs paranoid=1", "ibs_op//",
		.refusal = PAPI_EPERM, .says = "perf_event_paranoid=0"),
	REQUEST("but_a_bad_code_for_it_is", "zen3-cpu-ibs paranoid=1", "ibs_op/config=0x100000/",
		.refusal = PAPI_ENOEVNT),
	REQUEST("slots_is_not_added_twice", "sapphire-rapids", "cpu/topdown-retiring/ cpu/slots/",
		.weights = { SIM_RAW(0x8000), SIM_RAW(0x8000) + SIM_RAW(0x8100) + SIM_RAW(0x8200) +
						      SIM_RAW(0x8300) }),
	REQUEST("slots_leads_each_multiplexed_metric", "sapphire-rapids",
		"cpu/topdown-retiring/ cpu/topdown-bad-spec/", .multiplex = true, .estimated = true,
		.weights = { SIM_RAW(0x8000), SIM_RAW(0x8100) }),
	REQUEST("slots_leads_on_p_cores", "alder-lake", "cpu_core/topdown-retiring/ cycles",
		.weights = { SIM_RAW(0x8000) * 60 / 100, SIM_CYCLES }, .remark = "topdown-slots"),
	TEST(precision_is_chosen_for_each_event, AS_CALLER),
	TEST(a_leader_is_shared_and_unseen, AS_CALLER),
	TEST(overflow_can_be_turned_off_again, AS_CALLER),
};

TEST_MAIN(cases)
