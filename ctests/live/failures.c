// SPDX-License-Identifier: BSD-3-Clause
// Whichever allocation or system call fails, the set stays usable and a second try works.
#include "interpose.h"
#include "live.h"

static int set;
static int minor_faults;
static const char *new_name;

// Runs `step` once for each call of each kind that it makes, failing that call.
static void fail_each_call_of(void (*prepare)(void), int (*step)(void), void (*check)(void))
{
	int failures = 0;

	open_raw_page_faults(); // spares the kernel rewriting its own code in every round
	use_software_presets();
	for (enum call_kind kind = 0; kind < CALL_KINDS; kind++) {
		bool reached = true;

		for (int nth = 1; reached; nth++) {
			printf("call %d of kind %d\n", nth, kind);
			set = set_of("perf::PAGE-FAULTS");
			if (prepare)
				prepare();
			fail_nth_call(kind, nth);

			int code = step();

			reached = stop_failing();
			if (code != PAPI_OK) {
				assert_true(reached);
				failures++;
				assert_counts_faults(set);
				assert_ok(step());
			}
			check();
			PAPI_shutdown();
			assert_int_equal(count_perf_descriptors(), 1);
			assert_int_equal(count_perf_mappings(), 0);
		}
	}
	assert_true(failures > 0);
}

static void expect_two_counters(void)
{
	assert_int_equal(PAPI_num_events(set), 2);
	assert_counts_faults(set);
}

static void resolve_minor_faults(void)
{
	minor_faults = code_of("minor-faults");
}

static int add_by_code(void)
{
	return PAPI_add_event(set, minor_faults);
}

static void adding_a_code_survives_any_failure(void)
{
	fail_each_call_of(resolve_minor_faults, add_by_code, expect_two_counters);
}

// A name seen in an earlier round would be remembered, and never parsed or probed again.
static void invent_a_name(void)
{
	static char name[NAME_SIZE];
	static int nth;

	new_name = nth_fault_event(nth++, name);
}

static int add_by_name(void)
{
	return PAPI_add_named_event(set, new_name);
}

static void adding_a_new_name_survives_any_failure(void)
{
	fail_each_call_of(invent_a_name, add_by_name, expect_two_counters);
}

static int add_a_sum(void)
{
	return PAPI_add_event(set, PAPI_L1_TCM);
}

static void expect_a_counter_and_a_sum(void)
{
	long long values[2];

	count_touches(set, 1000, values);
	assert_faults(values[0], 1000);
	assert_faults(values[1] / 2, 1000);
}

static void adding_a_formula_survives_any_failure(void)
{
	fail_each_call_of(NULL, add_a_sum, expect_a_counter_and_a_sum);
}

static void add_minor_faults(void)
{
	resolve_minor_faults();
	assert_ok(add_by_code());
}

static int arm(void)
{
	return PAPI_overflow(set, minor_faults, 100, 0, log_overflow);
}

static void expect_overflows(void)
{
	overflows.calls = 0;
	expect_two_counters();
	assert_int_equal(overflows.calls, 10);
}

static void arming_survives_any_failure(void)
{
	fail_each_call_of(add_minor_faults, arm, expect_overflows);
}

static int inherit(void)
{
	return set_inherit(set);
}

static void reopening_survives_any_failure(void)
{
	fail_each_call_of(add_minor_faults, inherit, expect_two_counters);
}

// After another set has run, a start also hands the component its events again.
static void arm_and_run_another_set(void)
{
	add_minor_faults();
	assert_ok(arm());
	count_touches(set, 150, NULL);
	count_touches(set_of("perf::PAGE-FAULTS"), 1, NULL);
}

static int start(void)
{
	return PAPI_start(set);
}

static void expect_running_and_overflowing(void)
{
	long long values[2];

	overflows.calls = 0;
	touch_pages(1050);
	assert_ok(PAPI_stop(set, values));
	assert_faults(values[0], 1050);
	assert_faults(values[1], 1050);
	assert_int_equal(overflows.calls, 10);
}

static void starting_survives_any_failure(void)
{
	fail_each_call_of(arm_and_run_another_set, start, expect_running_and_overflowing);
}

static void a_first_add_survives_any_failed_allocation(void)
{
	bool reached = true;

	open_raw_page_faults();
	init_papi();
	resolve_minor_faults();
	for (int nth = 1; reached; nth++) {
		set = PAPI_NULL;
		assert_ok(PAPI_create_eventset(&set));
		fail_nth_call(CALL_ALLOCATE, nth);

		const int code = add_by_code();

		reached = stop_failing();
		if (code != PAPI_OK)
			assert_ok(add_by_code());
		assert_counts_faults(set);
		destroy_set(set);
	}
}

static const struct test_case cases[] = {
	TEST(a_first_add_survives_any_failed_allocation, AS_CALLER),
	TEST(adding_a_code_survives_any_failure, AS_BOTH),
	TEST(adding_a_new_name_survives_any_failure, AS_BOTH),
	TEST(adding_a_formula_survives_any_failure, AS_BOTH),
	TEST(arming_survives_any_failure, AS_BOTH),
	TEST(reopening_survives_any_failure, AS_BOTH),
	TEST(starting_survives_any_failure, AS_BOTH),
};

LIVE_MAIN(cases)
