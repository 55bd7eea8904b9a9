/* SPDX-License-Identifier: BSD-3-Clause */
/* Reading a set: the path whose cost is the user's error. */
#include <stdatomic.h>

#include "base/error.h"
#include "base/process.h"
#include "ring/user_page.h"
#include "set/set.h"

int set_refresh(struct evfit_set *set)
{
	const struct layout *layout = &set->layout;
	const bool forked = layout->process != process_generation;
	const bool own = !forked && layout->thread == thread_identity();

	/* The child would take its parent's counts for its own. */
	if (forked && layout->target.pid == 0 && !layout->target.inherit && set->has_run)
		return refuse_forked();
	for (struct group *group = layout->groups; group && !set->frozen; group = group->next) {
		const int status = group_refresh(group, own);

		if (status != EVFIT_OK)
			return status;
	}
	return EVFIT_OK;
}

int64_t set_value(struct evfit_set *set, size_t slot, enum moment since)
{
	const struct recipe *recipe = set->slots[slot].recipe;
	struct tally *const *terms = set->layout.slots[slot].terms;
	uint64_t counts[EVFIT_TERMS_MAX] = { 0 };

	for (size_t i = 0; i < recipe->term_count; i++) {
		/* A formula with a term missing would pass for a measurement. */
		if (recipe->formula && tally_is_unknown(terms[i], since))
			return 0;
		counts[i] = since == AT_RESET ? tally_read(terms[i], set->resets)
					      : tally_estimate(terms[i], since);
	}
	return recipe->formula ? formula_evaluate(recipe->formula, counts) : (int64_t)counts[0];
}

static int compute_value(struct evfit_set *set, size_t slot, int64_t *value)
{
	const struct recipe *recipe = set->slots[slot].recipe;

	*value = 0;
	for (size_t i = 0; i < recipe->term_count; i++)
		if (tally_check(set->layout.slots[slot].terms[i], set->resets) != EVFIT_OK)
			return refusal_about(recipe->name);
	*value = set_value(set, slot, AT_RESET);
	return EVFIT_OK;
}

static bool ran_throughout(const struct group *group)
{
	return group->times[NOW].missed == group->times[AT_RESET].missed && !group->evicted;
}

static int compute_values(struct evfit_set *set, int64_t *values)
{
	int status = EVFIT_OK;

	for (size_t slot = 0; slot < set->layout.slot_count; slot++) {
		const struct slot_counters *counters = &set->layout.slots[slot];
		const struct counter *plain = counters->plain;

		if (plain && ran_throughout(plain->group))
			values[slot] =
				(int64_t)rise(counter_at(plain, AT_RESET), counter_at(plain, NOW));
		else if (counters->terms && compute_value(set, slot, &values[slot]) != EVFIT_OK)
			status = EVFIT_ENOTCOUNTED;
	}
	return status;
}

/* Apart, so that read_by_kernel() stays small. */
__attribute__((noinline)) static int read_groups(struct evfit_set *set, int64_t *values,
						 evfit_failure *fail)
{
	uint32_t resets;
	int status;

	if (!set->has_run) {
		/* All that the counters hold is from trial runs. */
		for (size_t slot = 0; slot < set->slot_count; slot++)
			if (set->slots[slot].recipe || samplers_find(set->memory, slot))
				values[slot] = 0;
		return EVFIT_OK;
	}
	do {
		resets = set->resets;
		status = set_refresh(set);
		if (status == EVFIT_OK)
			status = compute_values(set, values);
		if (set->memory && samplers_read(set->memory, values) != EVFIT_OK)
			status = evfit_last_refusal()->status;
		atomic_signal_fence(memory_order_seq_cst);
	} while (resets != set->resets);
	return status == EVFIT_OK ? status : fail(status);
}

/*
 * Out of line, so that the user-space read needs no stack frame. It calls read() itself, since the
 * kernel's guards against speculation make the CPU mispredict each return after a system call.
 */
__attribute__((noinline)) static int read_by_kernel(struct evfit_set *set, int64_t *values,
						    evfit_failure *fail)
{
	const uint32_t resets = set->resets;
	struct group *group = set->sole;
	struct group_record record;
	ssize_t length;

	if (!group)
		return read_groups(set, values, fail);
	length = group_fetch(group, &record);
	if (length == (ssize_t)group->record_size && record.members[0].id == group->id &&
	    record.enabled - record.running == group->times[AT_RESET].missed) {
		const uint64_t *base = group->counts[AT_RESET];
		uint64_t *now = group->counts[NOW];

		group->times[NOW] =
			(struct times){ record.running, record.enabled - record.running };
		for (size_t i = 0, count = group->count; i < count; i++) {
			now[i] = record.members[i].count;
			values[i] = (int64_t)(record.members[i].count - base[i]);
		}
	} else {
		int status = group_absorb(group, &record, length);

		if (status == EVFIT_OK)
			status = compute_values(set, values);
		if (status != EVFIT_OK && resets == set->resets)
			return fail(status);
	}
	atomic_signal_fence(memory_order_seq_cst);
	return resets == set->resets ? EVFIT_OK : read_groups(set, values, fail);
}

int evfit_set_read_or(struct evfit_set *set, int64_t *values, evfit_failure *fail)
{
	const struct group *group = set->sole;
	const volatile uint64_t *bases;
	struct counter *const *members;
	user_page *page;
	size_t i;

	if (set->layout.process != process_generation)
		return read_groups(set, values, fail);
	if (set->fast_thread != thread_identity())
		return read_by_kernel(set, values, fail);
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
			return read_by_kernel(set, values, fail);
		values[i] = (int64_t)(count - base);
	} while (i > 0);
	if (user_page_missed(page) != group->times[AT_RESET].missed)
		return read_by_kernel(set, values, fail);
	return EVFIT_OK;
}

static int pass_on(int status)
{
	return status;
}

int evfit_set_read(struct evfit_set *set, int64_t *values)
{
	return evfit_set_read_or(set, values, pass_on);
}
