/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Hooks for allocation functions that only some programs have, and that are looked up at their
 * first call. Each takes up to three arguments of a word's size.
 */
#ifndef MEM_HEAP_ENTRY_POINT_H
#define MEM_HEAP_ENTRY_POINT_H

#include "hooks.h"

typedef void *entry_function(uintptr_t a, uintptr_t b, uintptr_t c);

struct entry_point {
	const char *name;
	entry_function *_Atomic next;
	/* The same, if it is the C++ library's and so calls malloc(), or if nothing is followed. */
	entry_function *_Atomic unfollowed;
};

__attribute__((visibility("hidden"))) entry_function *find_entry_point(struct entry_point *entry,
								       uintptr_t caller);

static inline entry_function *next_of(struct entry_point *entry, uintptr_t caller)
{
	entry_function *next = atomic_load_explicit(&entry->next, memory_order_acquire);

	return next ? next : find_entry_point(entry, caller);
}

/* Defines the exported function, and begins a second that does what is not a mere jump. */
#define ENTRY_POINT(symbol, is_passed)                                                           \
	static struct entry_point entry_##symbol = { .name = #symbol };                          \
	static void *follow_##symbol(uintptr_t, uintptr_t, uintptr_t, struct origin);            \
	EXPORTED entry_function symbol;                                                          \
	EXPORTED void *symbol(uintptr_t a, uintptr_t b, uintptr_t c)                             \
	{                                                                                        \
		entry_function *next =                                                           \
			atomic_load_explicit(&entry_##symbol.unfollowed, memory_order_relaxed);  \
                                                                                                 \
		if (!next && (is_passed))                                                        \
			next = atomic_load_explicit(&entry_##symbol.next, memory_order_relaxed); \
		return next ? next(a, b, c) : follow_##symbol(a, b, c, ORIGIN);                  \
	}                                                                                        \
	static __attribute__((noinline)) void *follow_##symbol(uintptr_t a, uintptr_t b,         \
							       uintptr_t c, struct origin origin)

/* It may throw an exception, so the thread is not marked as inside it. */
#define ALLOCATES(symbol, size)                                                 \
	ENTRY_POINT(symbol, is_passed_over(size, ORIGIN))                       \
	{                                                                       \
		entry_function *next = next_of(&entry_##symbol, origin.caller); \
                                                                                \
		if (entry_##symbol.unfollowed)                                  \
			return next(a, b, c);                                   \
		return follow_block(next(a, b, c), size, origin);               \
	}

/* As posix_memalign(). */
#define ALLOCATES_INTO(symbol)                                                  \
	ENTRY_POINT(symbol, false)                                              \
	{                                                                       \
		void *error = next_of(&entry_##symbol, origin.caller)(a, b, c); \
                                                                                \
		if (!(int)(uintptr_t)error)                                     \
			follow_block(*(void **)a, c, origin);                   \
		return error;                                                   \
	}

#define RESIZES(symbol, size)                                                   \
	ENTRY_POINT(symbol, false)                                              \
	{                                                                       \
		entry_function *next = next_of(&entry_##symbol, origin.caller); \
                                                                                \
		if (!enter())                                                   \
			return next(a, b, c);                                   \
		const struct resizing old = begin_resizing((void *)a, size);    \
                                                                                \
		return leave_resized(old, next(a, b, c), size, origin);         \
	}

#define FREES(symbol)                                                    \
	ENTRY_POINT(symbol, !may_be_marked((void *)a))                   \
	{                                                                \
		tracker_freed((void *)a);                                \
		return next_of(&entry_##symbol, origin.caller)(a, b, c); \
	}

#endif
