// SPDX-License-Identifier: BSD-3-Clause
// The calls of libc through which a program reaches perf events.
#undef _FORTIFY_SOURCE /* it would define read() */
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "model.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static sigset_t callers_mask;

/* As in a system call, no other thread and no signal handler sees a half-made change. */
static void enter_kernel(void)
{
	sigset_t all, old;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &old);
	pthread_mutex_lock(&mutex);
	callers_mask = old;
}

static void leave_kernel(void)
{
	const sigset_t old = callers_mask;

	pthread_mutex_unlock(&mutex);
	pthread_sigmask(SIG_SETMASK, &old, NULL);
}

__attribute__((constructor)) static void guard_fork(void)
{
	pthread_atfork(enter_kernel, leave_kernel, leave_kernel);
}

static void forget_event(int fd)
{
	if (!event_of(fd))
		return;
	enter_kernel();
	event_close(event_of(fd));
	leave_kernel();
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

EXPORT long syscall(long number, ...)
{
	struct perf_event_attr *first;
	long rest[5], result;
	va_list list;

	va_start(list, number);
	first = va_arg(list, struct perf_event_attr *);
	for (size_t i = 0; i < ARRAY_SIZE(rest); i++)
		rest[i] = va_arg(list, long);
	va_end(list);
	for (long fd = (long)first; number == SYS_close_range && fd <= rest[0] && fd < MAX_FDS;
	     fd++)
		forget_event((int)fd);
	if (number != SYS_perf_event_open || !first)
		return NEXT(syscall)(number, first, rest[0], rest[1], rest[2], rest[3], rest[4]);
	enter_kernel();
	result = event_open(first, (pid_t)rest[0], (int)rest[1], (int)rest[2],
			    (unsigned int)rest[3]);
	leave_kernel();
	return result;
}

EXPORT int ioctl(int fd, unsigned long request, ...)
{
	void *argument;
	va_list list;
	int result;

	va_start(list, request);
	argument = va_arg(list, void *);
	va_end(list);
	if (!event_of(fd))
		return NEXT(ioctl)(fd, request, argument);
	enter_kernel();
	result = event_ioctl(event_of(fd), request, argument);
	pages_update();
	leave_kernel();
	return result;
}

EXPORT ssize_t read(int fd, void *buffer, size_t size)
{
	ssize_t length;

	if (!event_of(fd))
		return NEXT(read)(fd, buffer, size);
	enter_kernel();
	length = event_read(event_of(fd), buffer, size);
	pages_update();
	leave_kernel();
	return length;
}

/* What read() becomes in a program built with _FORTIFY_SOURCE. */
EXPORT ssize_t checked_read(int fd, void *buffer, size_t size, size_t room) __asm__("__read_chk");

ssize_t checked_read(int fd, void *buffer, size_t size, size_t room)
{
	return read(fd, buffer, size < room ? size : room);
}

EXPORT int close(int fd)
{
	forget_event(fd);
	return NEXT(close)(fd);
}

EXPORT void *mmap(void *address, size_t size, int protection, int flags, int fd, off_t offset)
{
	void *page = NULL;

	if (event_of(fd)) {
		enter_kernel();
		log_line("mmap fd=%d pages=%zu", fd, size / (size_t)getpagesize());
		page = pages_map(event_of(fd), size);
		leave_kernel();
	}
	return page ? page : NEXT(mmap)(address, size, protection, flags, fd, offset);
}

EXPORT __typeof__(mmap64) mmap64 __attribute__((alias("mmap")));

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
