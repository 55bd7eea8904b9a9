// SPDX-License-Identifier: BSD-3-Clause
// The patches to PAPI's core that concern threads. Core reads without locks on purpose, so these
// cases are not for ThreadSanitizer.
#include <malloc.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>

#include "../live/live.h"

enum {
	TEAM = 4
};

static atomic_int arrivals;
static atomic_bool is_done;
static pthread_barrier_t barrier;
static int shared_code, shared_set;

static unsigned long small_id(void)
{
	return (unsigned long)syscall(SYS_gettid);
}

// Runs `first` in one thread and `rest` in the others.
static void (*first_body)(void), (*other_body)(void);

static void choose_body(void)
{
	if (arrivals++ == 0)
		first_body();
	else
		other_body();
}

static void run_team(void (*first)(void), void (*rest)(void))
{
	first_body = first;
	other_body = rest;
	arrivals = 0;
	is_done = false;
	pthread_barrier_init(&barrier, NULL, TEAM);
	run_threads(TEAM, choose_body);
	pthread_barrier_destroy(&barrier);
}

static void meet(void)
{
	pthread_barrier_wait(&barrier);
}

static void use_the_code(void)
{
	char name[PAPI_MAX_STR_LEN];
	PAPI_event_info_t info;

	assert_ok(PAPI_query_event(shared_code));
	assert_ok(PAPI_event_code_to_name(shared_code, name));
	assert_string_equal(name, "page-faults");
	assert_ok(PAPI_get_event_info(shared_code, &info));
	assert_int_equal(code_of("page-faults"), shared_code);
	assert_ok(PAPI_add_event(shared_set, shared_code));
	assert_counts_faults(shared_set);
	assert_ok(PAPI_remove_event(shared_set, shared_code));
}

static void a_thread_that_is_not_registered_uses_native_events(void)
{
	init_papi_threads();
	shared_code = code_of("page-faults");
	shared_set = empty_set();
	run_threads(1, use_the_code);
}

static atomic_int listed;

static void enumerate(void)
{
	int count = 0;

	assert_ok(PAPI_register_thread());
	for (int round = 0; round < 200; round++) {
		int code = PAPI_NATIVE_MASK;

		assert_ok(PAPI_enum_cmp_event(&code, PAPI_ENUM_FIRST, 0));
		for (count = 1; PAPI_enum_cmp_event(&code, PAPI_ENUM_EVENTS, 0) == PAPI_OK; count++)
			continue;
	}
	listed += count;
}

static void threads_enumerate_at_once(void)
{
	init_papi_threads();
	run_threads(TEAM, enumerate);
	assert_int_equal(listed, TEAM * PAPI_get_component_info(0)->num_native_events);
}

static void bring_new_names(void)
{
	char name[NAME_SIZE];

	for (int i = 0; i < 2500; i++) {
		snprintf(name, sizeof(name), "page-faults/name=n%d/", i);
		code_of(name);
	}
	is_done = true;
}

static void ask_for_the_component(void)
{
	while (!is_done)
		assert_int_equal(PAPI_get_event_component(shared_code), 0);
}

static void the_table_of_events_grows_under_a_reader(void)
{
	mallopt(M_PERTURB, 0x55); // spoils what is freed
	init_papi_threads();
	shared_code = code_of("page-faults");
	run_team(bring_new_names, ask_for_the_component);
}

// The delay is within PAPI_thread_init, so the other threads arrive during that call.
static unsigned long slow_id(void)
{
	usleep(1000);
	return small_id();
}

static void set_up_count_and_leave(void)
{
	assert_int_equal(PAPI_library_init(PAPI_VER_CURRENT), PAPI_VER_CURRENT);
	meet();
	assert_ok(PAPI_thread_init(slow_id));

	int set = PAPI_NULL;

	assert_ok(PAPI_create_eventset(&set));
	assert_ok(PAPI_add_named_event(set, "task-clock"));
	usleep(1000 * (unsigned int)set);
	assert_int_equal(PAPI_num_events(set), 1);
	assert_ok(PAPI_unregister_thread());
}

static void each_thread_sets_papi_up_for_itself(void)
{
	for (int round = 0; round < 10; round++) {
		run_team(set_up_count_and_leave, set_up_count_and_leave);
		assert_int_equal(count_perf_descriptors(), 0);
		PAPI_shutdown();
	}
}

// As omp_get_thread_num() gives in nested teams.
static unsigned long same_id(void)
{
	return 1;
}

static void register_and_leave(void)
{
	assert_ok(PAPI_register_thread());
	meet();
	meet();
	assert_ok(PAPI_unregister_thread());
	meet();
}

static void count_while_others_leave(void)
{
	meet();

	const int set = set_of("page-faults");

	meet();
	meet();
	assert_counts_faults(set);
}

static void a_thread_that_leaves_frees_only_its_own_sets(void)
{
	init_papi();
	assert_ok(PAPI_thread_init(same_id));
	run_team(count_while_others_leave, register_and_leave);
}

// As HPCToolkit does, whose ids are from pthread_self().
static void sample_and_leave(void)
{
	const int set = overflowing_set("page-faults", 100, log_overflow);

	count_touches(set, 10, NULL);
	assert_ok(PAPI_unregister_thread());
}

