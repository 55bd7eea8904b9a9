// SPDX-License-Identifier: BSD-3-Clause
// PAPI_overflow: how often the handler is called, and for which event.
#include "live.h"

static void arm(int set, const char *name, int threshold)
{
	assert_ok(PAPI_overflow(set, code_of(name), threshold, 0, log_overflow));
}

static int calls_for_touching(int set, size_t pages)
{
	int before = overflows.calls;

	count_touches(set, pages, NULL);
	return overflows.calls - before;
}

static void one_call_for_each_period(void)
{
	long long value;

	count_touches(overflowing_set("perf::PAGE-FAULTS", 100, log_overflow), 10000, &value);
	assert_int_equal(overflows.calls, 100);
	assert_int_equal(overflows.vector, 1);
	assert_faults(value, 10000);
}

static void a_member_overflows_as_well_as_a_leader(void)
{
	int set = set_of("perf::TASK-CLOCK", "perf::PAGE-FAULTS");
	long long values[2];

	arm(set, "perf::PAGE-FAULTS", 100);
	count_touches(set, 10000, values);
	assert_int_equal(overflows.calls, 100);
	assert_int_equal(overflows.vector, 2);
	assert_faults(values[1], 10000);
}

static void two_events_keep_their_own_thresholds(void)
{
	int set = set_of("perf::PAGE-FAULTS", "perf::MINOR-FAULTS");
	long long values[2];

	arm(set, "perf::PAGE-FAULTS", 100);
	arm(set, "perf::MINOR-FAULTS", 250);
	count_touches(set, 10000, values);
	assert_int_equal(overflows.calls_for[0], 100);
	assert_int_equal(overflows.calls_for[1], 40);
	assert_faults(values[0], 10000);
	assert_faults(values[1], 10000);
}

static void the_41st_event_is_reported_as_the_41st(void)
{
	int set = set_of_fault_events(40);

	assert_ok(PAPI_add_named_event(set, "perf::MINOR-FAULTS"));
	arm(set, "perf::MINOR-FAULTS", 100);
	assert_int_equal(calls_for_touching(set, 1000), 10);
	assert_int_equal(overflows.calls_for[40], 10);
	assert_int_equal(overflows.vector, 1LL << 40);
}

static void an_event_past_the_vector_is_refused(void)
{
	int set = set_of_fault_events(64);

	assert_ok(PAPI_add_named_event(set, "perf::MINOR-FAULTS"));
	assert_true(PAPI_overflow(set, code_of("perf::MINOR-FAULTS"), 100, 0, log_overflow) < 0);
	assert_counts_faults(set);
}

static void each_start_begins_a_whole_period(void)
{
	int set = overflowing_set("perf::PAGE-FAULTS", 1000, log_overflow);

	for (int round = 0; round < 5; round++)
		assert_int_equal(calls_for_touching(set, 700), 0);
	assert_int_equal(calls_for_touching(set, 1100), 1);
}

static void reset_does_not_restart_the_period(void)
{
	int set = overflowing_set("perf::PAGE-FAULTS", 1000, log_overflow);

	assert_ok(PAPI_start(set));
	for (int round = 0; round < 50; round++) {
		touch_pages(100);
		assert_ok(PAPI_reset(set));
	}
	assert_ok(PAPI_stop(set, NULL));
	assert_int_equal(overflows.calls, 5);
}

static void a_set_can_be_disarmed_and_armed_again(void)
{
	int set = overflowing_set("perf::PAGE-FAULTS", 100, log_overflow);

	assert_int_equal(calls_for_touching(set, 1000), 10);
	arm(set, "perf::PAGE-FAULTS", 500);
	assert_int_equal(calls_for_touching(set, 1000), 2);
	assert_ok(PAPI_overflow(set, code_of("perf::PAGE-FAULTS"), 0, 0, NULL));
	assert_int_equal(calls_for_touching(set, 1000), 0);
	assert_counts_faults(set);
	arm(set, "perf::PAGE-FAULTS", 250);
	assert_int_equal(calls_for_touching(set, 1000), 4);
	destroy_set(set);
	assert_int_equal(count_perf_descriptors() + count_perf_mappings(), 0);
}

static void overflow_survives_changes_to_the_set(void)
{
	int set = overflowing_set("perf::PAGE-FAULTS", 100, log_overflow);

	assert_ok(PAPI_add_named_event(set, "perf::TASK-CLOCK"));
	assert_int_equal(calls_for_touching(set, 1000), 10);
	assert_ok(set_domain(set, PAPI_DOM_ALL));
	assert_int_equal(calls_for_touching(set, 1000), 10);
	assert_counts_faults(set_of("perf::MINOR-FAULTS"));
	assert_int_equal(calls_for_touching(set, 1000), 10);
	assert_ok(PAPI_remove_named_event(set, "perf::TASK-CLOCK"));
	assert_int_equal(calls_for_touching(set, 1000), 10);
	assert_int_equal(overflows.calls_for[0], 40);
}

