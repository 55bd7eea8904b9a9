/* SPDX-License-Identifier: BSD-3-Clause */
/* A set's contents and options, and how they change without harm on failure. */
#include "set/set.h"

#include <signal.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/error.h"
#include "base/process.h"
#include "base/sized.h"
#include "event/memory_names.h"
#include "sample/sampler.h"

static int read_options(const struct evfit_options *options, struct target *target, bool *multiplex)
{
	const int status = policy_target(options, target);

	if (status != EVFIT_OK)
		return status;
	*multiplex = options && (options->flags & EVFIT_MULTIPLEX);
	/* The kernel does not tell when a register belongs to another task or CPU. */
	target->user_read = target->pid == 0 && target->cpu < 0 && !target->inherit &&
			    !*multiplex && evfit_may_read_fast();
	return EVFIT_OK;
}

int evfit_set_new(const struct evfit_options *options, struct evfit_set **set)
{
	struct target target;
	bool multiplex = false;
	const int status = read_options(options, &target, &multiplex);
	struct evfit_set *fresh;

	if (status != EVFIT_OK)
		return status;
	fresh = calloc(1, sizeof(*fresh));
	if (!fresh)
		return refuse_memory();
	layout_init(&fresh->layout, &target, multiplex);
	fresh->awaits_exec = target.on_exec;
	*set = fresh;
	return EVFIT_OK;
}

void evfit_set_free(struct evfit_set *set)
{
	if (!set)
		return;
	/* A forked child's copies of the descriptors would keep the events, and their signals,
	 * alive. */
	for (const struct group *group = set->layout.groups; group && set->running;
	     group = group->next)
		if (set->layout.process == process_generation && group_is_open(group))
			group_switch(group, false);
	layout_clear(&set->layout);
	for (size_t i = 0; i < set->slot_count; i++) {
		recipe_free(set->slots[i].recipe);
		samplers_remove(&set->memory, i);
	}
	free(set->slots);
	free(set);
}

static int build(const struct evfit_set *set, const struct target *target, bool multiplex,
		 struct layout *layout)
{
	layout_init(layout, target, multiplex);
	for (size_t i = 0; i < set->slot_count; i++) {
		const struct slot *slot = &set->slots[i];

		if (slot->recipe && layout_add(layout, i, slot) != EVFIT_OK) {
			layout_clear(layout);
			return refusal_about(slot->recipe->name);
		}
	}
	return EVFIT_OK;
}

static void forget_runs(struct evfit_set *set)
{
	set->sole = NULL;
	set->fast_thread = 0;
	set->has_run = false;
	set->takes_turns = false;
	set->frozen = false;
}

static void close_events(struct evfit_set *set)
{
	layout_clear(&set->layout);
	samplers_close(set->memory);
	forget_runs(set);
	set->closed = true;
}

/* The old events stay open until the new ones are, unless they hold what the new ones need. */
static int rebuild(struct evfit_set *set, struct target target, bool multiplex)
{
	struct layout fresh;
	int status = build(set, &target, multiplex, &fresh);

	if (!set->closed && (status == EVFIT_EDESCRIPTORS || status == EVFIT_ELOCKED ||
			     status == EVFIT_ECONFLICT)) {
		close_events(set);
		status = build(set, &target, multiplex, &fresh);
	}
	if (status != EVFIT_OK)
		return status;
	close_events(set);
	if (set->memory)
		status = descendants_watch(&fresh.descendants, &target);
	if (status == EVFIT_OK)
		status = samplers_open(set->memory, set->slots, &target);
	if (status != EVFIT_OK) {
		samplers_close(set->memory);
		layout_clear(&fresh);
		return status;
	}
	set->layout = fresh;
	set->closed = false;
	set->awaits_exec = target.on_exec;
	return EVFIT_OK;
}

int set_reopen(struct evfit_set *set)
{
	const int status = rebuild(set, set->layout.target, set->layout.multiplex);

	if (status != EVFIT_OK)
		close_events(set);
	return status;
}

static int require_no_descendants(const struct evfit_set *set)
{
	/* A forked child has no use for what its parent counts. */
	if (set->layout.target.pid == 0 && set->layout.process != process_generation)
		return EVFIT_OK;
	return descendants_require_none(&set->layout.descendants);
}

int set_renew(struct evfit_set *set)
{
	const int status = require_no_descendants(set);

	return status == EVFIT_OK ? set_reopen(set) : status;
}

int set_follow_caller(struct evfit_set *set)
{
	const struct layout *layout = &set->layout;

	if (set->closed || layout->process != process_generation ||
	    (layout->target.pid == 0 && layout->thread_serial != thread_serial()))
		return set_renew(set);
	return EVFIT_OK;
}

/* Ends a change that failed: whatever it closed opens again, as it was. */
static int give_up(struct evfit_set *set, int status)
{
	evfit_log_refusal();
	if (set->closed)
		set_reopen(set);
	return status;
}

