// SPDX-License-Identifier: BSD-3-Clause
// Hardware breakpoints: exact counts, and a real shortage of counters.
#include "live.h"

// More than any processor has debug registers for.
static volatile long variables[32];

static int empty_set_for_breakpoints(void)
{
	require(has_breakpoints(), "this machine has no hardware breakpoints");
	return empty_set();
}

static void watch(int set, const char *suffix)
{
	char name[NAME_SIZE];

	snprintf(name, sizeof(name), "mem:%p%s", (const void *)variables, suffix);
	assert_ok(PAPI_add_named_event(set, name));
}

static void loads_and_stores_are_told_apart(void)
{
	int set = empty_set_for_breakpoints();
	long long values[3];

	watch(set, ":w");
	watch(set, "/8:rw");
	watch(set, ":w:u");
	assert_ok(PAPI_start(set));
	store_times(&variables[0], 100);
	store_times(&variables[4], 50);
	for (int i = 0; i < 30; i++)
		(void)variables[0];
	assert_ok(PAPI_stop(set, values));
	assert_int_equal(values[0], 100);
	assert_int_equal(values[1], 130);
	assert_int_equal(values[2], 100);
}

static void calls_of_a_function_are_counted(void)
{
	int set = empty_set_for_breakpoints();
	void (*volatile function)(volatile long *, int) = store_times;
	char name[NAME_SIZE];
	long long value;

	snprintf(name, sizeof(name), "mem:0x%jx:x", (uintmax_t)(uintptr_t)function);
	assert_ok(PAPI_add_named_event(set, name));
	assert_ok(PAPI_start(set));
	for (int i = 0; i < 77; i++)
		function(variables, 1);
	assert_ok(PAPI_stop(set, &value));
	assert_int_equal(value, 77);
}

static void a_breakpoint_overflows(void)
{
	char name[NAME_SIZE];

	empty_set_for_breakpoints();
	assert_ok(PAPI_start(overflowing_set(breakpoint_on(variables, name), 10, log_overflow)));
	store_times(variables, 205);
	assert_int_equal(overflows.calls, 20);
}

static int fill_with_breakpoints(int set)
{
	char name[NAME_SIZE];
	int code = PAPI_OK;

	for (size_t i = 0; i < ARRAY_SIZE(variables) && code == PAPI_OK; i++)
		code = PAPI_add_named_event(set, breakpoint_on(&variables[i], name));
	assert_papi(code, PAPI_ECNFLCT);
	return PAPI_num_events(set);
}

static void expect_each_counts(int set, int count)
{
	long long values[ARRAY_SIZE(variables)];

	assert_ok(PAPI_start(set));
	for (int i = 0; i < count; i++)
		store_times(&variables[i], 10 + i);
	assert_ok(PAPI_stop(set, values));
	for (int i = 0; i < count; i++)
		assert_int_equal(values[i], 10 + i);
}

static void one_too_many_is_a_conflict(void)
{
	int set = empty_set_for_breakpoints();
	int count = fill_with_breakpoints(set);
	char name[NAME_SIZE];

	assert_true(count > 0);
	expect_each_counts(set, count);
	// The refusal must not be remembered once there is room.
	assert_ok(PAPI_cleanup_eventset(set));
	assert_ok(PAPI_add_named_event(set, breakpoint_on(&variables[count], name)));
}

// Opening the new events before closing the old would need twice the registers.
static void a_set_that_uses_every_register_can_be_changed(void)
{
	int set = empty_set_for_breakpoints();
	int count = fill_with_breakpoints(set);
	char name[NAME_SIZE];

	assert_ok(set_inherit(set));
	expect_each_counts(set, count);
	assert_ok(PAPI_remove_named_event(set, breakpoint_on(&variables[count - 1], name)));
	expect_each_counts(set, count - 1);
}

static const struct test_case cases[] = {
	TEST(loads_and_stores_are_told_apart, AS_BOTH),
	TEST(calls_of_a_function_are_counted, AS_BOTH),
	TEST(a_breakpoint_overflows, AS_BOTH),
	TEST(one_too_many_is_a_conflict, AS_BOTH),
	TEST(a_set_that_uses_every_register_can_be_changed, AS_BOTH),
};

LIVE_MAIN(cases)
