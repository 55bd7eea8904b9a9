/* SPDX-License-Identifier: BSD-3-Clause */
/* Sums of samples, and what each kind of sample measures. */
#include "tally.h"

#include <math.h>
#include <stdlib.h>

enum {
	/* The first few parts of a list are searched, and most lists have no more. */
	PARTS_UNINDEXED = 4
};

int tally_compare(const struct tally *a, const struct tally *b)
{
	if (a->weight != b->weight)
		return ORDER(b->weight, a->weight);
	return ORDER(b->first_touches, a->first_touches);
}

/* Agresti and Coull's interval, for as many equal samples as these unequal ones are worth. */
double tally_error(const struct tally *part, const struct tally *whole)
{
	if (!whole->samples)
		return 0;
	const double count = whole->weight * whole->weight / whole->squares;
	const double share = (part->weight / whole->weight * count + 2) / (count + 4);

	return whole->weight * 1.96 * sqrt(share * (1 - share) / (count + 4));
}

double percent(double part, double whole)
{
	return whole > 0 ? 100 * part / whole : 0;
}

struct tally *parts_get(struct parts *parts, struct table *index, uintptr_t number)
{
	for (size_t i = 0; i < parts->count && i < PARTS_UNINDEXED; i++) {
		if (parts->items[i].number == number)
			return &parts->items[i].tally;
	}
	size_t position = parts->count;

	if (parts->count >= PARTS_UNINDEXED) {
		const uintptr_t key[] = { (uintptr_t)parts, number };
		size_t *known = table_get(index, key, sizeof(key), sizeof(*known), NULL);

		if (!*known)
			*known = parts->count;
		position = *known;
	}
	if (position == parts->count)
		APPEND(parts)->number = number;
	return &parts->items[position].tally;
}

static int compare_parts(const void *left, const void *right)
{
	return tally_compare(&((const struct part *)left)->tally,
			     &((const struct part *)right)->tally);
}

void parts_sort(struct parts *parts)
{
	SORT(parts, compare_parts);
}

double parts_weight(const struct parts *parts)
{
	double weight = 0;

	for (size_t i = 0; i < parts->count; i++)
		weight += parts->items[i].tally.weight;
	return weight;
}
