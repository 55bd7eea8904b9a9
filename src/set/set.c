/* SPDX-License-Identifier: BSD-3-Clause */
/* A set's contents and options, and how they change without harm on failure. */
#include "set/set.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/error.h"
#include "base/process.h"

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
	if (set->running)
		evfit_set_stop(set);
	layout_clear(&set->layout);
	for (size_t i = 0; i < set->slot_count; i++)
		recipe_free(set->slots[i].recipe);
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
}

static void close_events(struct evfit_set *set)
{
	layout_clear(&set->layout);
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

int set_make_usable(struct evfit_set *set)
{
	return set->closed || set->layout.process != process_generation ? set_reopen(set)
									: EVFIT_OK;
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

int set_check_slot(const struct evfit_set *set, int slot)
{
	if (slot >= 0 && (size_t)slot < set->slot_count && set->slots[slot].recipe)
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
		EVFIT_EUNSUPPORTED,
		"give each thread a set of its own, or pass PAPI_OVERFLOW_FORCE_SW",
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
	if (status == EVFIT_OK)
		status = rebuild(set, target, multiplex);
	return status == EVFIT_OK ? status : give_up(set, status);
}

static int free_slot(struct evfit_set *set)
{
	struct slot *slots;

	for (size_t i = 0; i < set->slot_count; i++)
		if (!set->slots[i].recipe)
			return (int)i;
	slots = array_reserve(set->slots, set->slot_count, set->slot_count + 1, sizeof(*slots));
	if (!slots)
		return refuse_memory();
	slots[set->slot_count] = (struct slot){ .recipe = NULL };
	set->slots = slots;
	return (int)set->slot_count++;
}

/* A group counts one task, and a set the thread that added to it last. */
static int follow_this_thread(struct evfit_set *set)
{
	if (set->layout.target.pid == 0 && set->layout.thread_serial != thread_serial())
		return set_reopen(set);
	return set_make_usable(set);
}

/* Takes over the recipe. */
static int add_recipe(struct evfit_set *set, struct recipe *recipe)
{
	const struct slot slot = { .recipe = recipe };
	const int index = free_slot(set);
	int status = index < 0 ? index : follow_this_thread(set);

	if (status == EVFIT_OK)
		status = layout_add(&set->layout, (size_t)index, &slot);
	/* A context switch can swap an inherited group into a child, where nothing can join it. */
	if (status == EVFIT_ECONFLICT && set->layout.target.inherit && set_reopen(set) == EVFIT_OK)
		status = layout_add(&set->layout, (size_t)index, &slot);
	if (status != EVFIT_OK) {
		recipe_free(recipe);
		return status;
	}
	set->slots[index] = slot;
	forget_runs(set);
	return index;
}

int set_add_quietly(struct evfit_set *set, const char *name)
{
	struct recipe *recipe = NULL;
	int result = set_require_stopped(set);

	if (!name)
		name = "";
	if (result == EVFIT_OK)
		result = recipe_new(name, &recipe);
	if (result == EVFIT_OK)
		result = add_recipe(set, recipe);
	return result < 0 ? refusal_about(name) : result;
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

int set_try(struct evfit_set *set, const char *name)
{
	struct recipe *recipe = NULL;
	int status = recipe_new(name, &recipe);

	if (status == EVFIT_OK && !recipe->formula) {
		status = layout_check(&set->layout, recipe->terms[0]);
	} else if (status == EVFIT_OK) {
		status = layout_add(&set->layout, 0, &(struct slot){ .recipe = recipe });
		layout_clear(&set->layout);
	}
	recipe_free(recipe);
	return status == EVFIT_OK ? status : refusal_about(name);
}

/* Closing just its counters would not do: a forked child's copies keep them in their group. */
int evfit_set_remove(struct evfit_set *set, int slot)
{
	const int status = set->running ? set_require_stopped(set) : set_check_slot(set, slot);

	if (status != EVFIT_OK)
		return status;
	recipe_free(set->slots[slot].recipe);
	set->slots[slot] = (struct slot){ .recipe = NULL };
	set_reopen(set);
	return EVFIT_OK;
}

int evfit_set_sample(struct evfit_set *set, int slot, const struct evfit_sampling *sampling)
{
	int status = set->running ? set_require_stopped(set) : set_check_slot(set, slot);
	struct evfit_sampling before;

	if (status != EVFIT_OK)
		return status;
	if (sampling->period && set->slots[slot].recipe->formula)
		return evfit_refuse(EVFIT_EUNSUPPORTED,
				    "sample one of its terms, or pass PAPI_OVERFLOW_FORCE_SW",
				    "%.100s: a formula cannot overflow",
				    set->slots[slot].recipe->name);
	before = set->slots[slot].sampling;
	set->slots[slot].sampling = *sampling;
	if (!sampling->period) {
		set_reopen(set);
		return EVFIT_OK;
	}
	status = require_samples_reachable(&set->slots[slot], &set->layout.target);
	if (status == EVFIT_OK)
		status = rebuild(set, set->layout.target, set->layout.multiplex);
	if (status != EVFIT_OK) {
		set->slots[slot].sampling = before;
		return give_up(set, status);
	}
	set_log_decision(set, slot);
	return EVFIT_OK;
}
