/* SPDX-License-Identifier: BSD-3-Clause */
/* Stands in front of malloc() and its relatives. Fortran, and most of C++, end up here too. */
#include <errno.h>
#include <malloc.h>

#include "hooks.h"

#define HOOKED(each)                                                            \
	each(malloc) each(calloc) each(realloc) each(free) each(posix_memalign) \
		each(aligned_alloc) each(memalign) each(valloc) each(pvalloc)
#define DECLARE(name) __typeof__(name) *name; /* NOLINT(bugprone-macro-parentheses) */
#define LOOK_UP(name) next.name = dlsym(RTLD_NEXT, #name);

/* dlsym() itself asks for memory, which it can do without. */
static void *no_malloc(size_t size)
{
	(void)size;
	return NULL;
}

static void *no_calloc(size_t count, size_t size)
{
	return no_malloc(count * size);
}

static void early_free(void *block);

static struct {
	HOOKED(DECLARE)
} next = { no_malloc, no_calloc, .free = early_free };

void resolve_allocator(void)
{
	HOOKED(LOOK_UP)
}

static void early_free(void *block)
{
	if (is_inside || !block)
		return;
	resolve_hooks();
	next.free(block);
}

/* A call that is not followed is a jump, so that the allocator sees the program as its caller. */
#define ALLOCATE(size, call) (enter() ? leave_with(call, size, ORIGIN) : (call))

static __attribute__((noinline)) void *follow_malloc(size_t size, struct origin origin)
{
	return enter() ? leave_with(next.malloc(size), size, origin) : next.malloc(size);
}

static __attribute__((noinline)) void *follow_scratch_malloc(size_t size, struct origin origin)
{
	void *block = next.malloc(size);

	if (__builtin_expect(is_known_busy(block, size, origin), true))
		return block;
	return follow_block(block, size, origin);
}

/* Without scratch blocks the result does not matter, so the call can be a jump. */
static __attribute__((noinline)) void *follow_busy_malloc(size_t size, struct origin origin)
{
	const struct busy_site *site = busy_site_at(origin);

	if (__builtin_expect(site && has_given_up(site), true))
		return next.malloc(size);
	return follow_scratch_malloc(size, origin);
}

EXPORTED void *malloc(size_t size)
{
	if (is_passed_over(size, ORIGIN))
		return next.malloc(size);
	if (tracker_busy.scratch_blocks)
		return follow_scratch_malloc(size, ORIGIN);
	if (tracker_busy.tick)
		return follow_busy_malloc(size, ORIGIN);
	return follow_malloc(size, ORIGIN);
}

static __attribute__((noinline)) void follow_free(void *block)
{
	tracker_freed(block);
	next.free(block);
}

EXPORTED void free(void *ptr)
{
	if (__builtin_expect(!may_be_marked(ptr), true))
		next.free(ptr);
	else
		follow_free(ptr);
}

EXPORTED void *calloc(size_t nmemb, size_t size)
{
	if (is_passed_over(nmemb * size, ORIGIN) || !enter())
		return next.calloc(nmemb, size);
	begin_filling(nmemb * size);
	return leave_filled(next.calloc(nmemb, size), nmemb * size, ORIGIN);
}

EXPORTED void *aligned_alloc(size_t alignment, size_t size)
{
	return ALLOCATE(size, next.aligned_alloc(alignment, size));
}

EXPORTED void *memalign(size_t alignment, size_t size)
{
	return ALLOCATE(size, next.memalign(alignment, size));
}

EXPORTED void *valloc(size_t size)
{
	return ALLOCATE(size, next.valloc(size));
}

EXPORTED void *pvalloc(size_t size)
{
	return ALLOCATE(size, next.pvalloc(size));
}

EXPORTED int posix_memalign(void **memptr, size_t alignment, size_t size)
{
	if (!enter())
		return next.posix_memalign(memptr, alignment, size);

	const int error = next.posix_memalign(memptr, alignment, size);

	leave_with(error ? NULL : *memptr, size, ORIGIN);
	return error;
}

EXPORTED void *realloc(void *ptr, size_t size)
{
	if ((is_passed_over(size, ORIGIN) && !may_be_marked(ptr)) || !enter())
		return next.realloc(ptr, size);

	const struct resizing old = begin_resizing(ptr, size);

	return leave_resized(old, next.realloc(ptr, size), size, ORIGIN);
}

/* Some allocators have their own, which would free a block unseen. */
EXPORTED void *reallocarray(void *ptr, size_t nmemb, size_t size)
{
	return realloc(ptr, product(nmemb, size));
}
