/* SPDX-License-Identifier: BSD-3-Clause */
/* A map from address ranges to what lies there. A new range replaces whatever it covers. */
#include "ranges.h"

#include <search.h>
#include <stdlib.h>

#include "message.h"

/* Stored ranges are disjoint, so this is an order, in which a key equals all that it overlaps. */
static int compare(const void *left, const void *right)
{
	const struct range *a = left, *b = right;

	return a->end <= b->start ? -1 : b->end <= a->start;
}

static struct range *any_overlap(const struct ranges *ranges, uint64_t start, uint64_t end)
{
	const struct range key = { .start = start, .end = end };
	struct range **found = start < end ? tfind(&key, &ranges->tree, compare) : NULL;

	return found ? *found : NULL;
}

static void insert(struct ranges *ranges, uint64_t start, uint64_t end, struct occupant occupant)
{
	struct range *range = must(malloc(sizeof(*range)));

	*range = (struct range){ start, end, occupant, NULL, ranges->list };
	if (ranges->list)
		ranges->list->previous = range;
	ranges->list = range;
	must(tsearch(range, &ranges->tree, compare));
}

static void discard(struct ranges *ranges, struct range *range)
{
	tdelete(range, &ranges->tree, compare);
	if (range->next)
		range->next->previous = range->previous;
	*(range->previous ? &range->previous->next : &ranges->list) = range->next;
	free(range);
}

void ranges_erase(struct ranges *ranges, uint64_t start, uint64_t end)
{
	struct range *range;

	while ((range = any_overlap(ranges, start, end))) {
		const struct range old = *range;

		discard(ranges, range);
		if (old.start < start)
			insert(ranges, old.start, start, old.occupant);
		if (old.end > end)
			insert(ranges, end, old.end, old.occupant);
	}
}

void ranges_put(struct ranges *ranges, uint64_t start, uint64_t end, struct occupant occupant)
{
	if (start >= end)
		return;
	ranges_erase(ranges, start, end);
	insert(ranges, start, end, occupant);
}

const struct range *ranges_first(const struct ranges *ranges, uint64_t start, uint64_t end)
{
	const struct range *first = NULL, *lower;

	while ((lower = any_overlap(ranges, start, first ? first->start : end)))
		first = lower;
	return first;
}

const struct range *ranges_at(const struct ranges *ranges, uint64_t address)
{
	return any_overlap(ranges, address, address + 1);
}

void ranges_copy(struct ranges *to, const struct ranges *from)
{
	for (const struct range *range = from->list; range; range = range->next)
		ranges_put(to, range->start, range->end, range->occupant);
}

void ranges_clear(struct ranges *ranges)
{
	tdestroy(ranges->tree, free);
	*ranges = (struct ranges){ 0 };
}
