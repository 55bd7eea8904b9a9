/* SPDX-License-Identifier: BSD-3-Clause */
/* Opens the benchmark's software events by raw system call. */
#ifndef BENCH_SOFTWARE_EVENTS_H
#define BENCH_SOFTWARE_EVENTS_H

#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

#define EVENT_KINDS 8

/* The same events, in the same order, as papi_operations.c names. */
static inline int open_software_event(int index, int leader, struct perf_event_attr attr)
{
	static const int kinds[EVENT_KINDS] = {
		PERF_COUNT_SW_PAGE_FAULTS,     PERF_COUNT_SW_TASK_CLOCK,
		PERF_COUNT_SW_PAGE_FAULTS_MIN, PERF_COUNT_SW_PAGE_FAULTS_MAJ,
		PERF_COUNT_SW_CPU_CLOCK,       PERF_COUNT_SW_PAGE_FAULTS,
		PERF_COUNT_SW_PAGE_FAULTS_MIN, PERF_COUNT_SW_PAGE_FAULTS_MAJ,
	};

	attr.size = sizeof(attr);
	attr.type = PERF_TYPE_SOFTWARE;
	attr.config = (__u64)kinds[index % EVENT_KINDS];
	attr.read_format = PERF_FORMAT_GROUP;
	attr.disabled = leader < 0;
	attr.exclude_kernel = 1;
	return (int)syscall(SYS_perf_event_open, &attr, 0, -1, leader, PERF_FLAG_FD_CLOEXEC);
}

#endif