static void count_and_leave(void)
{
	shared_set = set_of("page-faults");
	count_touches(shared_set, 1000, NULL);
	assert_ok(PAPI_unregister_thread());
}

static void a_thread_that_leaves_closes_only_its_sampled_sets(void)
{
	long long value;

	init_papi_threads();
	run_threads(TEAM, sample_and_leave);
	assert_int_equal(count_perf_descriptors(), 0);
	run_threads(1, count_and_leave);
	assert_ok(PAPI_read(shared_set, &value));
	assert_faults(value, 1000);
	assert_counts_faults(shared_set);
	destroy_set(shared_set);
}

static void count_in_three_sessions(void)
{
	for (int session = 0; session < 3; session++) {
		meet();
		assert_counts_faults(set_of("page-faults"));
		meet();
	}
	meet();
	assert_papi(PAPI_unregister_thread(), PAPI_EMISC);
}

static void hold_three_sessions(void)
{
	for (int session = 0; session < 3; session++) {
		init_papi_threads();
		assert_int_equal(count_perf_descriptors(), 0);
		PAPI_get_component_index("io"); // starts it, under a lock of core's
		meet();
		meet();
		PAPI_shutdown();
	}
	meet();
}

// As OpenMP's threads do.
static void threads_outlive_a_shutdown(void)
{
	run_team(hold_three_sessions, count_in_three_sessions);
}

static void count_until_refused(void)
{
	const int set = overflowing_set("page-faults", 1000000, log_overflow);
	long long value;
	int result;

	assert_ok(PAPI_start(set));
	meet();
	while ((result = PAPI_read(set, &value)) == PAPI_OK &&
	       (result = PAPI_stop(set, &value)) == PAPI_OK &&
	       (result = PAPI_start(set)) == PAPI_OK)
		continue;
	// A start that is under way may find that core has forgotten the thread.
	assert_true(result == PAPI_ENOEVST || result == PAPI_EINVAL);
	PAPI_unregister_thread();
}

static void shut_down_soon(void)
{
	meet();
	usleep(1000);
	PAPI_shutdown();
}

static void a_shutdown_spares_threads_that_still_count(void)
{
	for (int round = 0; round < 20; round++) {
		init_papi_threads();
		assert_int_equal(count_perf_descriptors(), 0);
		run_team(shut_down_soon, count_until_refused);
	}
}

static void create_and_destroy_sets(void)
{
	while (!is_done) {
		int set = PAPI_NULL;

		assert_ok(PAPI_create_eventset(&set));
		assert_ok(PAPI_destroy_eventset(&set));
	}
}

// As HPCToolkit's children do.
static void fork_and_shut_down(void)
{
	for (int i = 0; i < 30; i++) {
		const pid_t child = fork();
		int status;

		if (child == 0) {
			PAPI_shutdown();
			_exit(0);
		}
		assert_int_equal(waitpid(child, &status, 0), child);
		assert_int_equal(status, 0);
	}
	is_done = true;
}

static void a_forked_child_finds_no_lock_held(void)
{
	require(!SANITIZED, "a sanitizer's own allocator can stay locked in the child");
	init_papi_threads();
	run_team(fork_and_shut_down, create_and_destroy_sets);
}

static int start_polling(void)
{
	const int set = set_of("task-clock");

	assert_ok(PAPI_overflow(set, code_of("task-clock"), 1000, PAPI_OVERFLOW_FORCE_SW,
				log_overflow));
	assert_ok(PAPI_start(set));
	return set;
}

static void poll_briefly(void)
{
	assert_ok(PAPI_stop(start_polling(), NULL));
}

static void the_timer_runs_until_the_last_thread_stops(void)
{
	struct itimerval timer;
	int set;

	init_papi_threads();
	set = start_polling();
	run_threads(1, poll_briefly);
	overflows.calls = 0;
	for (int i = 0; i < 500 && overflows.calls < 2; i++)
		spin_ms(10);
	assert_true(overflows.calls >= 2);
	assert_ok(PAPI_stop(set, NULL));
	assert_int_equal(getitimer(ITIMER_PROF, &timer), 0);
	assert_false(timerisset(&timer.it_value));
}

static const struct test_case cases[] = {
	TEST(a_thread_that_is_not_registered_uses_native_events, AS_CALLER),
	TEST(threads_enumerate_at_once, AS_CALLER),
	TEST(the_table_of_events_grows_under_a_reader, AS_CALLER),
	TEST(each_thread_sets_papi_up_for_itself, AS_CALLER),
	TEST(a_thread_that_leaves_frees_only_its_own_sets, AS_CALLER),
	TEST(a_thread_that_leaves_closes_only_its_sampled_sets, AS_CALLER),
	TEST(threads_outlive_a_shutdown, AS_CALLER),
	TEST(a_shutdown_spares_threads_that_still_count, AS_CALLER),
	TEST(a_forked_child_finds_no_lock_held, AS_CALLER),
	TEST(the_timer_runs_until_the_last_thread_stops, AS_CALLER),
};

LIVE_MAIN(cases)
