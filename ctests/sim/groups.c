// SPDX-License-Identifier: BSD-3-Clause
// Events that do not fit together, that take turns, or that never run.
#include <signal.h>
#include <unistd.h>

#include "support/request.h"

#define FOUR_WEIGHTS SIM_RAW(1), SIM_RAW(2), SIM_RAW(3), SIM_RAW(4)
#define FIVE_WEIGHTS FOUR_WEIGHTS, SIM_RAW(5)

/* Within the page faults that PAPI's own first calls may take. */
#define assert_touches(value, weight, pages)            \
	assert_between(value, (weight) * ((pages)-1LL), \
		       (weight) * ((pages) + (long long)STRAY_FAULTS))

static int multiplexed(const char *machine, const char *event, long long weight)
{
	on_machine(machine);
	return check_request(&(const struct request){
		.events = event, .multiplex = true, .estimated = true, .weights = { weight } });
}

static long long touch_and_read(int set)
{
	long long value;

	touch_pages(PAGES);
	assert_ok(PAPI_read(set, &value));
	return value;
}

/* The reset ioctl leaves the times alone, so the earlier share must not scale the later count. */
static void each_interval_has_its_own_scale(void)
{
	const int set = multiplexed("skylake running=10", "cycles", SIM_CYCLES);

	assert_ok(PAPI_start(set));
	assert_touches(touch_and_read(set), SIM_CYCLES, PAGES);
	sim_change("running", 100);
	assert_ok(PAPI_reset(set));
	assert_touches(touch_and_read(set), SIM_CYCLES, PAGES);
}

/* Scaling the totals would: a busy spell with a small share, then an idle one with all the time. */
static void a_total_never_decreases(void)
{
	const int set = multiplexed("skylake running=10", "cycles", SIM_CYCLES);
	long long before, after;

	assert_ok(PAPI_start(set));
	before = touch_and_read(set);
	sim_change("running", 100);
	spin_ms(20);
	assert_ok(PAPI_read(set, &after));
	assert_between(after, before, before + SIM_CYCLES * (long long)STRAY_FAULTS);
}

static void an_estimate_is_labelled(void)
{
	const int set = multiplexed("skylake running=25", "cycles", SIM_CYCLES);
	const struct evfit_coverage coverage = decision_on(set, "cycles")->coverage;

	assert_true(coverage.estimated);
	assert_near(4 * coverage.time_running, (int64_t)coverage.time_enabled, 8);
}

static void a_refused_event_fits_once_there_is_room(void)
{
	int set;

	on_machine("watchdog");
	set = set_of("r1", "r2", "r3", "r4", "r5");
	assert_papi(PAPI_add_named_event(set, "r6"), PAPI_ECNFLCT);
	assert_ok(PAPI_remove_named_event(set, "r1"));
	assert_ok(PAPI_add_named_event(set, "r6"));
	assert_weights(set, SIM_RAW(2), SIM_RAW(3), SIM_RAW(4), SIM_RAW(5), SIM_RAW(6));
}

/* Caliper takes a positive result for the number of events that fitted. */
static void add_events_says_how_many_fitted(void)
{
	static const char *const names[] = { "r1", "r2", "r3", "r4", "r5" };
	int codes[ARRAY_SIZE(names)], set;

	on_machine("skylake");
	set = empty_set();
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		codes[i] = code_of(names[i]);
	assert_int_equal(PAPI_add_events(set, codes, (int)ARRAY_SIZE(codes)), 4);
	assert_weights(set, FOUR_WEIGHTS);
}

/* The trial run must not take another set's turn for a lack of counters. */
static void a_set_is_built_while_another_runs(void)
{
	long long values[MAX_EVENTS];
	int first, second;

	on_machine("skylake");
	first = set_of("r1", "r2", "r3", "r4");
	assert_ok(PAPI_start(first));
	second = set_of("r1", "r2", "r3", "r4");
	assert_ok(PAPI_stop(first, values));
	assert_weights(second, FOUR_WEIGHTS);
}

static void wait_to_be_ended(void)
{
	pause();
}

/* Another process's group cannot be given a trial run. */
static void the_watchdog_holds_the_sixth_of_an_attached_set(void)
{
	static const char *const names[] = { "r1", "r2", "r3", "r4", "r5" };
	pid_t child;
	int set;

	on_machine("watchdog");
	set = empty_set();
	child = start_child(wait_to_be_ended);
	assert_ok(PAPI_attach(set, (unsigned long)child));
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		assert_ok(PAPI_add_named_event(set, names[i]));
	assert_papi(PAPI_add_named_event(set, "r6"), PAPI_ECNFLCT);
	kill(child, SIGKILL);
}

