/* SPDX-License-Identifier: BSD-3-Clause */
/* Stands in front of the allocator, mmap() and pthread_create(). C++ and Fortran end up here too.
 */
#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/linux_abi.h"
#include "tracker.h"

#define EXPORTED __attribute__((visibility("default")))
#define CALLER __builtin_extract_return_addr(__builtin_return_address(0))
#define INTERPOSED(each)                                                                 \
	each(malloc) each(calloc) each(realloc) each(free) each(posix_memalign)          \
		each(aligned_alloc) each(memalign) each(valloc) each(pvalloc) each(mmap) \
			each(munmap) each(mremap) each(pthread_create)
#define DECLARE(name) __typeof__(name) *name; /* NOLINT(bugprone-macro-parentheses) */
#define LOOK_UP(name) next.name = dlsym(RTLD_NEXT, #name);

static struct {
	INTERPOSED(DECLARE)
} next;
static bool resolved;
/* Above 1 inside an allocator or the tracker, whose own calls are not the program's. */
static __thread int nesting __attribute__((tls_model("initial-exec")));

static bool resolve(void)
{
	if (nesting)
		return false;
	nesting++;
	INTERPOSED(LOOK_UP)
	resolved = true;
	tracker_attach();
	nesting--;
	return true;
}

/* False while dlsym() itself asks for memory, which it can do without. */
static inline bool enter(void)
{
	if (__builtin_expect(!resolved, false) && !resolve())
		return false;
	nesting++;
	return true;
}

/* The first allocation may come before libc knows the environment. */
__attribute__((constructor)) static void start(void)
{
	if (!enter())
		return;
	tracker_attach();
	nesting--;
}

static inline bool is_wanted(size_t size)
{
	return size >= tracker_min_size && nesting == 1;
}

static inline void *leave_with(void *block, size_t size, const void *caller)
{
	if (is_wanted(size) && block && tracker_report_block(HEAP_ALLOCATED, block, size, caller))
		tracker_remember(block);
	nesting--;
	return block;
}

/* `time` is from before the memory was given up: another thread may have it by now. */
static void report_end(enum heap_change change, const void *start, size_t size, uint64_t time)
{
	struct heap_event event = {
		.time = time, .address = (uintptr_t)start, .size = size, .change = change
	};

	tracker_send(&event);
}

static __attribute__((noinline)) void *allocate_and_report(size_t size, const void *caller)
{
	return enter() ? leave_with(next.malloc(size), size, caller) : NULL;
}

/* For small blocks, this and free() are a test and a jump. */
EXPORTED void *malloc(size_t size)
{
	if (resolved && size < tracker_min_size)
		return next.malloc(size);
	return allocate_and_report(size, CALLER);
}

EXPORTED void *calloc(size_t nmemb, size_t size)
{
	return enter() ? leave_with(next.calloc(nmemb, size), nmemb * size, CALLER) : NULL;
}

EXPORTED void *aligned_alloc(size_t alignment, size_t size)
{
	return enter() ? leave_with(next.aligned_alloc(alignment, size), size, CALLER) : NULL;
}

EXPORTED void *memalign(size_t alignment, size_t size)
{
	return enter() ? leave_with(next.memalign(alignment, size), size, CALLER) : NULL;
}

EXPORTED void *valloc(size_t size)
{
	return enter() ? leave_with(next.valloc(size), size, CALLER) : NULL;
}

EXPORTED void *pvalloc(size_t size)
{
	return enter() ? leave_with(next.pvalloc(size), size, CALLER) : NULL;
}

EXPORTED int posix_memalign(void **memptr, size_t alignment, size_t size)
{
	if (!enter())
		return ENOMEM;
	const int error = next.posix_memalign(memptr, alignment, size);

	leave_with(error ? NULL : *memptr, size, CALLER);
	return error;
}

EXPORTED void *realloc(void *ptr, size_t size)
{
	if (!enter())
		return NULL;
	const bool followed = tracker_forget(ptr);
	const uint64_t before = followed ? clock_ns(CLOCK_MONOTONIC) : 0;
	void *block = next.realloc(ptr, size);

	if (followed && !block && size)
		tracker_remember(ptr);
	else if (followed)
		report_end(HEAP_FREED, ptr, 0, before);
	return leave_with(block, size, CALLER);
}

static __attribute__((noinline)) void report_and_free(void *block)
{
	if (!enter())
		return;
	if (tracker_forget(block))
		report_end(HEAP_FREED, block, 0, clock_ns(CLOCK_MONOTONIC));
	next.free(block);
	nesting--;
}

