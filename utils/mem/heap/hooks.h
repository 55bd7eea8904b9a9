/* SPDX-License-Identifier: BSD-3-Clause */
/* What the functions share that stand in front of the program's libraries. */
#ifndef MEM_HEAP_HOOKS_H
#define MEM_HEAP_HOOKS_H

#include <dlfcn.h>

#include "tracker.h"

#define EXPORTED __attribute__((visibility("default")))

enum {
	SLOW_TO_FILL = 16 * 1024,
	ALWAYS_FOLLOWED_WHEN_RESIZED = 64 * 1024,
};

enum hook_state {
	HOOKS_UNRESOLVED,
	HOOKS_IDLE, /* there is no channel, or a sanitizer must see the program's own calls */
	HOOKS_FOLLOWING,
};

#pragma GCC visibility push(hidden)

extern enum hook_state hook_state;
/* In an allocator or the tracker, whose own calls are not the program's. */
extern THREAD_LOCAL bool is_inside;

/* Finds the C library's allocation functions, and the channel. */
void resolve_hooks(void);
/* Unlike dlsym(), it leaves no error behind. */
void *find_symbol(void *library, const char *name);
/* For a block that was allocated outside enter() and leave(). Returns it. */
void *follow_block(void *block, size_t size, struct origin origin);
void resolve_allocator(void);
void describe_main_thread(void);

#pragma GCC visibility pop

/* If true, the call is to be followed, and leave() must end it. */
static inline bool enter(void)
{
	if (__builtin_expect(is_inside, false))
		return false;
	if (__builtin_expect(hook_state != HOOKS_FOLLOWING, false)) {
		if (hook_state == HOOKS_UNRESOLVED)
			resolve_hooks();
		if (hook_state != HOOKS_FOLLOWING)
			return false;
	}
	is_inside = true;
	return true;
}

static inline void leave(void)
{
	is_inside = false;
}

static inline void *leave_with(void *block, size_t size, struct origin origin)
{
	if (block && size)
		tracker_allocated(block, size, origin);
	leave();
	return block;
}

/* For a call that clears or copies a block, whose time belongs to that block. */
static inline void begin_filling(size_t size)
{
	if (size >= SLOW_TO_FILL)
		tracker_filling_since = sender_time();
}

static inline void *leave_filled(void *block, size_t size, struct origin origin)
{
	leave_with(block, size, origin);
	tracker_filling_since = 0;
	return block;
}

static inline struct resizing begin_resizing(const void *block, size_t size)
{
	const struct resizing old = tracker_before_resize(block);

	begin_filling(size);
	return old;
}

/* A buffer that grows in many steps is often kept, so its last step must not be missed. */
static inline void *leave_resized(struct resizing old, void *block, size_t size,
				  struct origin origin)
{
	tracker_after_resize(old, block || !size);
	if (!block || size < ALWAYS_FOLLOWED_WHEN_RESIZED)
		return leave_filled(block, size, origin);
	tracker_follow(block, size, origin);
	leave_filled(NULL, 0, origin);
	return block;
}

static inline size_t product(size_t count, size_t size)
{
	return __builtin_mul_overflow(count, size, &size) ? SIZE_MAX : size;
}

#endif
