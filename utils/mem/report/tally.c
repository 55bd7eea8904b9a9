/* SPDX-License-Identifier: BSD-3-Clause */
/* Sums of samples, and what each kind of sample measures. */
#include "tally.h"

#include <math.h>
#include <stdlib.h>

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
	if (!parts->count || parts->items[parts->latest].number != number) {
		const uintptr_t key[] = { (uintptr_t)parts, number };
		bool added;
		size_t *position = table_get(index, key, sizeof(key), sizeof(*position), &added);

		if (added) {
			*position = parts->count;
			APPEND(parts)->number = number;
		}
		parts->latest = *position;
	}
	return &parts->items[parts->latest].tally;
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
