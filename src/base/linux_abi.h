/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The kernel's interface, with what evfit uses of it and older headers lack. A build may run on a
 * kernel much newer than its headers, so nothing is left out for want of a name.
 */
#ifndef EVFIT_BASE_LINUX_ABI_H
#define EVFIT_BASE_LINUX_ABI_H

#include <linux/perf_event.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Enumerators in newer headers, so the preprocessor cannot test for them. */
#define PERF_COUNT_SW_CGROUP_SWITCHES 11
#define PERF_SAMPLE_DATA_PAGE_SIZE (1 << 22)
#define PERF_SAMPLE_WEIGHT_STRUCT (1 << 24)
#define PERF_FORMAT_LOST (1 << 4)

#ifndef SYS_close_range
#define SYS_close_range 436
#endif

#ifndef MREMAP_DONTUNMAP
#define MREMAP_DONTUNMAP 4
#endif

/* What Linux 5.9 added to struct perf_event_mmap_page, for clocks of under 64 bits. */
struct short_clock_page {
	uint64_t before_capabilities[5];
	uint64_t older_capabilities : 5, cap_user_time_short : 1, : 58;
	uint64_t before_cycles[4];
	uint64_t time_cycles;
	uint64_t time_mask;
} __attribute__((may_alias));

#if defined(__GLIBC__) && __GLIBC__ == 2 && __GLIBC_MINOR__ < 30
static inline pid_t gettid(void)
{
	return (pid_t)syscall(SYS_gettid);
}
#endif

#endif
