/* SPDX-License-Identifier: BSD-3-Clause */
/* A process's heap blocks, and which of them make one object. */
#include "heap.h"

#include <stdlib.h>

enum {
	/* Once a site has freed this many large blocks, its next ones are temporaries too. */
	DEATHS_OF_TEMPORARIES = 4,
	/* A block is no temporary if it lives this many times as long as any did, and a while more.
	 */
	OUTLIVING_FACTOR = 4,
	OUTLIVING_MS = 250,
	/* The tracker renews a scratch block at each tick for as long as it is one. */
	OWN_LIFE_MS = 500,
	/* A thread's own blocks are its scratch blocks and one more. */
	BEING_FILLED = HEAP_SCRATCH_BLOCKS,
	OWN_BLOCKS,
};

/* Of one site's large blocks in one process. */
struct history {
	uint64_t serials;
	uint64_t first_size;
	bool sizes_differ;
	uint64_t starts[EQUAL_BLOCKS_TOLD_APART]; /* of the first blocks */
	uint64_t deaths;
	uint32_t temporaries; /* the group of the first that was freed */
	uint32_t longest_life;
};

struct known_site {
	struct call_site *site;
	uint32_t small_blocks; /* their group */
};

static uint32_t milliseconds(uint64_t time)
{
	return (uint32_t)(time / 1000000);
}

static uint32_t group_number(struct groups *groups, struct call_site *site, uint64_t serial)
{
	const uint64_t key[] = { (uintptr_t)site, serial };
	bool added;
	uint32_t *number = table_get(&groups->numbers, key, sizeof(key), sizeof(*number), &added);

	if (added) {
		*number = (uint32_t)groups->all.count;
		*APPEND(&groups->all) = (struct group){ site, serial, 0 };
	}
	return *number;
}

static struct group *group_of(const struct heap *heap, const struct block *block)
{
	return &heap->groups->all.items[block->group];
}

static uint64_t *bytes_of(struct heap *heap, uint64_t group)
{
	if (!heap->last_bytes || heap->last_group != group)
		heap->last_bytes =
			table_get(&heap->bytes, &group, sizeof(group), sizeof(uint64_t), NULL);
	heap->last_group = group;
	return heap->last_bytes;
}

static struct history *history_of(struct heap *heap, const struct call_site *site)
{
	return table_get(&heap->history, &site, sizeof(void *), sizeof(struct history), NULL);
}

static struct known_site *known_site(struct heap *heap, uint64_t number)
{
	return table_get(&heap->sites, &number, sizeof(number), sizeof(struct known_site), NULL);
}

void heap_define_site(struct heap *heap, uint64_t number, struct call_site *site)
{
	*known_site(heap, number) =
		(struct known_site){ site, group_number(heap->groups, site, 0) };
}

static void add(struct heap *heap, struct blocks *blocks, struct block block)
{
	struct group *group = group_of(heap, &block);
	uint64_t *bytes = bytes_of(heap, block.group);

	if (block.start >= block.end)
		return;
	blocks_add(blocks, block);
	*bytes += block.end - block.start;
	if (*bytes > group->most_bytes)
		group->most_bytes = *bytes;
}

/* A forked child has not counted the blocks that it began with. */
static void discard(struct heap *heap, struct blocks *blocks, struct block block)
{
	uint64_t *bytes = bytes_of(heap, block.group);

	blocks_remove(blocks, block.start);
	*bytes -= *bytes < block.end - block.start ? *bytes : block.end - block.start;
}

static void count_death(struct heap *heap, struct block block, uint64_t time)
{
	const struct group *group = group_of(heap, &block);

	if (!group->serial)
		return;
	struct history *history = history_of(heap, group->site);
	const uint32_t life = milliseconds(time) - block.born;

	if (!history->deaths++)
		history->temporaries = block.group;
	if (time && block.group == history->temporaries && life > history->longest_life)
		history->longest_life = life;
}

/* What a block has outside the range stays. */
static void erase(struct heap *heap, struct blocks *blocks, uint64_t start, uint64_t end)
{
	for (const struct block *found; (found = blocks_last(blocks, start, end));) {
		const struct block old = *found;

		discard(heap, blocks, old);
		if (old.start < start)
			add(heap, blocks, (struct block){ old.start, start, old.group, old.born });
		if (old.end > end)
			add(heap, blocks, (struct block){ end, old.end, old.group, old.born });
		if (old.start >= start && old.end <= end)
			count_death(heap, old, 0);
	}
}

void heap_erase(struct heap *heap, uint64_t start, uint64_t end)
{
	erase(heap, &heap->blocks, start, end);
	erase(heap, &heap->named, start, end);
}

static struct block regroup(struct heap *heap, struct block block, uint32_t group)
{
	discard(heap, &heap->blocks, block);
	block.group = group;
	add(heap, &heap->blocks, block);
	return block;
}

static void join_rows(struct heap *heap, const struct known_site *known,
		      const struct history *history)
{
	for (size_t i = 0; i < EQUAL_BLOCKS_TOLD_APART; i++) {
		const struct block *row =
			blocks_last(&heap->blocks, history->starts[i], history->starts[i] + 1);

		if (row && group_of(heap, row)->site == known->site)
			regroup(heap, *row, known->small_blocks);
	}
}

