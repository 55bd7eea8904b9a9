// SPDX-License-Identifier: BSD-3-Clause
// A set counts the thread that starts it, with all that inherited it, or refuses.
#include "live.h"

static int set;
static pthread_barrier_t barrier;

static void count_in_this_thread(void)
{
	assert_counts_faults(set);
}

static void a_set_counts_each_thread_that_starts_it(void)
{
	init_papi_threads();
	set = set_of("page-faults", "minor-faults");
	run_threads(1, count_in_this_thread);
	run_threads(1, count_in_this_thread);
	count_in_this_thread();
}

static void fail_to_start(void)
{
	assert_refused(PAPI_start(set), PAPI_EINVAL, "thread");
}

static void an_overflowing_set_stays_with_its_thread(void)
{
	init_papi_threads();
	set = overflowing_set("page-faults", 100, log_overflow);
	run_threads(1, fail_to_start);
	count_in_this_thread();
	assert_int_equal(overflows.calls, 10);
}

static void restart_in_the_child(void)
{
	long long value;

	prefault_process();
	assert_refused(PAPI_read(set, &value), PAPI_EINVAL, "counts the parent");
	assert_papi(PAPI_stop(set, &value), PAPI_EINVAL);
	count_in_this_thread();
}

static void a_forked_child_is_not_given_its_parents_count(void)
{
	set = set_of("page-faults");
	assert_ok(PAPI_start(set));
	await_success(start_child(restart_in_the_child));
}

static void *work_when_told(void *unused)
{
	pthread_barrier_wait(&barrier);
	touch_pages(1000);
	return unused;
}

static pthread_t inherit_and_begin_a_worker(void)
{
	pthread_t worker;

	init_papi_threads();
	set = empty_set();
	assert_ok(set_inherit(set));
	assert_ok(PAPI_add_named_event(set, "major-faults"));
	assert_ok(PAPI_add_named_event(set, "page-faults"));
	pthread_barrier_init(&barrier, NULL, 2);
	assert_int_equal(pthread_create(&worker, NULL, work_when_told, NULL), 0);
	return worker;
}

static void expect_worker_counted(pthread_t worker)
{
	long long values[2];

	assert_ok(PAPI_start(set));
	pthread_barrier_wait(&barrier);
	pthread_join(worker, NULL);
	assert_ok(PAPI_stop(set, values));
	assert_between(values[PAPI_num_events(set) - 1], 1000, 2000);
}

static void changes_that_would_lose_a_worker_are_refused(void)
{
	const pthread_t worker = inherit_and_begin_a_worker();

	assert_refused(PAPI_add_named_event(set, "minor-faults"), PAPI_EINVAL, "have inherited");
	assert_refused(set_domain(set, PAPI_DOM_USER), PAPI_EINVAL, "have inherited");
	run_threads(1, fail_to_start);
	expect_worker_counted(worker);
}

static void a_removal_keeps_the_worker(void)
{
	const pthread_t worker = inherit_and_begin_a_worker();

	assert_ok(PAPI_remove_named_event(set, "major-faults"));
	expect_worker_counted(worker);
	assert_ok(PAPI_add_named_event(set, "minor-faults"));
	assert_counts_faults(set);
}

static void do_nothing(void)
{
}

static void children_that_have_ended_are_no_obstacle(void)
{
	pin_to_cpu(allowed_cpu(0)); // where the kernel would swap their events with ours
	set = empty_set();
	assert_ok(set_inherit(set));
	assert_ok(PAPI_add_named_event(set, "page-faults"));
	await_success(start_child(do_nothing));
	prefault_process();
	assert_ok(PAPI_add_named_event(set, "minor-faults"));
	assert_counts_faults(set);
}

static const struct test_case cases[] = {
	TEST(a_set_counts_each_thread_that_starts_it, AS_BOTH),
	TEST(an_overflowing_set_stays_with_its_thread, AS_BOTH),
	TEST(a_forked_child_is_not_given_its_parents_count, AS_BOTH),
	TEST(changes_that_would_lose_a_worker_are_refused, AS_BOTH),
	TEST(a_removal_keeps_the_worker, AS_BOTH),
	TEST(children_that_have_ended_are_no_obstacle, AS_BOTH),
};

LIVE_MAIN(cases)
