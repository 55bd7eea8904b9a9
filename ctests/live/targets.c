// SPDX-License-Identifier: BSD-3-Clause
// Whom a set counts: the caller, its children, another process or a CPU.
#include <sys/prctl.h>
#include <sys/socket.h>

#include "live.h"

// A child's own start and exit take faults too.
enum {
	CHILD_OVERHEAD = 1500,
	CHILD_PAGES = 5000
};

static int channel[2];

static void touch_on_request(void)
{
	size_t pages = 0;

	close(channel[0]);
	do {
		touch_pages(pages);
		assert_int_equal(write(channel[1], "", 1), 1);
	} while (read(channel[1], &pages, sizeof(pages)) == sizeof(pages));
}

static void await_worker(void)
{
	char done;

	assert_int_equal(read(channel[0], &done, 1), 1);
}

static void worker_touches(size_t pages)
{
	assert_int_equal(write(channel[0], &pages, sizeof(pages)), sizeof(pages));
	await_worker();
}

static unsigned long start_worker(void)
{
	assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM, 0, channel), 0);

	pid_t worker = start_child(touch_on_request);

	close(channel[1]);
	await_worker();
	worker_touches(1);
	return (unsigned long)worker;
}

static void touch_many(void)
{
	touch_pages(CHILD_PAGES);
}

// Not start_child(), whose prefaulting would be counted.
static void touch_in_a_thread_and_a_process(void)
{
	run_threads(1, touch_many);

	pid_t child = fork();

	if (child == 0) {
		touch_many();
		_exit(EXIT_SUCCESS);
	}
	await_success(child);
}

static long long faults_with_children(int set)
{
	long long values[2];

	assert_ok(PAPI_start(set));
	touch_in_a_thread_and_a_process();
	assert_ok(PAPI_stop(set, values));
	return values[0];
}

static void children_are_not_counted_by_default(void)
{
	assert_between(faults_with_children(set_of("perf::PAGE-FAULTS")), 0, CHILD_OVERHEAD);
}

static void inherit_counts_threads_and_processes(void)
{
	int set = empty_set();

	assert_ok(set_inherit(set));
	assert_ok(PAPI_add_named_event(set, "perf::PAGE-FAULTS"));
	assert_ok(PAPI_add_named_event(set, "perf::TASK-CLOCK"));
	// The kernel's reset keeps what dead children counted, so the second round could double.
	for (int round = 0; round < 2; round++)
		assert_between(faults_with_children(set), 2 * CHILD_PAGES,
			       2 * CHILD_PAGES + CHILD_OVERHEAD);
}

static void inherit_takes_effect_after_the_add(void)
{
	int set = set_of("perf::PAGE-FAULTS");

	assert_ok(set_inherit(set));
	assert_between(faults_with_children(set), 2 * CHILD_PAGES,
		       2 * CHILD_PAGES + CHILD_OVERHEAD);
}

static void attach_counts_only_the_target(void)
{
	unsigned long worker = start_worker();
	int set = empty_set();
	long long value;

	assert_ok(PAPI_attach(set, worker));
	assert_ok(PAPI_add_named_event(set, "perf::PAGE-FAULTS"));
	assert_ok(PAPI_start(set));
	for (int round = 1; round <= 3; round++) {
		worker_touches(1000);
		touch_pages(5000);
		assert_ok(PAPI_read(set, &value));
		assert_faults(value, 1000 * round);
	}
}

static void an_attached_set_runs_beside_the_callers(void)
{
	unsigned long worker = start_worker();
	int attached = set_of("perf::PAGE-FAULTS");
	long long value;

	assert_ok(PAPI_attach(attached, worker));
	assert_ok(PAPI_start(attached));
	assert_counts_faults(set_of("perf::PAGE-FAULTS"));
	worker_touches(300);
	assert_ok(PAPI_stop(attached, &value));
	assert_faults(value, 300);
}

static void after_detach_the_caller_is_counted_again(void)
{
	unsigned long worker = start_worker();
	int set = set_of("perf::PAGE-FAULTS");
	long long value;

	assert_ok(PAPI_attach(set, worker));
	count_touches(set, 1000, &value);
	assert_faults(value, 0);
	assert_ok(PAPI_detach(set));
	assert_counts_faults(set);
}

