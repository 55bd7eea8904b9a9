/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Preloaded under stock PAPI. Before it multiplexes or inherits, that opens a hardware event to
 * test its permissions, and so refuses both where there is no PMU. This makes that one probe a
 * dummy.
 */
#include <dlfcn.h>
#include <linux/perf_event.h>
#include <stdarg.h>
#include <sys/syscall.h>

long syscall(long number, ...);

long syscall(long number, ...)
{
	static long (*real)(long, ...);
	struct perf_event_attr *attr;
	long rest[5];
	va_list arguments;

	va_start(arguments, number);
	attr = va_arg(arguments, struct perf_event_attr *);
	for (int i = 0; i < 5; i++)
		rest[i] = va_arg(arguments, long);
	va_end(arguments);
	if (number == SYS_perf_event_open && attr->type == PERF_TYPE_HARDWARE && attr->size == 0 &&
	    attr->config == PERF_COUNT_HW_INSTRUCTIONS) {
		attr->type = PERF_TYPE_SOFTWARE;
		attr->config = PERF_COUNT_SW_DUMMY;
	}
	if (!real)
		real = (long (*)(long, ...))dlsym(RTLD_NEXT, "syscall");
	return real(number, attr, rest[0], rest[1], rest[2], rest[3], rest[4]);
}
