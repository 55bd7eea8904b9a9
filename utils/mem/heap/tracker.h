/* SPDX-License-Identifier: BSD-3-Clause */
/* Inside the sampled program: chooses the blocks to follow, and reports them. */
#ifndef MEM_HEAP_TRACKER_H
#define MEM_HEAP_TRACKER_H

#include <stdbool.h>
#include <stddef.h>

#include "channel.h"

/* None of these allocates, locks or changes errno. */

/* Smaller blocks are not followed. SIZE_MAX without a channel. */
extern size_t tracker_min_size;

void tracker_attach(void);
/* Reports a new block with the call stack from `caller` up, unless that site is too busy. */
bool tracker_report_block(enum heap_change change, const void *block, size_t size,
			  const void *caller);
/* Adds the process id. */
void tracker_send(struct heap_event *event);

/* The set of followed blocks, which lets free() pass over all others quickly. */
void tracker_remember(const void *block);
/* Whether the block was in the set. */
bool tracker_forget(const void *block);

enum {
	/* The set has a bit for every 8 bytes of address space, in leaves that come on demand. */
	ADDRESS_BITS = 48,
	LEAF_BITS = 30,
	GRAIN_BITS = 3,
	LEAF_BYTES = (1 << (LEAF_BITS - GRAIN_BITS)) / 8,
};

extern atomic_uchar *_Atomic tracker_leaves[];

/* NULL if the block's leaf does not exist. */
static inline atomic_uchar *tracker_byte_of(const void *block, unsigned char *bit)
{
	const uint64_t address = (uintptr_t)block;
	const size_t grain = (address & ((1 << LEAF_BITS) - 1)) >> GRAIN_BITS;
	atomic_uchar *leaf = address >> ADDRESS_BITS ? NULL : tracker_leaves[address >> LEAF_BITS];

	*bit = (unsigned char)(1 << grain % 8);
	return leaf ? &leaf[grain / 8] : NULL;
}

static inline bool tracker_follows(const void *block)
{
	unsigned char bit;
	const atomic_uchar *byte = tracker_byte_of(block, &bit);

	return byte && (atomic_load_explicit(byte, memory_order_relaxed) & bit);
}

#endif
