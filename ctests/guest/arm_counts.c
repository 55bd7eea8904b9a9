// SPDX-License-Identifier: BSD-3-Clause
// Counts on Arm's PMUv3 driver. The emulated CPU counts instructions exactly, and takes a cycle for
// each.
#include <evfit_papi.h>

#include "guest.h"

enum {
	COUNTERS = 7 // six, and one for cycles alone
};

// Twelve names for the two events that the emulated PMU has.
static const char *const events[] = {
	"PAPI_TOT_CYC", "PAPI_TOT_INS", "instructions:u", "r8",	   "r08",  "r008", "r0008",
	"cycles:u",	"r11",		"r011",		  "r0011", "r8:u",
};

static int set_of_first(size_t count, bool multiplexed)
{
	int set = empty_set();

	if (multiplexed) {
		assert_ok(PAPI_multiplex_init());
		assert_ok(PAPI_set_multiplex(set));
	}
	for (size_t i = 0; i < count; i++)
		assert_ok(PAPI_add_named_event(set, events[i]));
	return set;
}

static void a_known_loop_is_counted_within_a_thousandth(void)
{
	int set = set_of("PAPI_TOT_INS", "PAPI_TOT_CYC");
	long long values[2];

	for (int64_t length = MILLION; length <= 100 * MILLION; length *= 10) {
		count_loop(set, length, values);
		assert_between(values[0], length, length + length / 1000);
		assert_between(values[1], length, length + length / 1000);
	}
}

static void a_longer_loop_adds_exactly_its_instructions(void)
{
	int set = set_of("PAPI_TOT_INS");
	long long shorter, longer;

	count_loop(set, 2, &shorter); // binds the symbols
	count_loop(set, MILLION, &shorter);
	count_loop(set, 21 * MILLION, &longer);
	assert_int_equal(longer - shorter, 20 * MILLION);
}

static void user_and_kernel_add_up_to_the_whole(void)
{
	long long values[3];

	count_touches(set_of("instructions:u", "instructions:k", "instructions:uk"), 1000, values);
	assert_true(values[1] > 10 * values[0]);
	assert_near(values[0] + values[1], values[2], values[2] / 1000);
}

static void hardware_and_software_events_share_a_set(void)
{
	int set = set_of("page-faults", "PAPI_TOT_INS");
	long long values[2];

	assert_ok(PAPI_start(set));
	touch_pages(1000);
	run_instructions(100 * MILLION);
	assert_ok(PAPI_stop(set, values));
	assert_faults(values[0], 1000);
	assert_between(values[1], 100 * MILLION, 100 * MILLION + 100000);
}

static void an_event_too_many_is_refused_and_the_others_count(void)
{
	int set = set_of_first(COUNTERS, false);
	long long values[COUNTERS];

	assert_papi(PAPI_add_named_event(set, events[COUNTERS]), PAPI_ECNFLCT);
	assert_contains(last_refusal(), "multiplex");
	count_loop(set, 10 * MILLION, values);
	for (int i = 0; i < COUNTERS; i++)
		assert_between(values[i], 10 * MILLION, 10 * MILLION + 10000);
}

static void twelve_multiplexed_events_are_within_a_hundredth(void)
{
	const int64_t length = 200 * MILLION;
	int set = set_of_first(ARRAY_SIZE(events), true);
	long long values[ARRAY_SIZE(events)];

	count_loop(set, length, values);
	for (size_t i = 0; i < ARRAY_SIZE(events); i++)
		assert_near(values[i], length, length / 100);
}

// The kernel's reset leaves the times, so that a ratio from before it would scale what follows.
static void multiplexed_events_are_right_after_a_reset(void)
{
	const int64_t length = 200 * MILLION;
	int set = set_of_first(ARRAY_SIZE(events), true);
	long long values[ARRAY_SIZE(events)];

	assert_ok(PAPI_start(set));
	run_instructions(10 * MILLION);
	assert_ok(PAPI_reset(set));
	run_instructions(length);
	assert_ok(PAPI_stop(set, values));
	for (size_t i = 0; i < ARRAY_SIZE(events); i++)
		assert_near(values[i], length, length / 100);
}

static volatile int overflows, overflows_in_loop;

static void note_overflow(int set, void *address, long long vector, void *context)
{
	(void)set, (void)context;
	overflows += vector == 1 << 1;
	overflows_in_loop += (uintptr_t)address - (uintptr_t)run_instructions < 64;
}

// On cycles, because the emulator loses most overflows of its instruction counter.
static void each_overflow_is_delivered_in_the_loop(void)
{
	int set = set_of("PAPI_TOT_INS", "PAPI_TOT_CYC");
	long long values[2];

	assert_ok(PAPI_overflow(set, PAPI_TOT_CYC, MILLION, 0, note_overflow));
	count_loop(set, 100 * MILLION + MILLION / 2, values);
	assert_int_equal(overflows, 100);
	assert_int_equal(overflows_in_loop, 100);
	assert_between(values[0], 100 * MILLION + MILLION / 2, 101 * MILLION);
	assert_near(values[1], values[0], values[0] / 1000);
}

static void run_a_known_loop(void)
{
	run_instructions(20 * MILLION);
}

static void an_inherited_set_counts_a_child(void)
{
	int set = empty_set();
	PAPI_option_t option = { .inherit = { .eventset = set, .inherit = PAPI_INHERIT_ALL } };
	long long value;

	assert_ok(PAPI_set_opt(PAPI_INHERIT, &option));
	assert_ok(PAPI_add_event(set, PAPI_TOT_INS));
	assert_ok(PAPI_start(set));
	await_success(start_child(run_a_known_loop));
	run_a_known_loop();
	assert_ok(PAPI_stop(set, &value));
	assert_between(value, 40 * MILLION, 41 * MILLION);
}

// The driver opens any event number, and one that the CPU lacks reads 0. sysfs names those it has.
static void an_event_that_the_core_lacks_is_refused(void)
{
	const int set = empty_set();

	assert_papi(PAPI_add_event(set, PAPI_L1_ICM), PAPI_ENOEVNT);
	assert_papi(PAPI_add_named_event(set, "r1"), PAPI_ENOEVNT);
	assert_contains(last_refusal(), "do not implement");
}

static const struct test_case cases[] = {
	TEST(a_known_loop_is_counted_within_a_thousandth, AS_BOTH),
	TEST(a_longer_loop_adds_exactly_its_instructions, AS_USER),
	TEST(user_and_kernel_add_up_to_the_whole, AS_ROOT),
	TEST(hardware_and_software_events_share_a_set, AS_USER),
	TEST(an_event_too_many_is_refused_and_the_others_count, AS_USER),
	TEST(twelve_multiplexed_events_are_within_a_hundredth, AS_USER),
	TEST(multiplexed_events_are_right_after_a_reset, AS_USER),
	TEST(each_overflow_is_delivered_in_the_loop, AS_BOTH),
	TEST(an_inherited_set_counts_a_child, AS_USER),
	TEST(an_event_that_the_core_lacks_is_refused, AS_USER),
};

TEST_MAIN(cases)
