// SPDX-License-Identifier: BSD-3-Clause
// A forked child cannot disturb its parent, can count for itself, and execs with no event open.
#include "live.h"

static int parents_set;
static int parents_code;

// The parent's set overflows too, so that a child which touches its ring or period would show.
static void expect_parent_undisturbed_by(void (*child)(void))
{
	long long before, after;

	init_papi_threads();
	parents_code = code_of("perf::MINOR-FAULTS:u");
	parents_set = overflowing_set("perf::PAGE-FAULTS", 100, log_overflow);
	assert_ok(PAPI_start(parents_set));
	touch_pages(5000);
	await_success(start_child(child));
	prefault_process();
	assert_ok(PAPI_read(parents_set, &before));
	touch_pages(1000);
	assert_ok(PAPI_stop(parents_set, &after));
	assert_true(before >= 5000);
	assert_faults(after - before, 1000);
	assert_between(overflows.calls, after / 100 - 1, after / 100 + 1);
}

// What these return in a child is PAPI's business; only the parent's counts are promised.
static void misuse_the_parents_set(void)
{
	long long values[MAX_EVENTS] = { 0 };

	PAPI_reset(parents_set);
	PAPI_write(parents_set, values);
	PAPI_stop(parents_set, values);
	PAPI_overflow(parents_set, code_of("perf::PAGE-FAULTS"), 7, 0, log_overflow);
	PAPI_add_event(parents_set, parents_code);
	PAPI_start(parents_set);
	PAPI_stop(parents_set, values);
	PAPI_cleanup_eventset(parents_set);
}

static void a_child_that_uses_the_set_leaves_the_parent_alone(void)
{
	expect_parent_undisturbed_by(misuse_the_parents_set);
}

static void count_after_init(void)
{
	overflows.calls = 0;
	init_papi_threads();

	int set = overflowing_set("perf::MINOR-FAULTS", 100, log_overflow);

	assert_counts_faults(set);
	assert_int_equal(overflows.calls, 10);
}

static void a_child_may_init_without_shutdown(void)
{
	expect_parent_undisturbed_by(count_after_init);
}

static void count_after_shutdown(void)
{
	PAPI_shutdown();
	assert_int_equal(count_perf_descriptors(), 0);
	count_after_init();

	int set = empty_set();

	assert_ok(PAPI_add_event(set, parents_code));
	assert_counts_faults(set);
}

static void a_child_may_shut_down_and_reuse_the_parents_codes(void)
{
	expect_parent_undisturbed_by(count_after_shutdown);
}

static void read_the_parents_set(void)
{
	long long value = 0;

	touch_pages(100);
	if (PAPI_read(parents_set, &value) == PAPI_OK)
		assert_true(value >= 0);
}

// The kernel does not copy a ring's mapping to the child.
static void a_child_that_reads_does_not_crash(void)
{
	expect_parent_undisturbed_by(read_the_parents_set);
}

static void stay_alive(void)
{
	pause();
}

// A child's copy of a descriptor keeps the event open after the parent has closed it.
static void a_living_child_does_not_keep_old_events_firing(void)
{
	int set = overflowing_set("perf::PAGE-FAULTS", 100, log_overflow);

	assert_ok(PAPI_add_named_event(set, "perf::MINOR-FAULTS"));
	assert_ok(PAPI_add_named_event(set, "perf::MAJOR-FAULTS"));
	start_child(stay_alive);
	assert_ok(PAPI_remove_named_event(set, "perf::MAJOR-FAULTS"));
	assert_counts_faults(set);
	assert_ok(PAPI_overflow(set, code_of("perf::PAGE-FAULTS"), 0, 0, NULL));
	assert_counts_faults(set);
	assert_int_equal(overflows.calls, 10);
}

static void exec_passes_no_event_on(void)
{
	char *listing;

	assert_ok(PAPI_start(set_of("perf::PAGE-FAULTS", "perf::TASK-CLOCK")));
	assert_int_equal(count_perf_descriptors(), 2);
	assert_int_equal(
		run_program((const char *[]){ "ls", "-l", "/proc/self/fd/", NULL }, &listing), 0);
	assert_contains(listing, "pipe:");
	assert_lacks(listing, "perf_event");
	free(listing);
}

static _Atomic bool forking = true;

static void *churn(void *unused)
{
	PAPI_event_info_t info;

	assert_ok(PAPI_register_thread());
	while (forking)
		assert_ok(PAPI_get_event_info(parents_code, &info));
	return unused;
}

static void count_afresh(void)
{
	init_papi();
	assert_counts_faults(set_of("page-faults"));
}

static void a_lock_held_by_another_thread_does_not_hang_the_child(void)
{
	pthread_t thread;

	require(!SANITIZED, "a sanitizer's own allocator can stay locked in the child");
	init_papi_threads();
	parents_code = code_of("page-faults");
	assert_int_equal(pthread_create(&thread, NULL, churn, NULL), 0);
	for (int round = 0; round < 10; round++)
		await_success(start_child(count_afresh));
	forking = false;
	pthread_join(thread, NULL);
}

static const struct test_case cases[] = {
	TEST(a_child_that_uses_the_set_leaves_the_parent_alone, AS_BOTH),
	TEST(a_child_may_init_without_shutdown, AS_BOTH),
	TEST(a_child_may_shut_down_and_reuse_the_parents_codes, AS_BOTH),
	TEST(a_child_that_reads_does_not_crash, AS_BOTH),
	TEST(a_living_child_does_not_keep_old_events_firing, AS_BOTH),
	TEST(exec_passes_no_event_on, AS_BOTH),
	TEST(a_lock_held_by_another_thread_does_not_hang_the_child, AS_BOTH),
};

LIVE_MAIN(cases)
