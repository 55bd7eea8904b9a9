// SPDX-License-Identifier: BSD-3-Clause
/*
 * The rdpmc path on Linux's x86 drivers. An emulated counter gains 1000 each time that it is read,
 * by the program or by the kernel, which reads it at each context switch too.
 */
#include <stdlib.h>

#include "guest.h"

enum {
	STEP = 1000,
	READS = 200,
	MOST_SWITCHES = 50
};

static void expect_reads(int set, int calls_a_read)
{
	long long values[2];
	int events = PAPI_num_events(set);

	assert_ok(PAPI_start(set));
	system_calls();
	for (int i = 0; i < READS; i++)
		assert_ok(PAPI_read(set, values));
	assert_int_equal(system_calls(), READS * calls_a_read);
	for (int i = 0; i < events; i++) {
		assert_int_equal(values[i] % STEP, 0);
		assert_between(values[i] / STEP, READS, READS + MOST_SWITCHES);
	}

	long long running = values[0];

	assert_ok(PAPI_stop(set, values));
	assert_between(values[0] - running, STEP, STEP * MOST_SWITCHES);
}

// On Intel the first is a fixed counter and the second a general one.
static void reads_make_no_system_call(void)
{
	expect_reads(set_of("PAPI_TOT_INS", "branch-misses"), 0);
}

static void the_kernel_gives_the_same_values(void)
{
	setenv("EVFIT_RDPMC", "0", 1);
	expect_reads(set_of("PAPI_TOT_INS", "branch-misses"), 1);
}

static void read_then_reset_makes_no_system_call(void)
{
	int set = set_of("PAPI_TOT_INS");
	long long value, sum = 0;

	assert_ok(PAPI_start(set));
	system_calls();
	for (int i = 0; i < READS; i++) {
		assert_ok(PAPI_read(set, &value));
		assert_ok(PAPI_reset(set));
		assert_true(value >= STEP);
		sum += value;
	}
	assert_int_equal(system_calls(), 0);
	assert_between(sum / STEP, READS, READS + MOST_SWITCHES);
}

static void a_full_group_refuses_one_more(void)
{
	static const char *const names[] = { "rc5",  "r0c5",  "r00c5",	      "rc4",
					     "r0c4", "r00c4", "branch-misses" };
	int set = empty_set();
	int counters = PAPI_get_hardware_info()->vendor == PAPI_VENDOR_AMD ? 6 : 4;
	long long values[ARRAY_SIZE(names)];

	for (int i = 0; i < counters; i++)
		assert_ok(PAPI_add_named_event(set, names[i]));
	assert_papi(PAPI_add_named_event(set, names[counters]), PAPI_ECNFLCT);
	count_touches(set, 1, values);
	for (int i = 0; i < counters; i++)
		assert_true(values[i] >= STEP);
}

static const struct test_case cases[] = {
	TEST(reads_make_no_system_call, AS_BOTH, .prepare = watch_system_calls),
	TEST(the_kernel_gives_the_same_values, AS_USER, .prepare = watch_system_calls),
	TEST(read_then_reset_makes_no_system_call, AS_USER, .prepare = watch_system_calls),
	TEST(a_full_group_refuses_one_more, AS_USER),
};

TEST_MAIN(cases)
