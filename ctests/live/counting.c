// SPDX-License-Identifier: BSD-3-Clause
// Start, stop, read, reset, accumulate and write.
#include "live.h"

static void a_thousand_pages_read_a_thousand(void)
{
	assert_counts_faults(set_of("perf::PAGE-FAULTS"));
}

static void values_come_in_the_order_added(void)
{
	int set = set_of("perf::MAJOR-FAULTS", "perf::TASK-CLOCK", "perf::PAGE-FAULTS");
	long long values[4] = { -1, -1, -1, -1 };
	const long long start = PAPI_get_real_nsec();

	assert_ok(PAPI_start(set));
	touch_pages(1000);
	spin_ms(20);
	assert_ok(PAPI_stop(set, values));
	assert_faults(values[0], 0);
	// The faults take time too, and under emulation much more than the spin.
	assert_between(values[1], 18 * NS_PER_MS, (PAPI_get_real_nsec() - start) * 11 / 10);
	assert_faults(values[2], 1000);
	assert_int_equal(values[3], -1);
}

static void reading_does_not_reset(void)
{
	int set = set_of("perf::PAGE-FAULTS");
	long long value;

	assert_ok(PAPI_start(set));
	for (int round = 1; round <= 3; round++) {
		touch_pages(500);
		assert_ok(PAPI_read(set, &value));
		assert_faults(value, 500 * round);
	}
}

static void a_stopped_set_keeps_its_values_and_counts_nothing(void)
{
	int set = set_of("perf::PAGE-FAULTS");
	long long at_stop, later;

	touch_pages(300);
	count_touches(set, 1000, &at_stop);
	touch_pages(300);
	assert_ok(PAPI_read(set, &later));
	assert_faults(at_stop, 1000);
	assert_int_equal(later, at_stop);
}

// Toggling a whole group with one ioctl loses the counts of members from another PMU.
static void every_start_begins_at_zero_for_every_member(void)
{
	int set = set_of("perf::TASK-CLOCK", "perf::PAGE-FAULTS", "perf::CPU-CLOCK",
			 "perf::MINOR-FAULTS");
	long long values[4];

	for (int round = 0; round < 50; round++) {
		count_touches(set, 100, values);
		assert_true(values[0] > 0 && values[2] > 0);
		assert_faults(values[1], 100);
		assert_faults(values[3], 100);
	}
}

static void reset_zeroes_a_running_set(void)
{
	int set = set_of("perf::PAGE-FAULTS", "perf::MINOR-FAULTS");
	long long values[2];

	assert_ok(PAPI_reset(set));
	assert_ok(PAPI_start(set));
	touch_pages(700);
	assert_ok(PAPI_reset(set));
	touch_pages(200);
	assert_ok(PAPI_stop(set, values));
	assert_faults(values[0], 200);
	assert_faults(values[1], 200);
}

static void accum_adds_and_resets(void)
{
	int set = set_of("perf::PAGE-FAULTS");
	long long total = 5000, rest;

	assert_ok(PAPI_start(set));
	for (int round = 0; round < 3; round++) {
		touch_pages(100);
		assert_ok(PAPI_accum(set, &total));
	}
	touch_pages(60);
	assert_ok(PAPI_stop(set, &rest));
	assert_faults(total, 5300);
	assert_faults(rest, 60);
}

static void write_is_refused_and_the_count_goes_on(void)
{
	int set = set_of("perf::PAGE-FAULTS");
	long long values[MAX_EVENTS] = { 7 }; // PAPI_write may read one for every counter

	assert_ok(PAPI_start(set));
	touch_pages(300);
	assert_papi(PAPI_write(set, values), PAPI_ENOSUPP);
	touch_pages(100);
	assert_ok(PAPI_stop(set, values));
	assert_faults(values[0], 400);
}

static void two_sets_take_turns(void)
{
	int faults = set_of("perf::PAGE-FAULTS");
	int mixed = set_of("perf::MAJOR-FAULTS", "perf::MINOR-FAULTS");
	long long values[2];

	for (int round = 0; round < 3; round++) {
		assert_counts_faults(faults);
		count_touches(mixed, 400, values);
		assert_faults(values[0], 0);
		assert_faults(values[1], 400);
	}
}

static void calls_out_of_turn_fail_and_change_nothing(void)
{
	int set = set_of("perf::PAGE-FAULTS");
	int other = set_of("perf::MINOR-FAULTS");
	long long value;

	assert_papi(PAPI_stop(set, &value), PAPI_ENOTRUN);
	assert_ok(PAPI_start(set));
	touch_pages(500);
	assert_papi(PAPI_start(set), PAPI_EISRUN);
	assert_papi(PAPI_start(other), PAPI_EISRUN);
	assert_papi(PAPI_add_named_event(set, "perf::MINOR-FAULTS"), PAPI_EISRUN);
	assert_papi(PAPI_cleanup_eventset(set), PAPI_EISRUN);
	touch_pages(500);
	assert_ok(PAPI_stop(set, &value));
	assert_between(value, 1000, 1100); // the lookup takes some faults of its own
}

static long long faults_when_bound_to(int cpu)
{
	char name[NAME_SIZE];
	long long value = -1;

	snprintf(name, sizeof(name), "perf::PAGE-FAULTS:cpu=%d", cpu);
	count_touches(set_of(name), 1000, &value);
	return value;
}

static void an_event_that_never_ran_reads_zero(void)
{
	int elsewhere = allowed_cpu(1);

	pin_to_cpu(allowed_cpu(0));
	assert_int_equal(faults_when_bound_to(elsewhere), 0);
	assert_faults(faults_when_bound_to(allowed_cpu(0)), 1000);
}

static void hardware_counts_grow_with_the_work(void)
{
	long long brief, longer;

	require(has_core_pmu(), "this machine has no core PMU");

	int set = set_of("PAPI_TOT_CYC");

	assert_ok(PAPI_start(set));
	spin_ms(5);
	assert_ok(PAPI_read(set, &brief));
	spin_ms(100);
	assert_ok(PAPI_stop(set, &longer));
	assert_between(brief, 100000, longer / 2);
}

static const struct test_case cases[] = {
	TEST(a_thousand_pages_read_a_thousand, AS_BOTH),
	TEST(values_come_in_the_order_added, AS_BOTH),
	TEST(reading_does_not_reset, AS_BOTH),
	TEST(a_stopped_set_keeps_its_values_and_counts_nothing, AS_BOTH),
	TEST(every_start_begins_at_zero_for_every_member, AS_BOTH),
	TEST(reset_zeroes_a_running_set, AS_BOTH),
	TEST(accum_adds_and_resets, AS_BOTH),
	TEST(write_is_refused_and_the_count_goes_on, AS_BOTH),
	TEST(two_sets_take_turns, AS_BOTH),
	TEST(calls_out_of_turn_fail_and_change_nothing, AS_BOTH),
	TEST(an_event_that_never_ran_reads_zero, AS_BOTH),
	TEST(hardware_counts_grow_with_the_work, AS_BOTH),
};

LIVE_MAIN(cases)
