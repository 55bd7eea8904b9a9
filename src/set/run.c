/* SPDX-License-Identifier: BSD-3-Clause */
/* Starting, stopping and resetting a set. */
#include <stdatomic.h>

#include "base/process.h"
#include "set/set.h"

/* The kernel moves the groups on by one at each tick, which is 10 ms at the slowest. */
#define LONGEST_TURN_NS UINT64_C(20000000)
#define TURNS_OF_OTHER_USERS 4

static void mark(struct evfit_set *set, enum moment moment)
{
	for (struct group *group = set->layout.groups; group; group = group->next)
		group_mark(group, moment);
}

static void remember(struct evfit_set *set)
{
	for (struct tally *tally = set->layout.tallies; tally; tally = tally->next)
		if (tally->multiplexed)
			tally_remember(tally);
}

static void count_from_here(struct evfit_set *set)
{
	mark(set, AT_RESET);
	atomic_signal_fence(memory_order_seq_cst);
	set->resets++;
}

int evfit_set_reset(struct evfit_set *set)
{
	const int status = set_refresh(set);

	if (status != EVFIT_OK)
		return status;
	if (set->takes_turns)
		remember(set);
	count_from_here(set);
	return set->memory ? samplers_reset(set->memory) : EVFIT_OK;
}

static struct group *sole_group(const struct layout *layout)
{
	struct group *group = layout->groups;

	if (!group || group->next || group->count != layout->slot_count || !group->reads_at_once)
		return NULL;
	for (size_t slot = 0; slot < group->count; slot++)
		if (layout->slots[slot].plain != group->members[slot])
			return NULL;
	return group;
}

/* What holds from the first start until the set changes. */
static void prepare(struct evfit_set *set)
{
	struct layout *layout = &set->layout;
	uint64_t turns = TURNS_OF_OTHER_USERS;

	for (struct group *group = layout->groups; group; group = group->next) {
		if (layout->target.user_read)
			group_map_pages(group);
		turns += group->key.pmu != NULL;
	}
	for (struct tally *tally = layout->tallies; tally; tally = tally->next) {
		tally->patience = turns * LONGEST_TURN_NS;
		set->takes_turns = set->takes_turns || tally->multiplexed;
	}
	set->sole = set->memory ? NULL : sole_group(layout);
	set->fast_thread = set->sole && set->sole->has_pages ? layout->thread : 0;
}

/* Reading it also takes, in advance, the page faults of the first read. */
static int take_baseline(struct evfit_set *set)
{
	const int status = set_refresh(set);

	if (status != EVFIT_OK)
		return status;
	count_from_here(set);
	mark(set, AT_START);
	set->has_run = true;
	return EVFIT_OK;
}

static int enable_kind(const struct evfit_set *set, bool hardware)
{
	for (const struct group *group = set->layout.groups; group; group = group->next) {
		const bool waits = set->awaits_exec && !group->substitute &&
				   group->members[0]->fit.attr.enable_on_exec;
		int status;

		if (waits || (group->key.pmu != NULL) != hardware)
			continue;
		status = group_switch(group, true);
		if (status != EVFIT_OK)
			return status;
	}
	return EVFIT_OK;
}

/* Hardware last, so that it counts as little of this as can be. */
static int enable(struct evfit_set *set)
{
	int status;

	set->running = true;
	status = set->memory ? samplers_start(set->memory) : EVFIT_OK;
	if (status == EVFIT_OK)
		status = enable_kind(set, false);
	return status == EVFIT_OK ? enable_kind(set, true) : status;
}

/*
 * While groups are enabled one by one, the first ones run for a moment out of turn. Scaled up,
 * that moment would stand for a whole short region. So the baseline comes after it.
 */
static int begin_turns(struct evfit_set *set)
{
	int status = EVFIT_OK;

	if (set->has_run)
		remember(set);
	mark(set, AT_RESET);
	for (struct tally *tally = set->layout.tallies; tally; tally = tally->next)
		tally->history[AT_START] = tally->history[AT_RESET];
	status = enable(set);
	return status == EVFIT_OK ? take_baseline(set) : status;
}

static bool has_evicted_group(const struct layout *layout)
{
	for (const struct group *group = layout->groups; group; group = group->next)
		if (group->evicted)
			return true;
	return false;
}

static int disable(struct evfit_set *set)
{
	int status = EVFIT_OK;

	/* In a forked child, the descriptors are the parent's events. */
	for (const struct group *group = set->layout.groups;
	     group && set->layout.process == process_generation; group = group->next) {
		const int result = group_switch(group, false);

		status = status == EVFIT_OK ? result : status;
	}
	set->running = false;
	if (!set->memory || set->layout.process != process_generation)
		return status;

	const int result = samplers_stop(set->memory);

	return status == EVFIT_OK ? result : status;
}

static int begin(struct evfit_set *set)
{
	int status = set->layout.sampled ? overflow_restart(&set->layout) : EVFIT_OK;

	if (status != EVFIT_OK)
		return status;
	if (!set->has_run)
		prepare(set);
	set->frozen = false;
	if (set->takes_turns) {
		status = begin_turns(set);
	} else {
		status = take_baseline(set);
		if (status == EVFIT_OK)
			status = enable(set);
	}
	if (status != EVFIT_OK && set->running)
		disable(set);
	return status;
}

int evfit_set_start(struct evfit_set *set)
{
	int status = set->running ? set_require_stopped(set) : set_follow_caller(set);

	/* An evicted group cannot be read, so it would have no baseline. */
	if (status == EVFIT_OK && has_evicted_group(&set->layout))
		status = set_renew(set);
	if (status != EVFIT_OK)
		return status;
	status = begin(set);
	/* The program has closed the events, or a forked child has kept a removed one in its group.
	 */
	if (status == EVFIT_ESYSTEM) {
		status = set_renew(set);
		if (status == EVFIT_OK)
			status = begin(set);
	}
	if (status == EVFIT_OK)
		set->awaits_exec = false;
	return status;
}

int evfit_set_stop_as_read(struct evfit_set *set)
{
	if (!set->running)
		return evfit_refuse(EVFIT_EINVALID, "start the set first",
				    "the set is not running");
	set->frozen = set->takes_turns;
	return disable(set);
}

/* Disabling the groups one by one lets the last ones run out of turn too, so they are read first.
 */
int evfit_set_stop(struct evfit_set *set)
{
	const bool failed = set->running && set->takes_turns && set_refresh(set) != EVFIT_OK;
	const int status = evfit_set_stop_as_read(set);

	if (failed)
		set->frozen = false; /* so that a read fails too */
	return status;
}
