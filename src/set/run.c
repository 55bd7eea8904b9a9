/* SPDX-License-Identifier: BSD-3-Clause */
/* Starting, stopping, reading and resetting a set: the paths whose cost is the user's error. */
#include <stdatomic.h>

#include "base/process.h"
#include "ring/user_page.h"
#include "set/set.h"

static inline bool in_own_thread(const struct layout *layout)
{
	return layout->thread == thread_identity() && layout->process == process_generation;
}

int set_refresh(struct evfit_set *set)
{
	const bool own = in_own_thread(&set->layout);

	for (struct group *group = set->layout.groups; group; group = group->next) {
		const int status = group_refresh(group, own);

		if (status != EVFIT_OK)
			return status;
	}
	return EVFIT_OK;
}

static bool was_not_counted(const struct tally *tally)
{
	const struct interval run = tally_interval(tally, AT_START);

	return !tally->partial && run.running == 0 && run.enabled > 0;
}

int64_t set_value(struct evfit_set *set, size_t slot, enum moment since)
{
	const struct recipe *recipe = set->slots[slot].recipe;
	struct tally *const *terms = set->layout.bindings[slot].terms;
	uint64_t counts[EVFIT_TERMS_MAX] = { 0 };

	for (size_t i = 0; i < recipe->term_count; i++) {
		/* A formula with a term missing would pass for a measurement. */
		if (recipe->formula && was_not_counted(terms[i]))
			return 0;
		counts[i] = since == AT_RESET ? tally_read(terms[i], set->resets)
					      : tally_estimate(terms[i], since);
	}
	return recipe->formula ? formula_evaluate(recipe->formula, counts) : (int64_t)counts[0];
}

static bool ran_throughout(const struct group *group)
{
	return group->times[NOW].missed == group->times[AT_RESET].missed && !group->evicted;
}

static void compute_values(struct evfit_set *set, int64_t *values)
{
	for (size_t slot = 0; slot < set->layout.binding_count; slot++) {
		const struct binding *binding = &set->layout.bindings[slot];
		const struct counter *plain = binding->plain;

		if (plain && ran_throughout(plain->group) &&
		    counter_at(plain, NOW) >= counter_at(plain, AT_RESET))
			values[slot] =
				(int64_t)(counter_at(plain, NOW) - counter_at(plain, AT_RESET));
		else if (binding->terms)
			values[slot] = set_value(set, slot, AT_RESET);
	}
}

/* Apart, so that read_by_kernel() stays small. */
__attribute__((noinline)) static int read_groups(struct evfit_set *set, int64_t *values,
						 int failure)
{
	uint32_t resets;

	if (!set->has_run) {
		/* All that the counters hold is from trial runs. */
		for (size_t slot = 0; slot < set->slot_count; slot++)
			if (set->slots[slot].recipe)
				values[slot] = 0;
		return EVFIT_OK;
	}
	do {
		resets = set->resets;
		if (set_refresh(set) != EVFIT_OK)
			return failure;
		compute_values(set, values);
		atomic_signal_fence(memory_order_seq_cst);
	} while (resets != set->resets);
	return EVFIT_OK;
}

/*
 * Out of line, so that the user-space read needs no stack frame. It calls read() itself, since the
 * kernel's guards against speculation make the CPU mispredict each return after a system call.
 */
__attribute__((noinline)) static int read_by_kernel(struct evfit_set *set, int64_t *values,
						    int failure)
{
	const uint32_t resets = set->resets;
	struct group *group = set->sole;
	struct group_record record;
	ssize_t length;

	if (!group)
		return read_groups(set, values, failure);
	length = group_fetch(group, &record);
	if (length == (ssize_t)group->record_size && !group->evicted &&
	    record.enabled - record.running == group->times[AT_RESET].missed) {
		const uint64_t *base = group->counts[AT_RESET];
		uint64_t *now = group->counts[NOW];

		group->times[NOW] =
			(struct times){ record.running, record.enabled - record.running };
		for (size_t i = 0, count = group->count; i < count; i++) {
			now[i] = record.values[i];
			values[i] = (int64_t)(record.values[i] - base[i]);
		}
	} else if (group_absorb(group, &record, length) == EVFIT_OK) {
		compute_values(set, values);
	} else {
		return failure;
	}
	atomic_signal_fence(memory_order_seq_cst);
	return resets == set->resets ? EVFIT_OK : read_groups(set, values, failure);
}

