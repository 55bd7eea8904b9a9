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

	for (size_t count = node->count; count > 1; count -= count / 2) {
		if (node->items[low + count / 2].block.start <= address)
			low += count / 2;
	}
	return low + (node->items[low].block.start <= address);
}

const struct block *blocks_last(const struct blocks *blocks, uint64_t start, uint64_t end)
{
	for (const struct block_node *node = blocks->root; node && start < end;) {
		const size_t rank = rank_of(node, end - 1);

		if (!rank)
			break;
		const union item *item = &node->items[rank - 1];

		if (node->is_leaf)
			return item->block.end > start ? &item->block : NULL;
		node = item->child.node;
	}
	return NULL;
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

static struct block_node *add_below(struct block_node *node, struct block block)
{
	const size_t rank = rank_of(node, block.start);

	if (node->is_leaf)
		return insert_item(node, rank, (union item){ block });

	const size_t at = rank ? rank - 1 : 0;
	struct block_node *child = unshare_node(node->items[at].child.node);
	struct block_node *upper = add_below(child, block);

	node->items[at] = as_child(child);
	return upper ? insert_item(node, at + 1, as_child(upper)) : NULL;
}

void blocks_add(struct blocks *blocks, struct block block)
{
	if (!blocks->root) {
		blocks->root = new_node(true, &(union item){ block }, 1);
		return;
	}
	blocks->root = unshare_node(blocks->root);

	struct block_node *upper = add_below(blocks->root, block);

	if (upper)
		blocks->root = new_node(
			false, (union item[]){ as_child(blocks->root), as_child(upper) }, 2);
}

/* Returns what takes the node's place: NULL if it has become empty. */
static struct block_node *remove_below(struct block_node *node, uint64_t start)
{
	const size_t at = rank_of(node, start) - 1;

	node = unshare_node(node);

	struct block_node *child =
		node->is_leaf ? NULL : remove_below(node->items[at].child.node, start);

	if (child) {
		node->items[at] = as_child(child);
		return node;
	}
	memmove(node->items + at, node->items + at + 1,
		(--node->count - at) * sizeof(*node->items));
	if (node->count)
		return node;
	free(node);
	return NULL;
}

void blocks_remove(struct blocks *blocks, uint64_t start)
{
	struct block_node *root = remove_below(blocks->root, start);

	blocks->root = root;
	if (root && !root->is_leaf && root->count == 1) {
		blocks->root = root->items[0].child.node;
		free(root);
	}
}

struct blocks blocks_copy(const struct blocks *blocks)
{
	if (blocks->root)
		blocks->root->owners++;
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
	blocks->root = NULL;
}
