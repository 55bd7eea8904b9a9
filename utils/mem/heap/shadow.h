/* SPDX-License-Identifier: BSD-3-Clause */
/* Marks the blocks that are followed, so that free() passes over all others quickly. */
#ifndef MEM_HEAP_SHADOW_H
#define MEM_HEAP_SHADOW_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/*
 * There are 16 bits for each 32 bytes: for either half, whether a followed block begins there,
 * and the number of its account. The tables come on demand, a leaf for each MiB.
 */
enum {
	SHADOW_ACCOUNTS = 1 << 14,
	SHADOW_ALIGNMENT = 16,
	SHADOW_LEAF_BITS = 20,
	SHADOW_BRANCH_BITS = 36,
	SHADOW_ADDRESS_BITS = 52,
};

struct shadow_leaf {
	_Atomic uint16_t marks[1 << (SHADOW_LEAF_BITS - 5)];
};

struct shadow_branch {
	struct shadow_leaf *_Atomic leaves[1 << (SHADOW_BRANCH_BITS - SHADOW_LEAF_BITS)];
};

#pragma GCC visibility push(hidden)

extern struct shadow_branch *_Atomic shadow_root[1 << (SHADOW_ADDRESS_BITS - SHADOW_BRANCH_BITS)];

/* False if the block cannot be marked. */
bool shadow_mark(const void *block, uint32_t account);
/* False if it was not marked. */
bool shadow_unmark(const void *block, uint32_t *account);

#pragma GCC visibility pop

/* NULL if its leaf does not exist. */
static inline _Atomic uint16_t *shadow_of(const void *block)
{
	const uint64_t address = (uintptr_t)block;
	struct shadow_branch *branch = atomic_load_explicit(
		&shadow_root[(uint16_t)(address >> SHADOW_BRANCH_BITS)], memory_order_relaxed);

	if (__builtin_expect(!branch, false))
		return NULL;
	struct shadow_leaf *leaf = atomic_load_explicit(
		&branch->leaves[(uint16_t)(address >> SHADOW_LEAF_BITS)], memory_order_relaxed);

	return leaf ? &leaf->marks[(address >> 5) % (1 << (SHADOW_LEAF_BITS - 5))] : NULL;
}

static inline bool may_be_marked(const void *block)
{
	const _Atomic uint16_t *mark = shadow_of(block);

	return __builtin_expect(mark != NULL, true) &&
	       __builtin_expect(atomic_load_explicit(mark, memory_order_relaxed) != 0, false);
}

#endif