int evfit_set_read_or(struct evfit_set *set, int64_t *values, int failure)
{
	const struct group *group = set->sole;
	const volatile uint64_t *bases;
	struct counter *const *members;
	user_page *page;
	size_t i;

	if (set->fast_thread != thread_identity() || set->layout.process != process_generation)
		return read_by_kernel(set, values, failure);
	/* The leader comes last, since only its times tell whether the group ran throughout. */
	bases = group->counts[AT_RESET];
	members = group->members;
	i = group->count;
	do {
		/* The baseline first, so that a handler's reset leaves the value positive. */
		const uint64_t base = bases[--i];
		uint64_t count;

		page = members[i]->ring.page;
		if (!user_page_count(page, &count))
			return read_by_kernel(set, values, failure);
		values[i] = (int64_t)(count - base);
	} while (i > 0);
	if (user_page_missed(page) != group->times[AT_RESET].missed)
		return read_by_kernel(set, values, failure);
	return EVFIT_OK;
}

int evfit_set_read(struct evfit_set *set, int64_t *values)
{
	return evfit_set_read_or(set, values, EVFIT_ESYSTEM);
}

static void mark(struct evfit_set *set, enum moment moment)
{
	for (struct group *group = set->layout.groups; group; group = group->next)
		group_mark(group, moment);
}

int evfit_set_reset(struct evfit_set *set)
{
	const int status = set_refresh(set);

	if (status != EVFIT_OK)
		return status;
	mark(set, AT_RESET);
	atomic_signal_fence(memory_order_seq_cst);
	set->resets++;
	return EVFIT_OK;
}

static struct group *sole_group(const struct layout *layout)
{
	struct group *group = layout->groups;

	if (!group || group->next || group->count != layout->binding_count ||
	    !(group->members[0]->fit.attr.read_format & PERF_FORMAT_GROUP))
		return NULL;
	for (size_t slot = 0; slot < group->count; slot++)
		if (layout->bindings[slot].plain != group->members[slot])
			return NULL;
	return group;
}

/* Reading the baseline also takes, in advance, the page faults of the first read. */
static int prepare(struct evfit_set *set)
{
	int status = set_make_usable(set);

	if (status != EVFIT_OK)
		return status;
	for (struct group *group = set->layout.groups; group && set->layout.target.user_read;
	     group = group->next)
		group_map_pages(group);
	status = overflow_restart(&set->layout);
	return status == EVFIT_OK ? evfit_set_reset(set) : status;
}

static int enable(const struct evfit_set *set, bool hardware)
{
	for (const struct group *group = set->layout.groups; group; group = group->next) {
		const bool waits = set->awaits_exec && group->members[0]->fit.attr.enable_on_exec;
		const int status = waits || (group->lane.pmu != NULL) != hardware
					   ? EVFIT_OK
					   : group_switch(group, true);

		if (status != EVFIT_OK)
			return status;
	}
	return EVFIT_OK;
}

int evfit_set_start(struct evfit_set *set)
{
	int status = set_require_stopped(set);

	if (status != EVFIT_OK)
		return status;
	status = prepare(set);
	/* A group that changed after a child inherited it, or kept a member open, is unreadable. */
	if (status == EVFIT_ESYSTEM && set_reopen(set) == EVFIT_OK)
		status = prepare(set);
	if (status != EVFIT_OK)
		return status;
	mark(set, AT_START);
	set->running = true;
	set->has_run = true;
	set->sole = sole_group(&set->layout);
	set->fast_thread = set->sole && set->sole->has_pages ? set->layout.thread : 0;
	/* Hardware last, so that it counts as little of this as can be. */
	status = enable(set, false);
	if (status == EVFIT_OK)
		status = enable(set, true);
	if (status != EVFIT_OK)
		evfit_set_stop(set);
	set->awaits_exec = false;
	return status;
}

int evfit_set_stop(struct evfit_set *set)
{
	int status = EVFIT_OK;

	if (!set->running)
		return evfit_refuse(EVFIT_EINVALID, "start the set first",
				    "the set is not running");
	/* In a forked child, the descriptors are the parent's events. */
	for (const struct group *group = set->layout.groups;
	     group && set->layout.process == process_generation; group = group->next) {
		const int result = group_switch(group, false);

		status = status == EVFIT_OK ? result : status;
	}
	set->running = false;
	return status;
}
