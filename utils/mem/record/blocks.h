/* SPDX-License-Identifier: BSD-3-Clause */
/* A map from addresses to heap blocks, for millions of them. A copy costs the same for any number.
 */
#ifndef MEM_BLOCKS_H
#define MEM_BLOCKS_H

#include <stdbool.h>
#include <stdint.h>

enum {
	/* A node splits only when it is full, so each level takes several times the blocks. */
	BLOCK_LEVELS = 20
};

struct block {
	uint64_t start, end;
	uint32_t group; /* the object that it is a part of */
	uint32_t born;	/* in milliseconds */
};

/* Starts out zeroed. The blocks are disjoint. */
struct blocks {
	struct block_node *root;
	/* The way to the leaf that was used last, which is mostly the one that is needed next. */
	struct block_step {
		struct block_node *node;
		uint32_t item;
	} path[BLOCK_LEVELS];
	uint32_t levels;    /* of the path; 0 if there is none */
	uint64_t low, high; /* the addresses that it leads to */
	bool owns_path;	    /* no copy shares a node of it */
};

/* The highest block that overlaps, or NULL. It lasts until the next change. */
const struct block *blocks_last(struct blocks *blocks, uint64_t start, uint64_t end);
/* It must overlap no other. */
void blocks_add(struct blocks *blocks, struct block block);
/* There must be a block that begins there. */
void blocks_remove(struct blocks *blocks, uint64_t start);
struct blocks blocks_copy(struct blocks *blocks);
void blocks_clear(struct blocks *blocks);

#endif
