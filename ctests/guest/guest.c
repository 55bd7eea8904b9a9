// SPDX-License-Identifier: BSD-3-Clause
// What the guest tests share: a loop of known length, system settings and a count of system calls.
#include "guest.h"

#include <limits.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

void expect_cannot_add(const char *name, int code, const char *words, const char *file, int line)
{
	expect_papi(PAPI_add_named_event(empty_set(), name), code, name, file, line);
	expect_text(last_refusal(), words, true, file, line);
}

const char *why_unavailable(const char *preset)
{
	static PAPI_event_info_t info;
	int set = empty_set();
	int code = code_of(preset);

	assert_papi(PAPI_query_event(code), PAPI_ENOEVNT);
	assert_papi(PAPI_add_event(set, code), PAPI_ENOEVNT);
	assert_ok(PAPI_get_event_info(code, &info));
	return info.note;
}

__attribute__((noinline)) void run_instructions(int64_t count)
{
	int64_t turns = count / 2;

#if defined(__aarch64__)
	__asm__ volatile("1: subs %0, %0, 1; b.ne 1b" : "+r"(turns) : : "cc");
#elif defined(__s390x__)
	__asm__ volatile("1: aghi %0, -1; jne 1b" : "+d"(turns) : : "cc");
#else
	__asm__ volatile("1: dec %0; jne 1b" : "+r"(turns) : : "cc");
#endif
}

void count_loop(int set, int64_t instructions, long long *values)
{
	assert_ok(PAPI_start(set));
	run_instructions(instructions);
	assert_ok(PAPI_stop(set, values));
}

void set_kernel_setting(const char *name, int value)
{
	char path[PATH_MAX];

	if (access("/etc/evfit-guest", F_OK))
		test_skip("this changes a system setting, so it runs only in a guest");
	snprintf(path, sizeof(path), "/proc/sys/kernel/%s", name);

	FILE *file = fopen(path, "w");

	assert_non_null(file);
	fprintf(file, "%d\n", value);
	assert_int_equal(fclose(file), 0);
}

void keep_the_cpu(void)
{
	set_kernel_setting("sched_rt_runtime_us", -1);
	assert_int_equal(sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ 1 }), 0);
}

static int entries = -1;

void watch_system_calls(void)
{
	char *id = read_file("/sys/kernel/tracing/events/raw_syscalls/sys_enter/id");
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_TRACEPOINT,
		.config = strtoull(id, NULL, 10),
	};

	free(id);
	entries = (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
	assert_true(entries >= 0);
}

int64_t system_calls(void)
{
	static int64_t before;
	int64_t now;

	assert_int_equal(read(entries, &now, sizeof(now)), sizeof(now));

	int64_t others = now - before - 1; // less this read

	before = now;
	return others;
}

const char *machine_name(void)
{
	const char *name = getenv("MACHINE");

	if (!name)
		test_fail("MACHINE is not set");
	return name;
}
