/* SPDX-License-Identifier: BSD-3-Clause */
/* The clock of the kernel's samples, which unlike CLOCK_MONOTONIC ignores time namespaces. */
#ifndef MEM_HEAP_CLOCK_H
#define MEM_HEAP_CLOCK_H

#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static inline uint64_t clock_ns(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/* What this process must subtract from CLOCK_MONOTONIC. It is no cancellation point. */
static inline uint64_t time_namespace_offset(void)
{
	const long fd =
		syscall(SYS_openat, AT_FDCWD, "/proc/self/timens_offsets", O_RDONLY | O_CLOEXEC);
	char text[128] = "", *rest;

	if (fd < 0)
		return 0;
	syscall(SYS_read, fd, text, sizeof(text) - 1);
	syscall(SYS_close, fd);

	/* The first line reads "monotonic SECONDS NANOSECONDS". */
	const int64_t seconds = strtoll(text + strcspn(text, " "), &rest, 10);

	return (uint64_t)(seconds * 1000000000 + strtoll(rest, NULL, 10));
}

#endif