static void overflow_follows_its_event_when_an_earlier_one_goes(void)
{
	int set = set_of("perf::MAJOR-FAULTS", "perf::PAGE-FAULTS", "perf::TASK-CLOCK");

	arm(set, "perf::PAGE-FAULTS", 100);
	assert_ok(PAPI_remove_named_event(set, "perf::MAJOR-FAULTS"));
	assert_int_equal(calls_for_touching(set, 1000), 10);
	assert_int_equal(overflows.calls_for[0], 10);
}

static void a_multiplexed_set_overflows(void)
{
	int set = set_of("perf::TASK-CLOCK", "perf::PAGE-FAULTS");

	assert_ok(PAPI_set_multiplex(set));
	arm(set, "perf::PAGE-FAULTS", 100);
	assert_int_equal(calls_for_touching(set, 1000), 10);
}

// A tick that lands in the kernel is dropped, and a late one covers several periods.
static void expect_clock_overflows(int flags, int period_ms)
{
	int set = set_of("perf::TASK-CLOCK");
	int period = (int)(period_ms * NS_PER_MS);
	long long value;

	assert_ok(PAPI_overflow(set, code_of("perf::TASK-CLOCK"), period, flags, log_overflow));
	assert_ok(PAPI_start(set));
	spin_ms(200);
	assert_ok(PAPI_stop(set, &value));
	assert_spun(value, 200);
	assert_between(overflows.calls, 200 / period_ms / 4, value / period + 1);
	destroy_set(set);
}

static void a_clock_overflows(void)
{
	expect_clock_overflows(0, 2);
}

static void papis_own_timer_overflows(void)
{
	expect_clock_overflows(PAPI_OVERFLOW_FORCE_SW, 20);
}

static void overflow_with_inherit_is_refused(void)
{
	int set = set_of("perf::PAGE-FAULTS");

	assert_ok(set_inherit(set));
	assert_refused(PAPI_overflow(set, code_of("perf::PAGE-FAULTS"), 100, 0, log_overflow),
		       PAPI_ENOSUPP, "inherit");
	assert_counts_faults(set);
	assert_int_equal(overflows.calls, 0);
	destroy_set(set);
}

static void inherit_with_overflow_is_refused(void)
{
	int set = overflowing_set("perf::PAGE-FAULTS", 100, log_overflow);

	assert_refused(set_inherit(set), PAPI_ENOSUPP, "inherit");
	assert_int_equal(calls_for_touching(set, 1000), 10);
}

static void a_refused_overflow_leaves_no_trace(void)
{
	require(has_tsc_event(), "this machine has no msr PMU");
	require_kernel_access();

	int set = set_of("msr/tsc/", "page-faults");

	assert_papi(PAPI_overflow(set, code_of("msr/tsc/"), 100000, 0, log_overflow), PAPI_ENOSUPP);
	arm(set, "page-faults", 100);
	assert_ok(PAPI_add_named_event(set, "minor-faults"));
	assert_int_equal(calls_for_touching(set, 1000), 10);
	destroy_set(set);
}

static void a_period_in_the_name_raises_no_signal(void)
{
	assert_counts_faults(set_of("perf::PAGE-FAULTS:period=100"));
}

static const struct test_case cases[] = {
	TEST(one_call_for_each_period, AS_BOTH),
	TEST(a_member_overflows_as_well_as_a_leader, AS_BOTH),
	TEST(two_events_keep_their_own_thresholds, AS_BOTH),
	TEST(the_41st_event_is_reported_as_the_41st, AS_BOTH),
	TEST(an_event_past_the_vector_is_refused, AS_BOTH),
	TEST(each_start_begins_a_whole_period, AS_BOTH),
	TEST(reset_does_not_restart_the_period, AS_BOTH),
	TEST(a_set_can_be_disarmed_and_armed_again, AS_BOTH),
	TEST(overflow_survives_changes_to_the_set, AS_BOTH),
	TEST(overflow_follows_its_event_when_an_earlier_one_goes, AS_BOTH),
	TEST(a_multiplexed_set_overflows, AS_BOTH),
	TEST(a_clock_overflows, AS_BOTH),
	TEST(papis_own_timer_overflows, AS_BOTH),
	TEST(overflow_with_inherit_is_refused, AS_BOTH),
	TEST(inherit_with_overflow_is_refused, AS_BOTH),
	TEST(a_refused_overflow_leaves_no_trace, AS_ROOT),
	TEST(a_period_in_the_name_raises_no_signal, AS_BOTH),
};

LIVE_MAIN(cases)