static void counts_outlive_the_target(void)
{
	unsigned long worker = start_worker();
	int set = set_of("perf::PAGE-FAULTS");
	long long value;

	assert_ok(PAPI_attach(set, worker));
	assert_ok(PAPI_start(set));
	worker_touches(1000);
	close(channel[0]);
	await_success((pid_t)worker);
	assert_ok(PAPI_stop(set, &value));
	assert_between(value, 1000, 1000 + CHILD_OVERHEAD);
}

static void attaching_to_no_process_leaves_the_set(void)
{
	int set = set_of("perf::PAGE-FAULTS");

	assert_true(PAPI_attach(set, INT_MAX) < 0); // above the kernel's highest pid
	assert_true(*last_refusal());
	assert_counts_faults(set);
}

static void attaching_to_a_private_process_is_refused(void)
{
	require(!may_count_cpus(), "this user may count any process");

	int set = set_of("perf::PAGE-FAULTS");

	prctl(PR_SET_DUMPABLE, 0);

	unsigned long worker = start_worker();

	prctl(PR_SET_DUMPABLE, 1);
	assert_papi(PAPI_attach(set, worker), PAPI_EPERM);
	assert_counts_faults(set);
}

// Other programs share the CPU, so only a lower bound is known.
static void expect_whole_cpu(int set)
{
	long long value;

	assert_ok(PAPI_add_named_event(set, "perf::PAGE-FAULTS"));
	assert_ok(PAPI_start(set));
	worker_touches(3000);
	touch_pages(1000);
	assert_ok(PAPI_stop(set, &value));
	assert_between(value, 4000, LLONG_MAX);
}

static int set_with_a_worker_on_this_cpu(void)
{
	require(may_count_cpus(), "this user may not count whole CPUs");
	pin_to_cpu(allowed_cpu(0));
	start_worker();
	return empty_set();
}

static void cpu_attach_counts_the_caller_while_it_is_there(void)
{
	int there = allowed_cpu(1);
	int set = set_of("perf::PAGE-FAULTS");
	long long value;

	assert_ok(attach_to_cpu(set, there));
	pin_to_cpu(allowed_cpu(0));
	count_touches(set, 1000, &value);
	assert_int_equal(value, 0);
	pin_to_cpu(there);
	assert_counts_faults(set);
}

static void cpu_attach_with_system_granularity_counts_every_process(void)
{
	int set = set_with_a_worker_on_this_cpu();

	assert_ok(set_granularity(set, PAPI_GRN_SYS));
	assert_ok(attach_to_cpu(set, allowed_cpu(0)));
	expect_whole_cpu(set);
}

static void system_granularity_counts_the_callers_cpu(void)
{
	int set = set_with_a_worker_on_this_cpu();

	assert_ok(set_granularity(set, PAPI_GRN_SYS));
	expect_whole_cpu(set);
}

static void a_cpu_set_is_refused_without_permission(void)
{
	require(!may_count_cpus(), "this user may count whole CPUs");

	int set = set_of("perf::PAGE-FAULTS");

	assert_refused(set_granularity(set, PAPI_GRN_SYS), PAPI_EPERM, "perf_event_paranoid");
	assert_counts_faults(set);
}

static void only_real_granularities_are_accepted(void)
{
	int set = set_of("perf::PAGE-FAULTS");

	assert_ok(set_granularity(set, PAPI_GRN_THR));
	assert_true(set_granularity(set, PAPI_GRN_PROCG) < 0);
	assert_counts_faults(set);
}

static const struct test_case cases[] = {
	TEST(children_are_not_counted_by_default, AS_BOTH),
	TEST(inherit_counts_threads_and_processes, AS_BOTH),
	TEST(inherit_takes_effect_after_the_add, AS_BOTH),
	TEST(attach_counts_only_the_target, AS_BOTH),
	TEST(an_attached_set_runs_beside_the_callers, AS_BOTH),
	TEST(after_detach_the_caller_is_counted_again, AS_BOTH),
	TEST(counts_outlive_the_target, AS_BOTH),
	TEST(attaching_to_no_process_leaves_the_set, AS_BOTH),
	TEST(attaching_to_a_private_process_is_refused, AS_USER),
	TEST(cpu_attach_counts_the_caller_while_it_is_there, AS_BOTH),
	TEST(cpu_attach_with_system_granularity_counts_every_process, AS_ROOT),
	TEST(system_granularity_counts_the_callers_cpu, AS_ROOT),
	TEST(a_cpu_set_is_refused_without_permission, AS_USER),
	TEST(only_real_granularities_are_accepted, AS_BOTH),
};

LIVE_MAIN(cases)