static uint32_t group_for(struct heap *heap, const struct known_site *known,
			  const struct heap_event *event)
{
	if (event->size < LARGE_BLOCK)
		return known->small_blocks;

	struct history *history = history_of(heap, known->site);

	if (!history->serials)
		history->first_size = event->size;
	history->sizes_differ |= event->size != history->first_size;
	if (!history->sizes_differ && history->serials == EQUAL_BLOCKS_TOLD_APART &&
	    !history->deaths) {
		join_rows(heap, known, history);
		history->serials = BLOCKS_TOLD_APART;
	}
	if (history->deaths >= DEATHS_OF_TEMPORARIES ||
	    (history->deaths && !*bytes_of(heap, history->temporaries)))
		return history->temporaries;
	if (history->serials == BLOCKS_TOLD_APART)
		return known->small_blocks;
	if (history->serials < EQUAL_BLOCKS_TOLD_APART)
		history->starts[history->serials] = event->address;
	return group_number(heap->groups, known->site, ++history->serials);
}

static struct block block_of(const struct heap_event *event, uint32_t group)
{
	return (struct block){ event->address, event->address + event->size, group,
			       milliseconds(event->time) };
}

static struct block *own_blocks(struct heap *heap, uint32_t tid)
{
	return table_get(&heap->own, &tid, sizeof(tid), OWN_BLOCKS * sizeof(struct block), NULL);
}

void heap_allocated(struct heap *heap, const struct heap_event *event, uint32_t tid)
{
	const struct known_site *known = known_site(heap, event->site);
	struct block *filled = heap->own.count ? &own_blocks(heap, tid)[BEING_FILLED] : NULL;

	if (known->site && event->change == HEAP_MAPPED)
		known->site->maps = true;
	heap_erase(heap, event->address, event->address + event->size);
	if (filled && filled->end && filled->start == event->address) {
		add(heap, &heap->blocks, block_of(event, filled->group));
		*filled = (struct block){ 0 };
	} else if (known->site) {
		add(heap, &heap->blocks, block_of(event, group_for(heap, known, event)));
	}
}

void heap_freed(struct heap *heap, const struct heap_event *event)
{
	const struct block *found = blocks_last(&heap->blocks, event->address, event->address + 1);

	/* A slow realloc() reports late, when the address may have a new owner. */
	if (!found || found->start != event->address ||
	    (int32_t)(found->born - milliseconds(event->time)) > 0)
		return;
	const struct block block = *found;

	discard(heap, &heap->blocks, block);
	count_death(heap, block, event->time);
	erase(heap, &heap->named, block.start, block.end);
}

static void set_own(struct heap *heap, struct block *block, const struct heap_event *event)
{
	const struct known_site *known = known_site(heap, event->site);

	*block = (struct block){ 0 };
	if (known->site && event->size)
		*block = block_of(event, group_for(heap, known, event));
}

void heap_scratch(struct heap *heap, const struct heap_event *event, uint32_t tid, uint64_t number)
{
	set_own(heap, &own_blocks(heap, tid)[number % HEAP_SCRATCH_BLOCKS], event);
}

void heap_filling(struct heap *heap, const struct heap_event *event, uint32_t tid)
{
	set_own(heap, &own_blocks(heap, tid)[BEING_FILLED], event);
}

void heap_unnamed(struct heap *heap, const struct heap_event *event)
{
	erase(heap, &heap->named, event->address, event->address + event->size);
}

void heap_named(struct heap *heap, const struct heap_event *event)
{
	const struct known_site *known = known_site(heap, event->site);

	heap_unnamed(heap, event);
	if (known->site)
		add(heap, &heap->named, block_of(event, known->small_blocks));
}

/* A block that was taken for a temporary becomes an object of its own once it has outlived them. */
static struct block reconsider(struct heap *heap, struct block block, uint32_t now)
{
	const struct group group = *group_of(heap, &block);

	if (!group.serial || *bytes_of(heap, block.group) <= block.end - block.start)
		return block;

	struct history *history = history_of(heap, group.site);

	if (history->serials == BLOCKS_TOLD_APART ||
	    now - block.born <= (uint64_t)OUTLIVING_FACTOR * history->longest_life + OUTLIVING_MS)
		return block;
	return regroup(heap, block, group_number(heap->groups, group.site, ++history->serials));
}

/* Other threads' blocks may have taken its place, so it holds only for its own thread. */
static bool find_own(struct heap *heap, uint32_t tid, uint32_t now, uint64_t address,
		     struct block *block)
{
	const struct block *own = heap->own.count ? own_blocks(heap, tid) : NULL;

	for (size_t i = 0; own && i < OWN_BLOCKS; i++) {
		*block = own[i];
		if (address >= block->start && address < block->end &&
		    now - block->born < OWN_LIFE_MS)
			return true;
	}
	return false;
}

bool heap_block_at(struct heap *heap, uint32_t tid, uint64_t time, uint64_t address,
		   struct occupant *occupant)
{
	const struct block *found;
	struct block block;

	if ((found = blocks_last(&heap->named, address, address + 1)))
		block = *found;
	else if ((found = blocks_last(&heap->blocks, address, address + 1)))
		block = reconsider(heap, *found, milliseconds(time));
	else if (!find_own(heap, tid, milliseconds(time), address, &block))
		return false;

	const struct group *group = group_of(heap, &block);

	*occupant = (struct occupant){
		.kind = OCCUPANT_BLOCK,
		.serial = group->serial,
		.origin = block.start,
		.size = block.end - block.start,
		.total = group->most_bytes,
		.source = group->site,
	};
	return true;
}

void heap_inherit(struct heap *child, struct heap *parent)
{
	child->blocks = blocks_copy(&parent->blocks);
	child->named = blocks_copy(&parent->named);
}

void heap_clear(struct heap *heap)
{
	blocks_clear(&heap->blocks);
	blocks_clear(&heap->named);
	table_free(&heap->sites);
	table_free(&heap->bytes);
	heap->last_bytes = NULL;
	table_free(&heap->history);
	table_free(&heap->own);
}

void groups_free(struct groups *groups)
{
	free(groups->all.items);
	table_free(&groups->numbers);
}
