// SPDX-License-Identifier: BSD-3-Clause
// Asks the kernel directly what it allows, and skips the cases that it leaves nothing to test.
#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>
#include <sys/syscall.h>

#include "live.h"

#define PMUS "/sys/bus/event_source/devices/"

static const struct perf_event_attr user_page_faults = {
	.type = PERF_TYPE_SOFTWARE,
	.config = PERF_COUNT_SW_PAGE_FAULTS,
	.exclude_kernel = 1,
};

static int open_raw(struct perf_event_attr attr, pid_t pid, int cpu)
{
	attr.size = sizeof(attr);
	attr.disabled = 1;
	return (int)syscall(SYS_perf_event_open, &attr, pid, cpu, -1, PERF_FLAG_FD_CLOEXEC);
}

static bool opens(struct perf_event_attr attr, pid_t pid, int cpu)
{
	int descriptor = open_raw(attr, pid, cpu);

	return descriptor >= 0 && close(descriptor) == 0;
}

static struct perf_event_attr dummy(bool user_only)
{
	return (struct perf_event_attr){ .type = PERF_TYPE_SOFTWARE,
					 .config = PERF_COUNT_SW_DUMMY,
					 .exclude_kernel = user_only };
}

int open_raw_page_faults(void)
{
	return open_raw(user_page_faults, 0, -1);
}

bool may_count_kernel(void)
{
	return opens(dummy(false), 0, -1);
}

bool may_count_cpus(void)
{
	return opens(dummy(true), -1, allowed_cpu(0));
}

bool has_core_pmu(void)
{
	return opens((struct perf_event_attr){ .type = PERF_TYPE_HARDWARE,
					       .config = PERF_COUNT_HW_CPU_CYCLES,
					       .exclude_kernel = 1 },
		     0, -1);
}

bool has_breakpoints(void)
{
	static long target;

	return opens((struct perf_event_attr){ .type = PERF_TYPE_BREAKPOINT,
					       .bp_type = HW_BREAKPOINT_W,
					       .bp_addr = (uintptr_t)&target,
					       .bp_len = sizeof(target),
					       .exclude_kernel = 1 },
		     0, -1);
}

bool has_tsc_event(void)
{
	return access(PMUS "msr/events/tsc", R_OK) == 0;
}

static void run_where_permitted(void)
{
	const struct test_case *original = test_data();

	if (!opens(dummy(true), 0, -1))
		test_skip("the kernel lets this user count nothing: %s", strerror(errno));
	original->run();
}

int live_main(int argc, char **argv, const struct test_case *cases, size_t count)
{
	static const char *const settings[] = { "PAPI_CSV_EVENT_FILE", "PAPI_USER_EVENTS_FILE",
						"PAPI_EVENTS", "EVFIT_VERBOSE" };
	struct test_case guarded[count];

	for (size_t i = 0; i < ARRAY_SIZE(settings); i++)
		unsetenv(settings[i]);
	for (size_t i = 0; i < count; i++) {
		guarded[i] = cases[i];
		guarded[i].run = run_where_permitted;
		guarded[i].data = &cases[i];
	}
	return test_main(argc, argv, guarded, count);
}
