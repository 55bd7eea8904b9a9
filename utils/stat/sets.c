/* SPDX-License-Identifier: BSD-3-Clause */
/* Opens, starts and reads the counters: one event set for each target. */
#include "sets.h"

#include <stdlib.h>

#include "commands.h"
#include "message.h"
#include "refusal.h"

static struct evfit_options options_for(const struct target *target, pid_t command)
{
	struct evfit_options options = {
		.size = sizeof(options),
		.pid = target->pid,
		.cpu = target->cpu,
		.domain = EVERY_DOMAIN,
		.flags = EVFIT_MULTIPLEX,
	};

	if (target->cpu >= 0)
		options.flags |= EVFIT_ON_CPU;
	if (target->kind == TARGET_THREAD)
		options.flags |= EVFIT_INHERIT;
	if (target->kind == TARGET_COMMAND) {
		options.flags |= EVFIT_INHERIT | EVFIT_ON_EXEC;
		options.pid = command;
	}
	return options;
}

static bool has_ended(const struct target *target)
{
	return target->kind == TARGET_THREAD && !thread_is_alive(target->pid);
}

static bool is_wanted(const struct counter *counter, const struct target *target)
{
	return !is_refused(counter) && !counter->on_other_rank && counts_on(counter, target);
}

static void add_alone(struct target *target, struct counter *counter, struct slot *slot)
{
	slot->index = evfit_set_add(target->set, counter->name);
	if (slot->index < 0 && !has_ended(target))
		refuse_counter(counter);
}

/* A member that is at fault itself gets its own cause, and the others the group's. */
static void refuse_group(struct target *target, struct counter *members, size_t count)
{
	struct counter group = { .name = "" };

	refuse_counter(&group);
	for (struct counter *member = members; member < members + count; member++) {
		const int slot = evfit_set_add(target->set, member->name);

		if (slot < 0) {
			refuse_counter(member);
			continue;
		}
		evfit_set_remove(target->set, slot);
		member->refusal = (struct evfit_refusal){
			EVFIT_ECONFLICT,
			format_text("its group cannot be counted: %s", group.refusal.cause),
			format_text("%s; or write {...}:W, so that the group may be split",
				    group.refusal.fix),
		};
	}
	free_refusal(&group.refusal);
}

static void add_group(struct target *target, struct counter *members, size_t count,
		      struct slot *slots)
{
	const char **names = must(calloc(count, sizeof(*names)));
	int *indices = must(calloc(count, sizeof(*indices)));
	size_t wanted = 0;
	bool together;

	for (size_t i = 0; i < count; i++)
		if (is_wanted(&members[i], target))
			names[wanted++] = members[i].name;
	together = wanted > 1 && evfit_set_add_group(target->set, names, wanted, indices) >= 0;
	if (!together && wanted > 1 && !members->weak && !has_ended(target))
		refuse_group(target, members, count);
	for (size_t i = 0, next = 0; i < count; i++) {
		if (!is_wanted(&members[i], target))
			continue;
		if (together)
			slots[i].index = indices[next++];
		else
			add_alone(target, &members[i], &slots[i]);
	}
	free(indices);
	free(names);
}

static size_t group_size(const struct counters *counters, size_t first)
{
	const size_t group = counters->list[first].group;
	size_t end = first + 1;

	while (group && end < counters->count && counters->list[end].group == group)
		end++;
	return end - first;
}

static int open_set(struct target *target, struct counters *counters, pid_t command)
{
	const struct evfit_options options = options_for(target, command);

	for (size_t i = 0; i < counters->count; i++)
		target->slots[i] = (struct slot){ .index = -1 };
	if (evfit_set_new(&options, &target->set) != EVFIT_OK)
		return has_ended(target) ? STATUS_OK : refused("nothing can be counted");
	for (size_t i = 0, size; i < counters->count; i += size) {
		size = group_size(counters, i);
		add_group(target, &counters->list[i], size, &target->slots[i]);
	}
	for (size_t i = 0; i < counters->count; i++) {
		struct counter *counter = &counters->list[i];
		const int index = target->slots[i].index;

		if (index >= 0 && !counter->decision &&
		    evfit_set_explain(target->set, index, &counter->decision) != EVFIT_OK)
			return refused(counter->name);
	}
	return STATUS_OK;
}

int open_sets(struct targets *targets, struct counters *counters, pid_t command)
{
	int status = STATUS_OK;

	for (size_t i = 0; status == STATUS_OK && i < targets->count; i++)
		status = open_set(&targets->list[i], counters, command);
	return status;
}

int start_sets(const struct targets *targets)
{
	for (size_t i = 0; i < targets->count; i++) {
		struct target *target = &targets->list[i];

		if (!target->set || evfit_set_start(target->set) == EVFIT_OK)
			continue;
		if (!has_ended(target))
			return refused("cannot start");
		evfit_set_free(target->set);
		target->set = NULL;
	}
	return STATUS_OK;
}

int stop_sets(const struct targets *targets)
{
	for (size_t i = 0; i < targets->count; i++)
		if (targets->list[i].set && evfit_set_stop(targets->list[i].set) != EVFIT_OK)
			return refused("cannot stop");
	return STATUS_OK;
}

static int read_set(const struct target *target, size_t count, int64_t *values)
{
	int status = evfit_set_read(target->set, values);

	/* The coverage tells which event that was. */
	if (status == EVFIT_ENOTCOUNTED)
		status = EVFIT_OK;
	for (struct slot *slot = target->slots; slot < target->slots + count; slot++) {
		slot->before = slot->now;
		if (status == EVFIT_OK && slot->index >= 0)
			status = evfit_set_coverage(target->set, slot->index, &slot->now);
	}
	return status;
}

int read_sets(const struct targets *targets, const struct counters *counters)
{
	int64_t *values = must(calloc(counters->count, sizeof(*values)));
	int status = EVFIT_OK;

	for (size_t i = 0; status == EVFIT_OK && i < targets->count; i++)
		if (targets->list[i].set)
			status = read_set(&targets->list[i], counters->count, values);
	free(values);
	return status == EVFIT_OK ? STATUS_OK : refused("cannot read the counts");
}

void close_sets(const struct targets *targets)
{
	for (size_t i = 0; i < targets->count; i++) {
		evfit_set_free(targets->list[i].set);
		targets->list[i].set = NULL;
	}
}
