/* SPDX-License-Identifier: BSD-3-Clause */
/* Marks the blocks that are followed, so that free() passes over all others quickly. */
#include "shadow.h"

#include "sender.h"

enum {
	HALVES = 3,
	ACCOUNT_SHIFT = 2,
	/* Mapping each leaf by itself would scatter them among the program's mappings. */
	LEAVES_A_MAPPING = 8,
};

struct shadow_branch *_Atomic shadow_root[1 << (SHADOW_ADDRESS_BITS - SHADOW_BRANCH_BITS)];

static struct shadow_leaf *_Atomic spare_leaves[LEAVES_A_MAPPING];

static struct shadow_leaf *new_leaf(void)
{
	for (int i = 0; i < LEAVES_A_MAPPING; i++) {
		struct shadow_leaf *spare = atomic_exchange(&spare_leaves[i], NULL);

		if (spare)
			return spare;
	}
	struct shadow_leaf *leaves = map_private(LEAVES_A_MAPPING * sizeof(*leaves));

	for (int i = 1; leaves && i < LEAVES_A_MAPPING; i++)
		spare_leaves[i] = &leaves[i];
	return leaves;
}

/* The loser of a race leaves some address space unused. */
static __attribute__((noinline)) void add_tables(uint64_t address)
{
	struct shadow_branch *_Atomic *root = &shadow_root[address >> SHADOW_BRANCH_BITS];
	struct shadow_branch *no_branch = NULL;
	struct shadow_leaf *no_leaf = NULL;

	if (!*root)
		atomic_compare_exchange_strong(root, &no_branch, map_private(sizeof(**root)));
	if (*root)
		atomic_compare_exchange_strong(
			&(*root)->leaves[(uint16_t)(address >> SHADOW_LEAF_BITS)], &no_leaf,
			new_leaf());
}

/* 0 for a block that cannot be marked. */
static uint16_t half_of(uint64_t address)
{
	if (address % SHADOW_ALIGNMENT || address >> SHADOW_ADDRESS_BITS)
		return 0;
	return address & SHADOW_ALIGNMENT ? 2 : 1;
}

bool shadow_mark(const void *block, uint32_t account)
{
	const uint16_t half = half_of((uintptr_t)block);

	if (half && !shadow_of(block))
		add_tables((uintptr_t)block);

	_Atomic uint16_t *mark = shadow_of(block);
	uint16_t old = 0;

	if (!half || !mark)
		return false;
	while (!atomic_compare_exchange_weak(
		mark, &old, (uint16_t)(account << ACCOUNT_SHIFT | (old & HALVES) | half)))
		continue;
	return true;
}

bool shadow_unmark(const void *block, uint32_t *account)
{
	const uint16_t half = half_of((uintptr_t)block);
	_Atomic uint16_t *mark = shadow_of(block);
	uint16_t old = mark ? *mark : 0;

	while (old & half) {
		const uint16_t rest = (old & HALVES) == half ? 0 : (uint16_t)(old & ~half);

		if (atomic_compare_exchange_weak(mark, &old, rest)) {
			*account = old >> ACCOUNT_SHIFT;
			return true;
		}
	}
	return false;
}
