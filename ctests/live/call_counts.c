// SPDX-License-Identifier: BSD-3-Clause
// The cheap paths, held to a number of system calls and allocations and not to a time.
#include "interpose.h"
#include "live.h"

static void forget_calls(void)
{
	for (int kind = 0; kind < CALL_KINDS; kind++)
		calls_made[kind] = 0;
}

static void expect_one_read_each(int set)
{
	long long values[MAX_EVENTS];

	assert_ok(PAPI_start(set));
	forget_calls();
	assert_ok(PAPI_read(set, values));
	assert_int_equal(calls_made[CALL_READ], 1);
	assert_ok(PAPI_reset(set));
	assert_between(calls_made[CALL_READ] + calls_made[CALL_IOCTL], 1, 2);
	assert_int_equal(calls_made[CALL_ALLOCATE], 0);
	assert_ok(PAPI_stop(set, values));
}

static void a_read_or_reset_of_sixteen_events_is_one_call(void)
{
	int set = set_of_fault_events(16);

	expect_one_read_each(set);
	assert_ok(PAPI_set_multiplex(set));
	expect_one_read_each(set);
	assert_ok(set_inherit(set));
	expect_one_read_each(set);
}

static void a_second_set_pays_one_open_for_each_event(void)
{
	destroy_set(set_of_fault_events(16));
	forget_calls();
	destroy_set(set_of_fault_events(16));
	assert_int_equal(calls_made[CALL_OPEN_EVENT], 16);
}

static void a_repeated_query_opens_nothing(void)
{
	init_papi();
	assert_ok(PAPI_query_named_event("page-faults"));
	forget_calls();
	assert_ok(PAPI_query_named_event("page-faults"));
	assert_int_equal(calls_made[CALL_OPEN_EVENT], 0);
}

static void sets_that_take_turns_are_not_reopened(void)
{
	int sets[] = { set_of_fault_events(16), set_of_fault_events(4) };

	forget_calls();
	for (int round = 0; round < 10; round++)
		count_touches(sets[round % 2], 1, NULL);
	assert_int_equal(calls_made[CALL_OPEN_EVENT], 0);
	assert_between(calls_made[CALL_READ] + calls_made[CALL_IOCTL], 10, 4 * 10);
}

// The refresh ioctl can also hang some kernels.
static void an_overflow_needs_no_ioctl(void)
{
	assert_ok(PAPI_start(overflowing_set("page-faults", 100, log_overflow)));
	forget_calls();
	touch_pages(1000);
	assert_int_equal(overflows.calls, 10);
	assert_int_equal(calls_made[CALL_IOCTL], 0);
}

static void do_what_tools_do(int set, void *address, long long vector, void *context)
{
	long long values[2];
	int codes[2], count = 2;

	log_overflow(set, address, vector, context);
	assert_int_equal(PAPI_get_eventset_component(set), 0);
	assert_ok(PAPI_list_events(set, codes, &count));
	assert_ok(PAPI_read(set, values));
	assert_ok(PAPI_reset(set));
}

static void nothing_is_allocated_in_the_handler(void)
{
	use_software_presets();

	int set = overflowing_set("page-faults", 100, do_what_tools_do);

	assert_ok(PAPI_add_event(set, PAPI_L1_TCM));
	assert_ok(PAPI_start(set));
	forget_calls();
	touch_pages(1000);
	assert_int_equal(overflows.calls, 10);
	assert_int_equal(calls_made[CALL_ALLOCATE], 0);
}

static const struct test_case cases[] = {
	TEST(a_read_or_reset_of_sixteen_events_is_one_call, AS_BOTH),
	TEST(a_second_set_pays_one_open_for_each_event, AS_BOTH),
	TEST(a_repeated_query_opens_nothing, AS_BOTH),
	TEST(sets_that_take_turns_are_not_reopened, AS_BOTH),
	TEST(an_overflow_needs_no_ioctl, AS_BOTH),
	TEST(nothing_is_allocated_in_the_handler, AS_BOTH),
};

LIVE_MAIN(cases)
