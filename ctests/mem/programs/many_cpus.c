// SPDX-License-Identifier: BSD-3-Clause
/*
 * Preloaded into evfit, this makes the CPUs in $ONLINE_CPUS seem online. An event on a CPU that is
 * not there becomes a silent one, with a real descriptor and a real ring.
 */
#undef _FORTIFY_SOURCE /* it would define open() */
#include <dlfcn.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

int open(const char *path, int flags, ...)
{
	const char *online = getenv("ONLINE_CPUS");
	va_list rest;

	va_start(rest, flags);
	const mode_t mode = flags & O_CREAT ? va_arg(rest, mode_t) : 0;

	va_end(rest);
	if (!online || strcmp(path, "/sys/devices/system/cpu/online") != 0)
		return openat(AT_FDCWD, path, flags, mode);

	const int fd = memfd_create("online", MFD_CLOEXEC);

	return pwrite(fd, online, strlen(online), 0) > 0 ? fd : -1;
}

long syscall(long number, ...)
{
	long (*const next)(long, ...) = (long (*)(long, ...))dlsym(RTLD_NEXT, "syscall");
	long words[5];
	va_list rest;

	va_start(rest, number);
	const struct perf_event_attr *first = va_arg(rest, struct perf_event_attr *);

	for (int i = 0; i < 5; i++)
		words[i] = va_arg(rest, long);
	va_end(rest);
	if (number != SYS_perf_event_open || (int)words[1] < sysconf(_SC_NPROCESSORS_CONF))
		return next(number, first, words[0], words[1], words[2], words[3], words[4]);

	struct perf_event_attr silent = *first;

	silent.type = PERF_TYPE_SOFTWARE;
	silent.config = PERF_COUNT_SW_DUMMY;
	silent.precise_ip = silent.task = silent.mmap = silent.mmap2 = silent.mmap_data = 0;
	silent.comm = silent.comm_exec = 0;
	return next(number, &silent, words[0], 0L, words[2], words[3]);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