static void powers_watchdog_takes_no_counter(void)
{
	static const char *const names[] = { "cycles", "instructions", "r11", "r12", "r13", "r14" };
	pid_t child;
	int set;

	on_machine("power9 nmi_watchdog=1");
	set = empty_set();
	child = start_child(wait_to_be_ended);
	assert_ok(PAPI_attach(set, (unsigned long)child));
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		assert_ok(PAPI_add_named_event(set, names[i]));
	kill(child, SIGKILL);
}

static void ignore_overflow(int set, void *address, long long vector, void *context)
{
	(void)set, (void)address, (void)vector, (void)context;
}

/* From Linux 6.16, throttling stops the whole group. */
static void a_sampled_event_has_a_group_of_its_own(void)
{
	int set;

	on_machine("skylake");
	set = set_of("cycles", "instructions", "branches");
	assert_ok(PAPI_overflow(set, code_of("instructions"), 100000000, 0, ignore_overflow));
	assert_log(held("pmu=cpu group=-1") == 2 && held("group=-1 period=100000000") == 1);
	assert_weights(set, SIM_CYCLES, SIM_INSTRUCTIONS, SIM_BRANCHES);
}

/* From Linux 6.16, only the leader is told of throttling. */
static void a_helper_writes_to_the_sampled_events_ring(void)
{
	int set;

	on_machine("sapphire-rapids");
	set = set_of("cpu/mem-loads,ldlat=30/pp");
	assert_ok(PAPI_overflow(set, code_of("cpu/mem-loads,ldlat=30/pp"), 100000000, 0,
				ignore_overflow));
	assert_log(held("config=0x8203 group=-1") == 1 && logged("request=SET_OUTPUT") == 1);
}

static void a_users_group_takes_its_turns_together(void)
{
	static const char *const names[] = { "r1", "r2", "r3", "r4", "r5" };
	const struct evfit_options options = { .size = sizeof(options), .flags = EVFIT_MULTIPLEX };
	struct evfit_set *set;
	int slots[ARRAY_SIZE(names)];

	on_machine("skylake");
	assert_int_equal(evfit_set_new(&options, &set), EVFIT_OK);
	assert_int_equal(evfit_set_add(set, "r1"), 0);
	assert_int_equal(evfit_set_add_group(set, names, 5, slots), EVFIT_ECONFLICT);
	assert_log(held("pmu=cpu") == 1);
	assert_int_equal(evfit_set_add_group(set, names, 4, slots), EVFIT_OK);
	assert_true(slots[0] == 1 && slots[3] == 4);
	assert_int_equal(evfit_set_configure(set, &options), EVFIT_OK);
	assert_log(held("pmu=cpu") == 5 && held("pmu=cpu group=-1") == 2);
	evfit_set_free(set);
}

