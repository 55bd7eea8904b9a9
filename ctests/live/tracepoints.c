// SPDX-License-Identifier: BSD-3-Clause
// Tracepoints, with tracefs mounted where only the case can see it.
#include <sched.h>
#include <sys/inotify.h>
#include <sys/mount.h>
#include <sys/syscall.h>

#include "live.h"

#define TRACEFS "/sys/kernel/tracing"
#define GETPPID_ID TRACEFS "/events/syscalls/sys_enter_getppid/id"

static void mount_tracefs(void)
{
	if (access(TRACEFS "/events", F_OK) == 0 || geteuid() != 0)
		return;
	if (unshare(CLONE_NEWNS) || mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) ||
	    mount("nodev", TRACEFS, "tracefs", 0, NULL))
		test_skip("cannot mount tracefs: %s", strerror(errno));
}

static void system_calls_are_counted_exactly(void)
{
	long long values[3];

	require(access(GETPPID_ID, R_OK) == 0, "no readable system call tracepoints");

	int set =
		set_of("syscalls:sys_enter_getppid", "page-faults", " SYSCALLS:SYS_ENTER_GETPPID ");

	assert_ok(PAPI_start(set));
	for (int i = 0; i < 123; i++)
		syscall(SYS_getppid);
	touch_pages(1000);
	assert_ok(PAPI_stop(set, values));
	assert_int_equal(values[0], 123);
	assert_faults(values[1], 1000);
	assert_int_equal(values[2], 123);
}

static void a_kernel_tracepoint_counts_in_the_default_domain(void)
{
	long long value;

	require(access(TRACEFS "/events/sched/sched_switch/id", R_OK) == 0,
		"no readable scheduler tracepoints");

	int set = set_of("sched:sched_switch");

	assert_true(PAPI_add_named_event(set, "sched:nonesuch") < 0);
	assert_contains(last_refusal(), "nonesuch");
	assert_ok(PAPI_start(set));
	sleep_times(50);
	assert_ok(PAPI_stop(set, &value));
	assert_between(value, 40, 500);
}

// One hit adds a whole time slice, so it can bring more samples than the kernel allows in a tick.
static void a_throttled_tracepoint_stops_no_count(void)
{
	const char *runtime = "sched:sched_stat_runtime";
	long long values[2];
	int64_t time;

	require(access(TRACEFS "/events/sched/sched_stat_runtime/id", R_OK) == 0,
		"no readable scheduler tracepoints");

	int set = set_of("page-faults", runtime);

	assert_ok(PAPI_overflow(set, code_of(runtime), 100, 0, log_overflow));
	assert_ok(PAPI_start(set));
	time = thread_cpu_ns();
	for (int i = 0; i < 20; i++) {
		touch_pages(500);
		thread_cpu_ns(); // makes the scheduler account for the time
	}
	time = thread_cpu_ns() - time;
	assert_ok(PAPI_stop(set, values));
	assert_true(values[0] >= 10000);
	assert_true(values[1] > time / 2);
}

static void an_unreadable_tracefs_is_named(void)
{
	require(access(TRACEFS "/events/sched/sched_switch/id", R_OK) != 0,
		"this user can read tracefs");
	assert_true(PAPI_add_named_event(empty_set(), "sched:sched_switch") < 0);
	assert_contains(last_refusal(), "trac");
}

// Opening a file in the directory of a tracepoint would show here.
static void start_up_does_not_scan_tracepoints(void)
{
	char event[sizeof(struct inotify_event) + NAME_MAX + 1];
	int watcher = inotify_init1(IN_NONBLOCK);

	require(inotify_add_watch(watcher, TRACEFS "/events/task", IN_OPEN) >= 0,
		"cannot watch tracefs");
	assert_counts_faults(set_of("perf::PAGE-FAULTS", "minor-faults"));
	assert_int_equal(read(watcher, event, sizeof(event)), -1);
}

static const struct test_case cases[] = {
	TEST(system_calls_are_counted_exactly, AS_ROOT, .prepare = mount_tracefs),
	TEST(a_kernel_tracepoint_counts_in_the_default_domain, AS_ROOT, .prepare = mount_tracefs),
	TEST(a_throttled_tracepoint_stops_no_count, AS_ROOT, .prepare = mount_tracefs),
	TEST(an_unreadable_tracefs_is_named, AS_USER, .prepare = mount_tracefs),
	TEST(start_up_does_not_scan_tracepoints, AS_ROOT, .prepare = mount_tracefs),
};

LIVE_MAIN(cases)