int set_require_stopped(const struct evfit_set *set)
{
	if (!set->running)
		return EVFIT_OK;
	return evfit_refuse(EVFIT_EINVALID, "stop the set first", "the set is running");
}

static bool is_taken(const struct evfit_set *set, size_t slot)
{
	return set->slots[slot].recipe || samplers_find(set->memory, slot);
}

int set_check_slot(const struct evfit_set *set, int slot)
{
	if (slot >= 0 && (size_t)slot < set->slot_count && is_taken(set, (size_t)slot))
		return EVFIT_OK;
	return evfit_refuse(EVFIT_EINVALID, "pass what evfit_set_add() returned",
			    "the set has no event in slot %d", slot);
}

/* The kernel maps no ring for an inherited event, and the children's signals would get lost. */
static int require_samples_reachable(const struct slot *slot, const struct target *target)
{
	if (!slot->recipe || !slot->sampling.period || (!target->inherit && target->pid == 0))
		return EVFIT_OK;
	return evfit_refuse(
		EVFIT_EUNSUPPORTED, "give each thread a set of its own",
		"%.100s: overflow works in the calling thread only, not with inherit or "
		"attach",
		slot->recipe->name);
}

int evfit_set_configure(struct evfit_set *set, const struct evfit_options *options)
{
	struct target target;
	bool multiplex = false;
	int status = set_require_stopped(set);

	if (status == EVFIT_OK)
		status = read_options(options, &target, &multiplex);
	for (size_t i = 0; status == EVFIT_OK && i < set->slot_count; i++)
		status = require_samples_reachable(&set->slots[i], &target);
	if (status == EVFIT_OK && target.inherit && target.pid == set->layout.target.pid)
		status = require_no_descendants(set);
	if (status == EVFIT_OK)
		status = rebuild(set, target, multiplex);
	return status == EVFIT_OK ? status : give_up(set, status);
}

static int free_slot(struct evfit_set *set)
{
	struct slot *slots;

	for (size_t i = 0; i < set->slot_count; i++)
		if (!is_taken(set, i))
			return (int)i;
	slots = array_reserve(set->slots, set->slot_count, set->slot_count + 1, sizeof(*slots));
	if (!slots)
		return refuse_memory();
	slots[set->slot_count] = (struct slot){ .recipe = NULL };
	set->slots = slots;
	return (int)set->slot_count++;
}

static int prepare_to_add(struct evfit_set *set)
{
	int status = set_require_stopped(set);

	if (status == EVFIT_OK)
		status = set_follow_caller(set);
	if (status != EVFIT_OK)
		return status;
	return set->layout.has_leftovers ? set_renew(set) : require_no_descendants(set);
}

static int add_counters(struct evfit_set *set, size_t index, const char *name, struct slot *slot)
{
	int status = recipe_new(name, &slot->recipe);

	if (status == EVFIT_OK)
		status = layout_add(&set->layout, index, slot);
	if (status != EVFIT_OK)
		recipe_free(slot->recipe);
	return status;
}

static int add_sampler(struct evfit_set *set, size_t index, const char *name)
{
	struct layout *layout = &set->layout;
	const int status = descendants_watch(&layout->descendants, &layout->target);

	return status == EVFIT_OK ? samplers_add(&set->memory, index, name, &layout->target)
				  : status;
}

static int add_slot(struct evfit_set *set, const char *name, uint32_t tag)
{
	struct slot slot = { .tag = tag };
	const int index = free_slot(set);
	int status = index;

	if (index >= 0 && is_memory_event(name))
		status = add_sampler(set, (size_t)index, name);
	else if (index >= 0)
		status = add_counters(set, (size_t)index, name, &slot);
	if (status != EVFIT_OK)
		return refusal_about(name);
	set->slots[index] = slot;
	forget_runs(set);
	return index;
}

static void empty_slot(struct evfit_set *set, int slot)
{
	if ((size_t)slot < set->layout.slot_count)
		layout_empty_slot(&set->layout, (size_t)slot);
	recipe_free(set->slots[slot].recipe);
	samplers_remove(&set->memory, (size_t)slot);
	set->slots[slot] = (struct slot){ .recipe = NULL };
	forget_runs(set);
}

int set_add_quietly(struct evfit_set *set, const char *name)
{
	if (!name)
		name = "";
	return prepare_to_add(set) == EVFIT_OK ? add_slot(set, name, 0) : refusal_about(name);
}

int evfit_set_add(struct evfit_set *set, const char *name)
{
	const int slot = set_add_quietly(set, name);

	if (slot < 0)
		evfit_log_refusal();
	else
		set_log_decision(set, slot);
	return slot;
}

