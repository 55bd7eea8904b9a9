/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Inside the sampled program: chooses the blocks to follow, and reports them.
 *
 * Blocks that stay are all followed, which costs in proportion to the program's memory. Those of
 * a site that keeps freeing what it got are followed only at a limited rate.
 */
#ifndef MEM_HEAP_TRACKER_H
#define MEM_HEAP_TRACKER_H

#include "call_stack.h"
#include "sender.h"
#include "shadow.h"

enum {
	/* Up to this size, allocators are so quick that there is no time to look at the stack. */
	SMALL_BLOCK = 1024,
	SMALL_ACCOUNT_BITS = 13,
};

/* A site that has used up its allowance in this tick, and the block that it keeps getting. */
struct busy_site {
	uint64_t site;
	uintptr_t start, end; /* both 0 for none */
	uint32_t moves_left;
	struct fingerprint fingerprint;
};

/* A thread that has some must look at every block, which may take the place of theirs. */
struct busy_sites {
	uint32_t tick; /* 0 while there are none */
	uint32_t count, scratch_blocks;
	struct busy_site *sites;
};

#pragma GCC visibility push(hidden)

/* The tick during which each account's blocks are passed over, and the current one. */
extern _Atomic uint32_t tracker_passed_over[1 << SMALL_ACCOUNT_BITS];
extern const _Atomic uint32_t *tracker_tick;
extern THREAD_LOCAL struct busy_sites tracker_busy;
/* When the calloc() or realloc() began that is under way, if that is worth knowing; else 0. */
extern THREAD_LOCAL uint64_t tracker_filling_since;

/* Nothing here allocates, locks or changes errno. */

/* With `follow`, there must be a channel. Otherwise all small blocks are passed over. */
void tracker_start(bool follow);
void tracker_allocated(const void *block, size_t size, struct origin origin);
/* Follows the block, however busy its site is. */
void tracker_follow(const void *block, size_t size, struct origin origin);
/* Call it before the block is freed. */
void tracker_freed(const void *block);
void tracker_end_thread(void);
/* These return the number for an event's `site`, which evfit has been told of. */
uint64_t tracker_site(struct origin origin);
uint64_t tracker_named_site(const char *name);

/* What realloc() must know of the block that it may or may not free. */
struct resizing {
	const void *block; /* NULL unless it was followed */
	uint32_t account;
	uint64_t time;
};

struct resizing tracker_before_resize(const void *block);
void tracker_after_resize(struct resizing resizing, bool freed);

#pragma GCC visibility pop

/* The stack pointer and the size tell most callers of a wrapper apart. */
static inline uint32_t small_account(size_t size, struct origin origin)
{
	const uint32_t key = (uint32_t)(origin.caller + (origin.frame << 9) + ((size | 15) << 18));

	return key * 0x9e3779b1 >> (32 - SMALL_ACCOUNT_BITS);
}

/* If so, the tracker need not hear of the block that is to come. */
static inline bool is_passed_over(size_t size, struct origin origin)
{
	if (__builtin_expect(size > SMALL_BLOCK, false))
		return false;

	const uint32_t tick = atomic_load_explicit(tracker_tick, memory_order_relaxed);
	const _Atomic uint32_t *passed_over = &tracker_passed_over[small_account(size, origin)];

	return __builtin_expect(atomic_load_explicit(passed_over, memory_order_relaxed) == tick &&
					!tracker_busy.tick,
				true);
}

/* NULL unless the call comes from one of this tick's busy sites. */
static inline const struct busy_site *busy_site_at(struct origin origin)
{
	const struct busy_site *site = tracker_busy.sites;

	if (__builtin_expect(tracker_busy.tick !=
				     atomic_load_explicit(tracker_tick, memory_order_relaxed),
			     false))
		return NULL;
	while (!has_fingerprint(&site->fingerprint, origin)) {
		if (++site >= tracker_busy.sites + tracker_busy.count)
			return NULL;
	}
	return site;
}

/* Nor need the tracker hear of a busy site that has got too many different blocks to tell of... */
static inline bool has_given_up(const struct busy_site *site)
{
	return !(site->moves_left | tracker_busy.scratch_blocks);
}

/* ...or that has got the same block again. */
static inline bool is_scratch_of(const struct busy_site *site, const void *block, size_t size)
{
	return site->start == (uintptr_t)block && site->start + size <= site->end;
}

static inline bool is_known_busy(const void *block, size_t size, struct origin origin)
{
	const struct busy_site *site = busy_site_at(origin);

	return site && (is_scratch_of(site, block, size) || has_given_up(site));
}

#endif
