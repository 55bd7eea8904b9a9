// SPDX-License-Identifier: BSD-3-Clause
// A z15's native counters through cpum_cf. The emulated counter N counts one for every N
// instructions.
#include <stdio.h>

#include "guest.h"

enum {
	FIRST_OF_MANY = 143,
	MANY = 16,
	NAME_SIZE = 64
};

static void expect_counter(const char *name, int number)
{
	long long values[2];

	count_loop(set_of("INSTRUCTIONS", name), 50 * MILLION, values);
	assert_near(values[1], values[0] / number, values[1] / 1000);
}

static void sysfs_names_count(void)
{
	expect_counter("cpum_cf/L1D_DIR_WRITES/", 4);
	expect_counter("cpum_cf/DTLB2_WRITES/", 129);
	expect_counter("cpum_cf/event=0x88/", 136);
}

// libpfm4's defaults exclude the hypervisor, which the driver refuses.
static void libpfm_names_count_with_no_modifier(void)
{
	expect_counter("L1I_DIR_WRITES", 2);
	expect_counter("cpum_cf::DTLB2_WRITES", 129);
}

static void many_counters_run_at_once(void)
{
	int set = set_of("PAPI_TOT_INS");
	long long values[1 + MANY];
	char name[NAME_SIZE];

	for (int i = 0; i < MANY; i++) {
		snprintf(name, sizeof(name), "cpum_cf/event=%d/", FIRST_OF_MANY + i);
		assert_ok(PAPI_add_named_event(set, name));
	}
	count_loop(set, 100 * MILLION, values);
	for (int i = 0; i < MANY; i++)
		assert_near(values[1 + i], values[0] / (FIRST_OF_MANY + i), values[1 + i] / 1000);
}

// The driver would open it.
static void a_counter_that_the_machine_lacks_is_refused(void)
{
	assert_cannot_add("cpum_cf/event=142/", PAPI_ENOEVNT, "would read 0");
}

static void user_mode_comes_from_the_problem_state_set(void)
{
	const char *name = test_data();
	int set = set_of(name);
	long long value;

	assert_ok(PAPI_start(set));
	touch_pages(1000); // a million instructions of the kernel's
	run_instructions(10 * MILLION);
	assert_ok(PAPI_stop(set, &value));
	assert_between(value, 10 * MILLION, 10 * MILLION + 30000);
}

static void other_counters_cannot_be_held_to_user_mode(void)
{
	assert_cannot_add("cpum_cf/L1D_DIR_WRITES/u", PAPI_ENOSUPP, "user");
	assert_cannot_add("L1D_DIR_WRITES:u", PAPI_ENOSUPP, "user");
	assert_cannot_add("instructions:k", PAPI_ENOSUPP, "kernel");
}

static void other_counters_are_closed_to_an_ordinary_user(void)
{
	assert_cannot_add("cpum_cf/L1D_DIR_WRITES/", PAPI_EPERM, "perf_event_paranoid");
	assert_cannot_add("L1D_DIR_WRITES", PAPI_EPERM, "perf_event_paranoid");
}

static void lower_paranoid(void)
{
	set_kernel_setting("perf_event_paranoid", 1);
}

static void an_ordinary_user_gets_them_at_paranoid_1(void)
{
	expect_counter("PAPI_L1_DCM", 4);
}

static volatile int overflows;

static void note_overflow(int set, void *address, long long vector, void *context)
{
	(void)set, (void)address, (void)vector, (void)context;
	overflows++;
}

static void overflow_is_refused_and_the_way_round_works(void)
{
	int set = set_of("PAPI_TOT_INS");
	long long value;

	assert_papi(PAPI_overflow(set, PAPI_TOT_INS, 1000, 0, note_overflow), PAPI_ENOSUPP);
	assert_contains(last_refusal(), "PAPI_OVERFLOW_FORCE_SW");
	count_loop(set, 10 * MILLION, &value);
	assert_true(value >= 10 * MILLION);

	assert_ok(PAPI_overflow(set, PAPI_TOT_INS, 1000, PAPI_OVERFLOW_FORCE_SW, note_overflow));
	assert_ok(PAPI_start(set));
	while (overflows < 3)
		run_instructions(MILLION);
	assert_ok(PAPI_stop(set, &value));
}

#define IN_USER_MODE(event)                                                                       \
	{                                                                                         \
		.name = "user_mode_of_" event, .run = user_mode_comes_from_the_problem_state_set, \
		.roles = AS_BOTH, .data = (event)                                                 \
	}

static const struct test_case cases[] = {
	TEST(sysfs_names_count, AS_ROOT),
	TEST(libpfm_names_count_with_no_modifier, AS_ROOT),
	TEST(many_counters_run_at_once, AS_ROOT),
	TEST(a_counter_that_the_machine_lacks_is_refused, AS_ROOT),
	IN_USER_MODE("instructions:u"),
	IN_USER_MODE("INSTRUCTIONS:u"),
	IN_USER_MODE("cpum_cf/PROBLEM_STATE_INSTRUCTIONS/"),
	TEST(other_counters_cannot_be_held_to_user_mode, AS_ROOT),
	TEST(other_counters_are_closed_to_an_ordinary_user, AS_USER),
	TEST(overflow_is_refused_and_the_way_round_works, AS_BOTH),
	TEST(an_ordinary_user_gets_them_at_paranoid_1, AS_USER, .prepare = lower_paranoid),
};

TEST_MAIN(cases)
