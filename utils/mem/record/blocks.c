/* SPDX-License-Identifier: BSD-3-Clause */
/* A B-tree of heap blocks, whose copies share their nodes until one of them changes. */
#include "blocks.h"

#include <stdlib.h>
#include <string.h>

#include "message.h"

enum {
	FANOUT = 32
};

/* Both kinds begin with the lowest address in them. */
union item {
	struct block block;
	struct {
		uint64_t start;
		struct block_node *node;
	} child;
};

/* Nodes are never empty, and are not merged when they thin out. */
struct block_node {
	uint32_t owners;
	uint16_t count;
	bool is_leaf;
	union item items[FANOUT];
};

/* How many of its items begin at or below the address. */
static size_t rank_of(const struct block_node *node, uint64_t address)
{
	size_t low = 0;

	if (node->items[node->count - 1].block.start <= address)
		return node->count;
	for (size_t count = node->count; count > 1; count -= count / 2) {
		if (node->items[low + count / 2].block.start <= address)
			low += count / 2;
	}
	return low + (node->items[low].block.start <= address);
}

/* Makes the path lead to the leaf for that address, and returns the leaf. There must be a root. */
static struct block_node *seek(struct blocks *blocks, uint64_t address)
{
	struct block_node *node = blocks->root;

	if (blocks->levels && address >= blocks->low && address < blocks->high)
		return blocks->path[blocks->levels - 1].node;
	blocks->low = blocks->levels = 0;
	blocks->high = UINT64_MAX;
	blocks->owns_path = false;
	while (!node->is_leaf) {
		const size_t rank = rank_of(node, address), item = rank ? rank - 1 : 0;

		if (item)
			blocks->low = node->items[item].child.start;
		if (item + 1 < node->count)
			blocks->high = node->items[item + 1].child.start;
		blocks->path[blocks->levels++] = (struct block_step){ node, (uint32_t)item };
		node = node->items[item].child.node;
	}
	blocks->path[blocks->levels++] = (struct block_step){ node, 0 };
	return node;
}

const struct block *blocks_last(struct blocks *blocks, uint64_t start, uint64_t end)
{
	if (!blocks->root || start >= end)
		return NULL;

	const struct block_node *leaf = seek(blocks, end - 1);
	const size_t rank = rank_of(leaf, end - 1);

	return rank && leaf->items[rank - 1].block.end > start ? &leaf->items[rank - 1].block
							       : NULL;
}

static struct block_node *new_node(bool is_leaf, const union item *items, size_t count)
{
	struct block_node *node = must(malloc(sizeof(*node)));

	node->owners = 1;
	node->count = (uint16_t)count;
	node->is_leaf = is_leaf;
	memcpy(node->items, items, count * sizeof(*items));
	return node;
}

static union item as_child(struct block_node *node)
{
	return (union item){ .child = { node->items[0].block.start, node } };
}

/* The node, or a copy of it, that the caller alone may change. */
static struct block_node *unshare_node(struct block_node *node)
{
	if (node->owners == 1)
		return node;
	node->owners--;
	for (size_t i = 0; !node->is_leaf && i < node->count; i++)
		node->items[i].child.node->owners++;
	return new_node(node->is_leaf, node->items, node->count);
}

/* Returns the upper part if the node had to be split. */
static struct block_node *insert_item(struct block_node *node, size_t at, union item item)
{
	struct block_node *upper = NULL;

	if (node->count == FANOUT) {
		/* Heaps mostly grow upwards, which would leave each node half empty. */
		const size_t kept = at > FANOUT * 3 / 4 ? at - 1 : FANOUT / 2;

		upper = new_node(node->is_leaf, node->items + kept, FANOUT - kept);
		node->count = (uint16_t)kept;
		if (at > kept) {
			node = upper;
			at -= kept;
		}
	}
	memmove(node->items + at + 1, node->items + at, (node->count - at) * sizeof(item));
	node->items[at] = item;
	node->count++;
	return upper;
}

static struct block_node *seek_to_change(struct blocks *blocks, uint64_t address)
{
	struct block_node **link = &blocks->root;

	seek(blocks, address);
	for (size_t level = 0; !blocks->owns_path && level < blocks->levels; level++) {
		struct block_step *step = &blocks->path[level];

		step->node = *link = unshare_node(step->node);
		link = &step->node->items[step->item].child.node;
	}
	blocks->owns_path = true;
	return blocks->path[blocks->levels - 1].node;
}

/* Tells the nodes above that level where the one there begins now. */
static void update_starts(struct blocks *blocks, size_t level)
{
	const uint64_t start = blocks->path[level].node->items[0].block.start;

	while (level-- > 0) {
		const struct block_step *step = &blocks->path[level];

		step->node->items[step->item].child.start = start;
		if (step->item) {
			blocks->low = start;
			break;
		}
	}
}

void blocks_add(struct blocks *blocks, struct block block)
{
	if (!blocks->root) {
		blocks->root = new_node(true, &(union item){ block }, 1);
		return;
	}
	struct block_node *leaf = seek_to_change(blocks, block.start);
	const size_t rank = rank_of(leaf, block.start);
	struct block_node *upper = insert_item(leaf, rank, (union item){ block });
	size_t level = blocks->levels - 1;

	if (!rank)
		update_starts(blocks, level);
	if (!upper)
		return;
	while (upper && level-- > 0)
		upper = insert_item(blocks->path[level].node, blocks->path[level].item + 1,
				    as_child(upper));
	if (upper)
		blocks->root = new_node(
			false, (union item[]){ as_child(blocks->root), as_child(upper) }, 2);
	blocks->levels = 0;
}

void blocks_remove(struct blocks *blocks, uint64_t start)
{
	struct block_node *node = seek_to_change(blocks, start);
	const size_t leaf_level = blocks->levels - 1;
	size_t level = leaf_level, item = rank_of(node, start) - 1;

	for (; node->count == 1; item = blocks->path[level].item) {
		free(node);
		if (!level) {
			*blocks = (struct blocks){ 0 };
			return;
		}
		node = blocks->path[--level].node;
	}
	memmove(node->items + item, node->items + item + 1,
		(--node->count - item) * sizeof(*node->items));
	if (!item)
		update_starts(blocks, level);
	if (level != leaf_level)
		blocks->levels = 0;
}

struct blocks blocks_copy(struct blocks *blocks)
{
	if (blocks->root)
		blocks->root->owners++;
	blocks->owns_path = false;
	return *blocks;
}

static void release(struct block_node *node)
{
	if (--node->owners)
		return;
	for (size_t i = 0; !node->is_leaf && i < node->count; i++)
		release(node->items[i].child.node);
	free(node);
}

void blocks_clear(struct blocks *blocks)
{
	if (blocks->root)
		release(blocks->root);
	*blocks = (struct blocks){ 0 };
}
