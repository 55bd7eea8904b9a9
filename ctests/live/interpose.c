// SPDX-License-Identifier: BSD-3-Clause
// Counts the program's calls into the C library, and makes a chosen one fail.
#undef _FORTIFY_SOURCE // its inline read() would clash with ours

#include "interpose.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

// These run before a sanitizer has set itself up.
#define EARLY __attribute__((no_sanitize("address", "thread", "undefined")))

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void *__interceptor_malloc(size_t size) __attribute__((weak));
void *__interceptor_calloc(size_t count, size_t size) __attribute__((weak));
void *__interceptor_realloc(void *block, size_t size) __attribute__((weak));

// A sanitizer's free() takes only what its own allocator gave.
#define ALLOCATOR(name) (__interceptor_##name ? __interceptor_##name : __libc_##name)

#define NEXT(name)                                                 \
	__extension__({                                            \
		static __typeof__(name) *next;                     \
		if (!next)                                         \
			*(void **)&next = dlsym(RTLD_NEXT, #name); \
		next;                                              \
	})

volatile int calls_made[CALL_KINDS];

static volatile enum call_kind failing_kind;
static volatile int calls_to_failure;

void fail_nth_call(enum call_kind kind, int nth)
{
	failing_kind = kind;
	calls_to_failure = nth;
}

bool stop_failing(void)
{
	bool reached = calls_to_failure == 0;

	calls_to_failure = 0;
	return reached;
}

static EARLY bool fails(enum call_kind kind)
{
	calls_made[kind]++;
	if (kind != failing_kind || !calls_to_failure || --calls_to_failure)
		return false;
	errno = ENOMEM;
	return true;
}

EARLY void *malloc(size_t size)
{
	return fails(CALL_ALLOCATE) ? NULL : ALLOCATOR(malloc)(size);
}

EARLY void *calloc(size_t count, size_t size)
{
	return fails(CALL_ALLOCATE) ? NULL : ALLOCATOR(calloc)(count, size);
}

EARLY void *realloc(void *block, size_t size)
{
	return fails(CALL_ALLOCATE) ? NULL : ALLOCATOR(realloc)(block, size);
}

EARLY void *mmap(void *address, size_t size, int protection, int flags, int file, off_t offset)
{
	if (file >= 0 && fails(CALL_MMAP))
		return MAP_FAILED;
	return NEXT(mmap)(address, size, protection, flags, file, offset);
}

EARLY ssize_t read(int file, void *buffer, size_t size)
{
	return fails(CALL_READ) ? -1 : NEXT(read)(file, buffer, size);
}

// What read() becomes with _FORTIFY_SOURCE, which some distributions' compilers turn on.
ssize_t checked_read(int file, void *buffer, size_t size, size_t room) __asm__("__read_chk");

EARLY ssize_t checked_read(int file, void *buffer, size_t size, size_t room)
{
	return fails(CALL_READ) ? -1 : NEXT(read)(file, buffer, size < room ? size : room);
}

// Like the C library itself, these take the most arguments that any request has.
EARLY long syscall(long number, ...)
{
	long word[6];
	va_list args;

	va_start(args, number);
	for (int i = 0; i < 6; i++)
		word[i] = va_arg(args, long);
	va_end(args);
	if (number == SYS_perf_event_open && fails(CALL_OPEN_EVENT))
		return -1;
	return NEXT(syscall)(number, word[0], word[1], word[2], word[3], word[4], word[5]);
}

EARLY int ioctl(int file, unsigned long request, ...)
{
	va_list args;

	va_start(args, request);

	long word = va_arg(args, long);

	va_end(args);
	// An event always tells its id.
	if (request != PERF_EVENT_IOC_ID && fails(CALL_IOCTL))
		return -1;
	return NEXT(ioctl)(file, request, word);
}

EARLY int fcntl(int file, int command, ...)
{
	va_list args;

	va_start(args, command);

	long word = va_arg(args, long);

	va_end(args);
	return fails(CALL_FCNTL) ? -1 : NEXT(fcntl)(file, command, word);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
