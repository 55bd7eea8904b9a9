// SPDX-License-Identifier: BSD-3-Clause
// Multiplexing by the kernel, and by PAPI's own timer.
#include "live.h"

static int multiplexed(int set)
{
	assert_ok(PAPI_multiplex_init());
	assert_ok(PAPI_set_multiplex(set));
	assert_int_equal(PAPI_get_multiplex(set), 1);
	return set;
}

static int timer_multiplexed_set(void)
{
	int set = empty_set();
	PAPI_option_t option = { .multiplex = { .eventset = set,
						.flags = PAPI_MULTIPLEX_FORCE_SW } };

	assert_ok(PAPI_multiplex_init());
	assert_ok(PAPI_set_opt(PAPI_MULTIPLEX, &option));
	return set;
}

static void the_component_offers_kernel_multiplexing(void)
{
	init_papi();
	assert_true(PAPI_get_component_info(0)->kernel_multiplex);
}

static void software_events_stay_exact(void)
{
	char name[NAME_SIZE];
	int set = multiplexed(empty_set());

	for (int i = 0; i < 20; i++)
		assert_ok(PAPI_add_named_event(set, nth_fault_event(i, name)));
	assert_counts_faults(set);
}

static void a_filled_set_can_be_multiplexed_and_changed(void)
{
	int set = multiplexed(set_of("perf::MAJOR-FAULTS", "perf::PAGE-FAULTS"));

	assert_ok(PAPI_remove_named_event(set, "perf::MAJOR-FAULTS"));
	assert_ok(PAPI_add_named_event(set, "perf::MINOR-FAULTS"));
	assert_counts_faults(set);
}

static void intervals_between_resets_are_right(void)
{
	int set = multiplexed(set_of("perf::TASK-CLOCK", "perf::PAGE-FAULTS"));
	long long values[2];

	assert_ok(PAPI_start(set));
	for (int round = 0; round < 100; round++) {
		size_t pages = random_below(100);

		assert_ok(PAPI_reset(set));
		touch_pages(pages);
		assert_ok(PAPI_read(set, values));
		assert_true(values[0] > 0);
		assert_faults(values[1], pages);
	}
}

static void totals_never_decrease(void)
{
	int set = multiplexed(set_of("perf::TASK-CLOCK", "perf::PAGE-FAULTS"));
	long long before[2] = { 0 }, now[2];

	assert_ok(PAPI_start(set));
	for (int round = 0; round < 2000; round++) {
		touch_pages(1);
		assert_ok(PAPI_read(set, now));
		assert_true(now[0] >= before[0] && now[1] > before[1]);
		memcpy(before, now, sizeof(now));
	}
}

// PAPI's timer code scales by PAPI_TOT_CYC, which the CSV supplies where there is no PMU.
static void the_timer_estimates_steady_work(void)
{
	long long values[2], touched = 0;

	use_software_presets();

	int set = timer_multiplexed_set();

	assert_ok(PAPI_add_named_event(set, "perf::PAGE-FAULTS"));
	assert_ok(PAPI_add_named_event(set, "perf::MINOR-FAULTS"));
	assert_ok(PAPI_start(set));
	for (int64_t end = thread_cpu_ns() + 300 * NS_PER_MS; thread_cpu_ns() < end; touched += 50)
		touch_pages(50);
	assert_ok(PAPI_stop(set, values));
	assert_between(values[0], touched / 2, touched * 2);
	assert_between(values[1], touched / 2, touched * 2);
	destroy_set(set);
}

static void the_timer_is_refused_without_cycles(void)
{
	require_no_core_pmu();
	assert_papi(PAPI_add_named_event(timer_multiplexed_set(), "perf::PAGE-FAULTS"),
		    PAPI_ENOEVNT);
	assert_counts_faults(set_of("perf::PAGE-FAULTS"));
}

static const struct test_case cases[] = {
	TEST(the_component_offers_kernel_multiplexing, AS_BOTH),
	TEST(software_events_stay_exact, AS_BOTH),
	TEST(a_filled_set_can_be_multiplexed_and_changed, AS_BOTH),
	TEST(intervals_between_resets_are_right, AS_BOTH),
	TEST(totals_never_decrease, AS_BOTH),
	TEST(the_timer_estimates_steady_work, AS_BOTH),
	TEST(the_timer_is_refused_without_cycles, AS_BOTH),
};

LIVE_MAIN(cases)