static const struct test_case cases[] = {
	REQUEST("too_many_events", "skylake", "r1 r2 r3 r4 r5", .refusal = PAPI_ECNFLCT,
		.says = "ultiplex", .weights = { FOUR_WEIGHTS }),
	REQUEST("fixed_counters_come_on_top", "skylake",
		"r1 r2 r3 r4 cycles instructions page-faults",
		.weights = { FOUR_WEIGHTS, SIM_CYCLES, SIM_INSTRUCTIONS, 1 }),
	REQUEST("too_many_events_on_arm", "arm-spe", "r41 r42 r43 r44 r45 r46 r47",
		.refusal = PAPI_ECNFLCT,
		.weights = { SIM_RAW(0x41), SIM_RAW(0x42), SIM_RAW(0x43), SIM_RAW(0x44),
			     SIM_RAW(0x45), SIM_RAW(0x46) }),
	REQUEST("a_busy_pmu_is_not_blamed_on_the_set", "skylake running=0", "page-faults cycles",
		.refusal = PAPI_ECNFLCT, .says = "busy with another user", .weights = { 1 }),
	REQUEST("power9s_l2_events_get_a_helper", "power9", "instructions r16080 r26880",
		.weights = { SIM_INSTRUCTIONS, SIM_RAW(0x6080), SIM_RAW(0x6880) },
		.holds = "config=0x46080", .lacks = "config=0x46880"),
	REQUEST("the_helper_may_be_asked_for_too", "power9", "r16080 r46080",
		.weights = { SIM_RAW(0x6080), SIM_RAW(0x6080) }, .remark = "pmc4-helper"),
	REQUEST("the_users_event_may_be_the_helper", "power9", "r46880 r16080",
		.weights = { SIM_RAW(0x6880), SIM_RAW(0x6080) }, .lacks = "config=0x46080"),
	REQUEST("power10_needs_no_helper", "power10", "r16080", .weights = { SIM_RAW(0x6080) },
		.lacks = "config=0x46080"),
	REQUEST("six_fit_without_the_watchdog", "zen3", "r1 r2 r3 r4 r5 r6",
		.weights = { FIVE_WEIGHTS, SIM_RAW(6) }),
	REQUEST("the_watchdog_holds_the_sixth", "watchdog", "r1 r2 r3 r4 r5 r6",
		.refusal = PAPI_ECNFLCT, .says = "watchdog", .weights = { FIVE_WEIGHTS }),
	REQUEST("the_watchdog_holds_intels_cycle_counter", "skylake nmi_watchdog=1",
		"r1 r2 r3 r4 cycles", .refusal = PAPI_ECNFLCT, .says = "watchdog",
		.weights = { FOUR_WEIGHTS }),
	REQUEST("the_watchdog_holds_the_sixth_of_an_inherited_set", "watchdog", "r1 r2 r3 r4 r5 r6",
		.inherit = true, .refusal = PAPI_ECNFLCT, .weights = { FIVE_WEIGHTS }),
	REQUEST("a_precise_event_that_does_not_fit_is_a_conflict", "skylake",
		"r1 r2 r3 r4 branches:pp", .refusal = PAPI_ECNFLCT, .weights = { FOUR_WEIGHTS }),
	REQUEST("a_preset_with_one_term_too_many", "skylake", "r1 r2 r3 PAPI_BR_PRC",
		.x86_names = true, .refusal = PAPI_ECNFLCT,
		.weights = { SIM_RAW(1), SIM_RAW(2), SIM_RAW(3) }),
	REQUEST("twelve_events_take_turns", "skylake",
		"r1 r2 r3 r4 r5 r6 r7 r8 r9 ra rb rc page-faults", .multiplex = true,
		.estimated = true,
		.weights = { FIVE_WEIGHTS, SIM_RAW(6), SIM_RAW(7), SIM_RAW(8), SIM_RAW(9),
			     SIM_RAW(10), SIM_RAW(11), SIM_RAW(12), 1 }),
	REQUEST("a_share_is_not_rounded_to_percent", "zen3 running=99", "r1 r2 r3 r4 r5 r6 r7",
		.multiplex = true, .estimated = true,
		.weights = { FIVE_WEIGHTS, SIM_RAW(6), SIM_RAW(7) }),
	REQUEST("hours_of_counts_do_not_overflow",
		"skylake running=50 count_scale=1000000 fault_ns=3600000000", "cycles",
		.multiplex = true, .estimated = true, .weights = { SIM_CYCLES * 1000000LL }),
	REQUEST("a_shared_pmu_is_scaled_without_multiplexing", "skylake running=50",
		CYCLES_AND_INSTRUCTIONS, .estimated = true),
	/* All branches less the conditional ones, which here are more. */
	REQUEST("a_difference_is_never_negative", "skylake", "PAPI_BR_UCN", .x86_names = true,
		.multiplex = true, .weights = { 0 }),
	REQUEST("a_pinned_event_beside_the_watchdog", "watchdog cpu/.counters=1",
		"page-faults cycles:pinned", .refusal = PAPI_ECNFLCT, .weights = { 1 }),
	TEST(the_watchdog_holds_the_sixth_of_an_attached_set, AS_CALLER),
	TEST(powers_watchdog_takes_no_counter, AS_CALLER),
	TEST(a_helper_writes_to_the_sampled_events_ring, AS_CALLER),
	TEST(a_sampled_event_has_a_group_of_its_own, AS_CALLER),
	TEST(a_users_group_takes_its_turns_together, AS_CALLER),
	TEST(each_interval_has_its_own_scale, AS_CALLER),
	TEST(a_total_never_decreases, AS_CALLER),
	TEST(an_estimate_is_labelled, AS_CALLER),
	TEST(a_refused_event_fits_once_there_is_room, AS_CALLER),
	TEST(add_events_says_how_many_fitted, AS_CALLER),
	TEST(a_set_is_built_while_another_runs, AS_CALLER),
};

TEST_MAIN(cases)
