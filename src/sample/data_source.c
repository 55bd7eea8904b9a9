/* SPDX-License-Identifier: BSD-3-Clause */
/* Turns what each driver puts in perf_mem_data_src into one vocabulary. */
#include "sample/data_source.h"

#include <linux/perf_event.h>

#include "base/text.h"

#define FIELD(word, name, bits) \
	((uint32_t)((word) >> PERF_MEM_##name##_SHIFT) & ((1U << (bits)) - 1))

/* mem_hops, which older kernel headers lack. */
#define HOPS_SHIFT 43
#define HOPS_WITHIN_NODE 1

/* By mem_lvl_num; written as numbers because older kernel headers lack most of the names. */
static const uint8_t numbered_levels[16] = {
	[1] = EVFIT_LEVEL_L1,		[2] = EVFIT_LEVEL_L2,		[3] = EVFIT_LEVEL_L3,
	[4] = EVFIT_LEVEL_L4,		[5] = EVFIT_LEVEL_FILL_BUFFER, /* the L2's */
	[6] = EVFIT_LEVEL_OTHER_CACHE,				       /* memory-side */
	[7] = EVFIT_LEVEL_L1,					       /* L0 */
	[8] = EVFIT_LEVEL_UNCACHED,	[9] = EVFIT_LEVEL_FAR_MEMORY,  /* CXL */
	[10] = EVFIT_LEVEL_UNCACHED,				       /* I/O */
	[11] = EVFIT_LEVEL_OTHER_CACHE, [12] = EVFIT_LEVEL_FILL_BUFFER, [13] = EVFIT_LEVEL_RAM,
	[14] = EVFIT_LEVEL_FAR_MEMORY, /* persistent */
};

#define REMOTE_RAM (PERF_MEM_LVL_REM_RAM1 | PERF_MEM_LVL_REM_RAM2)
#define REMOTE_CACHE (PERF_MEM_LVL_REM_CCE1 | PERF_MEM_LVL_REM_CCE2)

static enum evfit_level level_of_mask(uint32_t mask)
{
	static const struct {
		uint16_t bits;
		uint8_t level;
	} levels[] = {
		{ PERF_MEM_LVL_IO | PERF_MEM_LVL_UNC, EVFIT_LEVEL_UNCACHED },
		{ PERF_MEM_LVL_LOC_RAM, EVFIT_LEVEL_RAM },
		{ REMOTE_CACHE, EVFIT_LEVEL_REMOTE_CACHE },
		{ PERF_MEM_LVL_L3, EVFIT_LEVEL_L3 },
		{ PERF_MEM_LVL_L2, EVFIT_LEVEL_L2 },
		{ PERF_MEM_LVL_LFB, EVFIT_LEVEL_FILL_BUFFER },
		{ PERF_MEM_LVL_L1, EVFIT_LEVEL_L1 },
	};

	/* IBS before Zen 4 cannot tell its own L3 from a neighbour's cache, and names both. */
	if ((mask & PERF_MEM_LVL_L3) && (mask & REMOTE_CACHE))
		return EVFIT_LEVEL_OTHER_CACHE;
	for (size_t i = 0; i < ARRAY_SIZE(levels); i++)
		if (mask & levels[i].bits)
			return levels[i].level;
	return EVFIT_LEVEL_UNKNOWN;
}

static enum evfit_level beyond(enum evfit_level missed)
{
	switch (missed) {
	case EVFIT_LEVEL_L1:
		return EVFIT_LEVEL_BEYOND_L1;
	case EVFIT_LEVEL_L2:
		return EVFIT_LEVEL_BEYOND_L2;
	case EVFIT_LEVEL_L3:
	case EVFIT_LEVEL_L4:
		return EVFIT_LEVEL_BEYOND_L3;
	default:
		return EVFIT_LEVEL_UNKNOWN;
	}
}

static enum evfit_level remote(enum evfit_level level)
{
	if (level == EVFIT_LEVEL_RAM)
		return EVFIT_LEVEL_REMOTE_RAM;
	if (level >= EVFIT_LEVEL_L1 && level <= EVFIT_LEVEL_OTHER_CACHE)
		return EVFIT_LEVEL_REMOTE_CACHE;
	return level;
}

enum evfit_level data_source_level(uint64_t word)
{
	const uint32_t mask = FIELD(word, LVL, 14);
	const bool hit = mask & PERF_MEM_LVL_HIT;
	const bool miss = mask & PERF_MEM_LVL_MISS;
	enum evfit_level level = numbered_levels[FIELD(word, LVLNUM, 4)];

	if (hit && miss)
		return EVFIT_LEVEL_UNKNOWN;
	if (level == EVFIT_LEVEL_UNKNOWN && (hit || miss))
		level = level_of_mask(mask);
	if (miss)
		return beyond(level);
	/* Intel numbers one kind of remote memory 3, for the cache that it missed. */
	if (hit && (mask & REMOTE_RAM) && level != EVFIT_LEVEL_FAR_MEMORY)
		return EVFIT_LEVEL_REMOTE_RAM;
	if (!FIELD(word, REMOTE, 1))
		return level;
	/* AMD and POWER call another core's cache remote, even within the node. */
	if (((word >> HOPS_SHIFT) & 7) == HOPS_WITHIN_NODE &&
	    remote(level) == EVFIT_LEVEL_REMOTE_CACHE)
		return EVFIT_LEVEL_OTHER_CACHE;
	return remote(level);
}

bool data_source_is_contended(uint64_t word)
{
	return FIELD(word, SNOOP, 5) & PERF_MEM_SNOOP_HITM;
}

enum evfit_access data_source_access(uint64_t word)
{
	switch (FIELD(word, OP, 5) & (PERF_MEM_OP_LOAD | PERF_MEM_OP_STORE)) {
	case PERF_MEM_OP_LOAD:
		return EVFIT_ACCESS_LOAD;
	case PERF_MEM_OP_STORE:
		return EVFIT_ACCESS_STORE;
	default:
		return EVFIT_ACCESS_UNKNOWN;
	}
}

enum evfit_tlb data_source_tlb(uint64_t word)
{
	switch (FIELD(word, TLB, 7) & (PERF_MEM_TLB_HIT | PERF_MEM_TLB_MISS)) {
	case PERF_MEM_TLB_HIT:
		return EVFIT_TLB_HIT;
	case PERF_MEM_TLB_MISS:
		return EVFIT_TLB_MISS;
	default:
		return EVFIT_TLB_UNKNOWN;
	}
}
