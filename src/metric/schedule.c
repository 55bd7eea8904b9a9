/* SPDX-License-Identifier: BSD-3-Clause */
/* Puts the events of metrics into groups that fit the counters. Only the kernel knows what fits. */
#include "metric/schedule.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/error.h"

static struct term_set joined(struct term_set set, const struct term_set *more)
{
	for (size_t i = 0; i < TERMS_MAX; i++)
		set.has[i] |= more->has[i];
	return set;
}

static size_t size_of(const struct term_set *set)
{
	size_t size = 0;

	for (size_t i = 0; i < TERMS_MAX; i++)
		size += set->has[i];
	return size;
}

static size_t count_missing(const struct term_set *group, const struct term_set *need)
{
	const struct term_set both = joined(*group, need);

	return size_of(&both) - size_of(group);
}

static int add_group(struct schedule *schedule, const struct term_set *group)
{
	struct term_set *groups = array_reserve(schedule->groups, schedule->count,
						schedule->count + 1, sizeof(*groups));

	if (!groups)
		return refuse_memory();
	groups[schedule->count++] = *group;
	schedule->groups = groups;
	return EVFIT_OK;
}

/* Tries first the groups that have most of the events already. */
static bool join_a_group(struct schedule *schedule, const struct terms *terms,
			 const struct term_set *need)
{
	const size_t size = size_of(need);

	for (size_t missing = 0; missing <= size; missing++) {
		for (size_t i = 0; i < schedule->count; i++) {
			struct term_set *group = &schedule->groups[i];
			const struct term_set both = joined(*group, need);

			if (count_missing(group, need) != missing ||
			    (missing > 0 && !terms_fit(terms, &both, true)))
				continue;
			*group = both;
			return true;
		}
	}
	return false;
}

static int place_together(struct schedule *schedule, const struct terms *terms,
			  const struct term_set *need)
{
	if (!terms_fit(terms, need, true) || join_a_group(schedule, terms, need))
		return EVFIT_OK;
	return add_group(schedule, need);
}

static int place_the_rest(struct schedule *schedule, const struct terms *terms,
			  const struct term_set *all)
{
	int status = EVFIT_OK;

	for (size_t i = 0; status == EVFIT_OK && i < terms->count; i++) {
		struct term_set alone = { { false } };

		alone.has[i] = true;
		if (all->has[i] && !join_a_group(schedule, terms, &alone))
			status = add_group(schedule, &alone);
	}
	return status;
}

int schedule_make(struct schedule *schedule, const struct terms *terms,
		  const struct term_set *needs, size_t need_count)
{
	struct term_set all = { { false } };
	int status = EVFIT_OK;

	for (size_t i = 0; i < need_count; i++)
		all = joined(all, &needs[i]);
	if (size_of(&all) == 0)
		return EVFIT_OK;
	if (terms_fit(terms, &all, false))
		return add_group(schedule, &all);
	/* The largest first, since the small ones often fit inside them. */
	for (size_t size = size_of(&all); size > 1; size--)
		for (size_t i = 0; status == EVFIT_OK && i < need_count; i++)
			if (size_of(&needs[i]) == size)
				status = place_together(schedule, terms, &needs[i]);
	return status == EVFIT_OK ? place_the_rest(schedule, terms, &all) : status;
}

size_t schedule_group_for(const struct schedule *schedule, const struct term_set *need, size_t term)
{
	size_t least_missing = SIZE_MAX;
	size_t best = 0;

	for (size_t i = 0; i < schedule->count; i++) {
		const size_t missing = count_missing(&schedule->groups[i], need);

		if (schedule->groups[i].has[term] && missing < least_missing) {
			least_missing = missing;
			best = i;
		}
	}
	return best;
}
