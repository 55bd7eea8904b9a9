/* SPDX-License-Identifier: BSD-3-Clause */
/* A process's heap blocks, and which of them make one object. */
#ifndef MEM_HEAP_H
#define MEM_HEAP_H

#include "blocks.h"
#include "mem/heap/channel.h"
#include "ranges.h"
#include "sites.h"

enum {
	/* From this size up, a site's blocks that live at the same time are objects of their own.
	 */
	LARGE_BLOCK = 128 * 1024,
	BLOCKS_TOLD_APART = 64,
	/* With more than this, all of one size, they are the rows of one object. */
	EQUAL_BLOCKS_TOLD_APART = 32,
};

/* The blocks of one object. */
struct group {
	struct call_site *site;
	uint64_t serial;     /* 0 for all that are not told apart */
	uint64_t most_bytes; /* that any one process had at a time */
};

/* What all processes share. Starts out zeroed. */
struct groups {
	ARRAY(struct group) all;
	struct table numbers;
};

/* Starts out zeroed, but for the first. */
struct heap {
	struct groups *groups;
	struct blocks blocks, named;
	struct table sites; /* by the numbers that the process gave them */
	struct table bytes; /* by group */
	uint64_t *last_bytes, last_group;
	struct table history; /* of each site's large blocks */
	struct table own;     /* by thread, the blocks that hold only for it */
};

void heap_define_site(struct heap *heap, uint64_t number, struct call_site *site);
/* These take the event of that name. */
void heap_filling(struct heap *heap, const struct heap_event *event, uint32_t tid);
void heap_allocated(struct heap *heap, const struct heap_event *event, uint32_t tid);
void heap_freed(struct heap *heap, const struct heap_event *event);
void heap_scratch(struct heap *heap, const struct heap_event *event, uint32_t tid, uint64_t number);
void heap_named(struct heap *heap, const struct heap_event *event);
void heap_unnamed(struct heap *heap, const struct heap_event *event);
void heap_erase(struct heap *heap, uint64_t start, uint64_t end);

/* False if the thread found no known block there at that time. */
bool heap_block_at(struct heap *heap, uint32_t tid, uint64_t time, uint64_t address,
		   struct occupant *occupant);
/* The child must be empty. */
void heap_inherit(struct heap *child, struct heap *parent);
void heap_clear(struct heap *heap);
void groups_free(struct groups *groups);

#endif
