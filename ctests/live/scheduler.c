// SPDX-License-Identifier: BSD-3-Clause
// Any user gets true context switches and migrations. getrusage() says what is true.
#include <evfit.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "live.h"

static long long switches_of(int who)
{
	struct rusage usage;

	assert_int_equal(getrusage(who, &usage), 0);
	return usage.ru_nvcsw + usage.ru_nivcsw;
}

// The truth lies between what happened just inside the run and just outside it.
static void expect_own_switches(int set, int sleeps)
{
	const long long outer = switches_of(RUSAGE_THREAD);
	long long inner, values[2];

	assert_ok(PAPI_start(set));
	inner = switches_of(RUSAGE_THREAD);
	sleep_times(sleeps);
	inner = switches_of(RUSAGE_THREAD) - inner;
	assert_ok(PAPI_stop(set, values));
	assert_true(inner >= sleeps / 2);
	assert_between(values[1], inner, switches_of(RUSAGE_THREAD) - outer);
}

// 300 switches are more than the ring holds.
static void a_thread_counts_its_own_switches(void)
{
	const int set = set_of("page-faults", "perf::CONTEXT-SWITCHES");

	expect_own_switches(set, 50);
	sleep_times(10);
	expect_own_switches(set, 0);
	assert_ok(set_domain(set, PAPI_DOM_ALL));
	expect_own_switches(set, 300);
	destroy_set(set);
	assert_int_equal(count_perf_mappings(), 0);
}

static int gate[2];

static void sleep_when_told(void)
{
	char byte;

	assert_int_equal(read(gate[0], &byte, 1), 1);
	sleep_times(50);
}

static void an_attached_task_is_counted_to_its_end(void)
{
	const int set = set_of("context-switches");
	long long value;
	pid_t child;

	assert_int_equal(pipe(gate), 0);
	child = start_child(sleep_when_told);
	assert_ok(PAPI_attach(set, (unsigned long)child));
	assert_ok(PAPI_start(set));
	assert_int_equal(write(gate[1], "", 1), 1);
	await_success(child);
	assert_ok(PAPI_stop(set, &value));
	assert_between(value, 45, switches_of(RUSAGE_CHILDREN));
}

static void *sleep_once(void *unused)
{
	sleep_times(1);
	return unused;
}

static void start_threads(int count)
{
	pthread_t thread;

	for (int i = 0; i < count; i++) {
		assert_int_equal(pthread_create(&thread, NULL, sleep_once, NULL), 0);
		pthread_join(thread, NULL);
	}
}

// The kernel's own event is the truth, so this needs root. 600 threads overwrite the task records.
static void inherited_records_agree_with_the_event(void)
{
	static const int thread_counts[] = { 20, 600 };
	const struct evfit_options options = { .size = sizeof(options), .flags = EVFIT_INHERIT };
	struct evfit_set *event, *records;
	struct evfit_decision *decision;

	require_kernel_access();
	assert_int_equal(evfit_set_new(&options, &event), EVFIT_OK);
	assert_int_equal(evfit_set_add(event, "cs"), 0);
	require(seteuid(65534) == 0 && !may_count_kernel(), "any user may count the kernel here");
	evfit_forget_probes();
	assert_int_equal(evfit_set_new(&options, &records), EVFIT_OK);
	assert_int_equal(evfit_set_add(records, "cs"), 0);
	assert_int_equal(evfit_set_explain(records, 0, &decision), EVFIT_OK);
	assert_string_equal(decision->moves->rule, "switch-records");
	evfit_decision_free(decision);
	for (size_t i = 0; i < ARRAY_SIZE(thread_counts); i++) {
		int64_t before, inner, outer, value;

		assert_int_equal(evfit_set_start(event), EVFIT_OK);
		assert_int_equal(evfit_set_start(records), EVFIT_OK);
		assert_int_equal(evfit_set_read(event, &before), EVFIT_OK);
		start_threads(thread_counts[i]);
		assert_int_equal(evfit_set_read(event, &inner), EVFIT_OK);
		assert_int_equal(evfit_set_stop(records), EVFIT_OK);
		assert_int_equal(evfit_set_stop(event), EVFIT_OK);
		assert_int_equal(evfit_set_read(records, &value), EVFIT_OK);
		assert_int_equal(evfit_set_read(event, &outer), EVFIT_OK);
		assert_true(inner > thread_counts[i]);
		assert_between(value, inner - before - 2, outer + 2); // the last may be exiting
	}
	evfit_set_free(records);
	evfit_set_free(event);
	assert_int_equal(seteuid(0), 0);
}

static void migrations_are_counted(void)
{
	const int cpus[] = { allowed_cpu(0), allowed_cpu(1) };
	long long value;
	int set;

	require(may_count_kernel() || access("/proc/self/sched", R_OK) == 0,
		"this kernel shows no scheduler statistics");
	pin_to_cpu(cpus[0]);
	set = set_of("cpu-migrations");
	assert_ok(PAPI_start(set));
	for (int move = 1; move <= 10; move++)
		pin_to_cpu(cpus[move % 2]);
	assert_ok(PAPI_stop(set, &value));
	assert_int_equal(value, 10);
}

static void what_has_no_exact_source_is_refused(void)
{
	const int inherited = empty_set();

	require_no_kernel_access();
	assert_ok(set_inherit(inherited));
	assert_refused(PAPI_add_named_event(inherited, "cpu-migrations"), PAPI_EPERM, "paranoid");
	assert_refused(PAPI_overflow(set_of("cs"), code_of("cs"), 10, 0, log_overflow), PAPI_EPERM,
		       "paranoid");
}

static const struct test_case cases[] = {
	TEST(a_thread_counts_its_own_switches, AS_BOTH),
	TEST(an_attached_task_is_counted_to_its_end, AS_BOTH),
	TEST(inherited_records_agree_with_the_event, AS_ROOT),
	TEST(migrations_are_counted, AS_BOTH),
	TEST(what_has_no_exact_source_is_refused, AS_USER),
};

LIVE_MAIN(cases)
