// SPDX-License-Identifier: BSD-3-Clause
// Many threads at once. This program is also run under ThreadSanitizer.
#include <stdatomic.h>

#include "live.h"

enum {
	CROWD = 200
};

static _Atomic int agreed_code = PAPI_NULL;
static _Atomic int turns;
static _Atomic int builders_left;

// Other threads' use of the allocator and of shadow memory can only add faults.
static void expect_own_faults(int set, size_t pages)
{
	long long values[2];

	count_touches(set, pages, values);
	assert_between(values[0], pages, pages + 40 + STRAY_FAULTS);
}

static void resolve(void)
{
	int code = code_of("perf::PAGE-FAULTS:u");
	int earlier = atomic_exchange(&agreed_code, code);

	assert_true(earlier == PAPI_NULL || earlier == code);
}

static void threads_that_resolve_one_name_get_one_code(void)
{
	for (int round = 0; round < 20; round++) {
		init_papi_threads();
		agreed_code = PAPI_NULL;
		run_threads(8, resolve);
		PAPI_shutdown();
	}
}

static pthread_barrier_t all_have_sets;

static void count_in_a_crowd(const char *first, const char *second)
{
	const int set = empty_set();

	pthread_barrier_wait(&all_have_sets);
	assert_ok(PAPI_add_named_event(set, first));
	assert_ok(PAPI_add_named_event(set, second));
	expect_own_faults(set, 10 + (size_t)(set % 2) * 100);
	destroy_set(set);
	assert_ok(PAPI_unregister_thread());
}

static void run_a_crowd(void (*body)(void))
{
	init_papi_threads();
	pthread_barrier_init(&all_have_sets, NULL, CROWD);
	run_threads(CROWD, body);
	assert_int_equal(count_perf_descriptors(), 0);
	PAPI_shutdown();
}

static void resolve_add_count_and_exit(void)
{
	count_in_a_crowd("perf::PAGE-FAULTS", "perf::TASK-CLOCK");
}

static void two_hundred_threads_resolve_add_count_and_exit(void)
{
	run_a_crowd(resolve_add_count_and_exit);
}

static void count_under_a_new_name(void)
{
	char name[NAME_SIZE];

	count_in_a_crowd(nth_fault_event(turns++, name), "task-clock");
}

static void two_hundred_threads_each_bring_a_new_name(void)
{
	run_a_crowd(count_under_a_new_name);
}

static void read_while_others_build(void)
{
	int set = set_of("perf::TASK-CLOCK");
	long long before = 0, now;

	assert_ok(PAPI_start(set));
	do {
		assert_ok(PAPI_read(set, &now));
		assert_true(now >= before);
		before = now;
	} while (builders_left);
	assert_ok(PAPI_stop(set, &now));
}

static void read_or_build(void)
{
	if (turns++ == 0) {
		read_while_others_build();
		return;
	}
	for (int i = 0; i < 100; i++)
		set_of("perf::PAGE-FAULTS");
	builders_left--;
}

static void a_read_is_safe_while_other_threads_create_sets(void)
{
	init_papi_threads();
	builders_left = 3;
	run_threads(4, read_or_build);
}

static const struct test_case cases[] = {
	TEST(threads_that_resolve_one_name_get_one_code, AS_BOTH),
	TEST(two_hundred_threads_resolve_add_count_and_exit, AS_BOTH),
	TEST(two_hundred_threads_each_bring_a_new_name, AS_BOTH),
	TEST(a_read_is_safe_while_other_threads_create_sets, AS_BOTH),
};

LIVE_MAIN(cases)
