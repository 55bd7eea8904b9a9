/* SPDX-License-Identifier: BSD-3-Clause */
/* Stands in front of mmap(), munmap() and mremap(). */
#include <stdarg.h>
#include <sys/mman.h>

#include "base/linux_abi.h"
#include "hooks.h"

/* Looked up at the first call, since allocators map memory before any constructor has run. */
#define NEXT(name)                                          \
	__extension__({                                     \
		static __typeof__(name) *_Atomic function;  \
                                                            \
		if (!function)                              \
			function = dlsym(RTLD_NEXT, #name); \
		atomic_load(&function);                     \
	})

static size_t whole_pages(size_t size)
{
	const size_t page = (size_t)getpagesize();

	return (size + page - 1) & ~(page - 1);
}

static void report_mapping(enum heap_change change, const void *start, size_t size,
			   struct origin origin)
{
	struct heap_event event = { .address = (uintptr_t)start, .size = size, .change = change };

	if (size >= channel->min_size)
		event.site = tracker_site(origin);
	if (event.site || change == HEAP_ARRIVED)
		send_event(event, NULL);
}

/* A file's mapping needs no report: the kernel names it. */
EXPORTED void *mmap64(void *addr, size_t len, int prot, int flags, int fd, off64_t offset)
{
	__typeof__(mmap64) *const next = NEXT(mmap64);

	if (!(flags & MAP_ANONYMOUS) || !enter())
		return next(addr, len, prot, flags, fd, offset);

	void *start = next(addr, len, prot, flags, fd, offset);

	if (start != MAP_FAILED)
		report_mapping(HEAP_MAPPED, start, len, ORIGIN);
	leave();
	return start;
}

#ifdef __LP64__
EXPORTED void *mmap(void *addr, size_t len, int prot, int flags, int fd, off_t offset)
	__attribute__((alias("mmap64")));
#endif

/* Even an allocator's own call counts: it may give up what it mapped while it was not watched. */
EXPORTED int munmap(void *addr, size_t len)
{
	if (hook_state == HOOKS_FOLLOWING && whole_pages((uintptr_t)addr) == (uintptr_t)addr)
		send_event((struct heap_event){ .address = (uintptr_t)addr,
						.size = whole_pages(len),
						.change = HEAP_UNMAPPED },
			   NULL);
	return NEXT(munmap)(addr, len);
}

EXPORTED void *mremap(void *addr, size_t old_len, size_t new_len, int flags, ...)
{
	__typeof__(mremap) *const next = NEXT(mremap);
	va_list arguments;

	va_start(arguments, flags);
	void *wanted = flags & ~MREMAP_MAYMOVE ? va_arg(arguments, void *) : NULL;

	va_end(arguments);
	if (!enter())
		return next(addr, old_len, new_len, flags, wanted);

	/* Once it is unmapped, another thread may have the memory. */
	const uint64_t before = sender_time();
	void *start = next(addr, old_len, new_len, flags, wanted);

	if (start != MAP_FAILED) {
		const uint64_t destination[] = { (uintptr_t)start, whole_pages(new_len) };

		send_event((struct heap_event){ before, (uintptr_t)addr,
						flags & MREMAP_DONTUNMAP ? 0 : whole_pages(old_len),
						.change = HEAP_DEPARTED, .words = 2 },
			   destination);
		report_mapping(HEAP_ARRIVED, start, new_len, ORIGIN);
	}
	leave();
	return start;
}