EXPORTED void free(void *ptr)
{
	if (resolved && !tracker_follows(ptr))
		next.free(ptr);
	else
		report_and_free(ptr);
}

static size_t whole_pages(size_t size)
{
	const size_t page = (size_t)getpagesize();

	return (size + page - 1) & ~(page - 1);
}

/* A file's mapping needs no report: the kernel names it. */
EXPORTED void *mmap(void *addr, size_t len, int prot, int flags, int fd, off_t offset)
{
	if (!enter())
		return MAP_FAILED;
	void *start = next.mmap(addr, len, prot, flags, fd, offset);

	if (start != MAP_FAILED && (flags & MAP_ANONYMOUS) && is_wanted(len))
		tracker_report_block(HEAP_ALLOCATED, start, len, CALLER);
	nesting--;
	return start;
}

#ifdef __LP64__
EXPORTED void *mmap64(void *addr, size_t len, int prot, int flags, int fd, off64_t offset)
	__attribute__((alias("mmap")));
#endif

EXPORTED int munmap(void *addr, size_t len)
{
	if (!enter())
		return -1;
	if (nesting == 1 && whole_pages((uintptr_t)addr) == (uintptr_t)addr)
		report_end(HEAP_UNMAPPED, addr, whole_pages(len), clock_ns(CLOCK_MONOTONIC));
	nesting--;
	return next.munmap(addr, len);
}

EXPORTED void *mremap(void *addr, size_t old_len, size_t new_len, int flags, ...)
{
	va_list arguments;

	if (!enter())
		return MAP_FAILED;
	va_start(arguments, flags);
	void *wanted = flags & ~MREMAP_MAYMOVE ? va_arg(arguments, void *) : NULL;
	const uint64_t before = clock_ns(CLOCK_MONOTONIC);
	void *start = next.mremap(addr, old_len, new_len, flags, wanted);

	va_end(arguments);
	if (start != MAP_FAILED && nesting == 1) {
		struct heap_event departure = {
			.time = before,
			.address = (uintptr_t)addr,
			.size = flags & MREMAP_DONTUNMAP ? 0 : whole_pages(old_len),
			.change = HEAP_DEPARTED,
			.destination = (uintptr_t)start,
			.destination_size = whole_pages(new_len),
		};

		tracker_send(&departure);
		if (!is_wanted(new_len) ||
		    !tracker_report_block(HEAP_ARRIVED, start, new_len, CALLER))
			report_end(HEAP_ARRIVED, start, new_len, clock_ns(CLOCK_MONOTONIC));
	}
	nesting--;
	return start;
}

struct thread_start {
	void *(*routine)(void *);
	void *argument;
	uint32_t number;
};

static void *report_stack(uint32_t number)
{
	struct heap_event event = { .change = HEAP_STACK, .thread = number };
	pthread_attr_t attributes;
	void *stack = NULL;
	size_t size;

	if (pthread_getattr_np(pthread_self(), &attributes) != 0)
		return NULL;
	if (pthread_attr_getstack(&attributes, &stack, &size) == 0) {
		event.time = clock_ns(CLOCK_MONOTONIC);
		event.address = (uintptr_t)stack;
		event.size = size;
		tracker_send(&event);
	}
	pthread_attr_destroy(&attributes);
	return stack;
}

static void report_stack_end(void *stack)
{
	report_end(HEAP_FREED, stack, 0, clock_ns(CLOCK_MONOTONIC));
}

static void *run_thread(void *argument)
{
	const struct thread_start start = *(struct thread_start *)argument;
	void *result;

	free(argument);
	pthread_cleanup_push(report_stack_end, report_stack(start.number));
	result = start.routine(start.argument);
	pthread_cleanup_pop(true);
	return result;
}

EXPORTED int pthread_create(pthread_t *newthread, const pthread_attr_t *attr,
			    void *(*start_routine)(void *), void *arg)
{
	static atomic_uint created;
	struct thread_start *start = malloc(sizeof(*start));

	if (!start)
		return EAGAIN;
	/* Before glibc 2.34, libpthread may have come with a later dlopen(). */
	if (!next.pthread_create)
		LOOK_UP(pthread_create)
	*start = (struct thread_start){ start_routine, arg, ++created };
	const int error = next.pthread_create(newthread, attr, run_thread, start);

	if (error)
		free(start);
	return error;
}