int set_add_group_quietly(struct evfit_set *set, const char *const *names, size_t count, int *slots)
{
	const int status = prepare_to_add(set);
	const uint32_t first_serial = set->layout.serial + 1;
	const uint32_t tag = USER_GROUP | ++set->user_groups;

	for (size_t i = 0; status == EVFIT_OK && i < count; i++) {
		const int slot = add_slot(set, names[i] ? names[i] : "", tag);

		if (slot < 0) {
			while (i > 0)
				empty_slot(set, slots[--i]);
			layout_undo(&set->layout, first_serial);
			return slot;
		}
		slots[i] = slot;
	}
	return status;
}

int evfit_set_add_group(struct evfit_set *set, const char *const *names, size_t count, int *slots)
{
	const int status = set_add_group_quietly(set, names, count, slots);

	if (status != EVFIT_OK)
		evfit_log_refusal();
	for (size_t i = 0; status == EVFIT_OK && i < count; i++)
		set_log_decision(set, slots[i]);
	return status;
}

static int try_sampler(const struct evfit_set *set, const char *name)
{
	const struct evfit_sampler_options least = { .size = sizeof(least), .ring_bytes = 1 };
	struct evfit_sampler *sampler = NULL;
	const int status = sampler_open(name, &set->layout.target, &least, &sampler);

	evfit_sampler_free(sampler);
	return status == EVFIT_OK ? status : refusal_about(name);
}

/* Whether a formula's terms fit together depends on the set, and on the moment of the add. */
int set_try(struct evfit_set *set, const char *name)
{
	struct recipe *recipe = NULL;

	if (name && is_memory_event(name))
		return try_sampler(set, name);

	int status = recipe_new(name, &recipe);

	for (size_t i = 0; status == EVFIT_OK && i < recipe->term_count; i++)
		if (layout_check(&set->layout, recipe->terms[i]) != EVFIT_OK)
			status = refusal_about(recipe->terms[i]->name);
	recipe_free(recipe);
	return status == EVFIT_OK ? status : refusal_about(name);
}

static bool is_empty(const struct evfit_set *set)
{
	for (size_t i = 0; i < set->slot_count; i++)
		if (is_taken(set, i))
			return false;
	return true;
}

/* Closing just its counters would not do: a forked child's copies keep them in their group. */
int evfit_set_remove(struct evfit_set *set, int slot)
{
	const int status = set->running ? set_require_stopped(set) : set_check_slot(set, slot);

	if (status != EVFIT_OK)
		return status;
	empty_slot(set, slot);
	if (is_empty(set) || require_no_descendants(set) == EVFIT_OK)
		set_reopen(set);
	else
		set->layout.has_leftovers = true;
	return EVFIT_OK;
}

static int read_overflow_options(const struct evfit_overflow_options *given,
				 struct evfit_overflow_options *sampling)
{
	*sampling = (struct evfit_overflow_options){ .period = 0 };
	if (!given)
		return EVFIT_OK;
	copy_sized(sampling, sizeof(*sampling), given, given->size);
	if (given->size >= sizeof(*sampling) && sampling->delivery <= EVFIT_DELIVER_BATCHED &&
	    (!sampling->period || (sampling->signal > 0 && sampling->signal <= SIGRTMAX)))
		return EVFIT_OK;
	return evfit_refuse(EVFIT_EINVALID, "zero the options, then set their size and a signal",
			    "the overflow options have a wrong size, delivery or signal");
}

static int start_sampling(struct evfit_set *set, const struct slot *slot)
{
	const int status = require_samples_reachable(slot, &set->layout.target);

	if (status != EVFIT_OK)
		return status;
	if (slot->recipe && slot->recipe->formula)
		return evfit_refuse(EVFIT_EUNSUPPORTED, "sample one of its terms",
				    "%.100s: a formula cannot overflow", slot->recipe->name);
	return rebuild(set, set->layout.target, set->layout.multiplex);
}

int evfit_set_overflow(struct evfit_set *set, int slot,
		       const struct evfit_overflow_options *options)
{
	int status = set->running ? set_require_stopped(set) : set_check_slot(set, slot);
	struct evfit_overflow_options sampling;
	struct evfit_overflow_options before;

	if (status == EVFIT_OK)
		status = read_overflow_options(options, &sampling);
	if (status != EVFIT_OK)
		return status;
	before = set->slots[slot].sampling;
	set->slots[slot].sampling = sampling;
	if (!sampling.period) {
		if (before.period)
			set_reopen(set);
		return EVFIT_OK;
	}
	status = start_sampling(set, &set->slots[slot]);
	if (status != EVFIT_OK) {
		set->slots[slot].sampling = before;
		return give_up(set, status);
	}
	set_log_decision(set, slot);
	return EVFIT_OK;
}

struct evfit_sampler *evfit_set_sampler(struct evfit_set *set, int slot)
{
	const struct memory_slot *memory = samplers_find(set->memory, (size_t)slot);

	return memory ? memory->sampler : NULL;
}
