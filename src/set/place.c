/* SPDX-License-Identifier: BSD-3-Clause */
/* Chooses the group for each kernel event, and opens it there. */
#include <stdlib.h>

#include "base/error.h"
#include "set/layout.h"

static bool is_slots_event(const struct fit *fit)
{
	return fit->pmu && fit->pmu->kind == PMU_CORE && fit->attr.type == fit->pmu->id.type &&
	       fit->attr.config == INTEL_SLOTS && !fit->attr.sample_period &&
	       pmu_has(fit->pmu, "events/slots");
}

static bool must_stand_alone(const struct request *request, const struct fit *fit)
{
	return fit->attr.pinned || fit->attr.exclusive ||
	       (request->sampled && fit_may_be_throttled(fit)) ||
	       !(fit->attr.read_format & PERF_FORMAT_GROUP) || fit->substitute != SUBSTITUTE_NONE ||
	       fit_served_by(fit, PMU_IBS) || fit_served_by(fit, PMU_CPUM_SF);
}

static enum helper leader_for(const struct fit *fit)
{
	if (is_slots_event(fit))
		return HELPER_SLOTS;
	return fit->helper == HELPER_PMC4 ? HELPER_NONE : fit->helper;
}

static struct group_key key_of(struct layout *layout, const struct request *request,
			       const struct fit *fit, uint32_t tag)
{
	const bool software = fit_is_software(fit) || fit_served_by(fit, PMU_SOFTWARE);
	static const struct pmu unlisted = { .id.name = "cpu", .kind = PMU_CORE }; /* no sysfs */
	struct group_key key = { .pid = fit->pid, .cpu = fit->cpu };

	if (!software) {
		key.pmu = fit->pmu ? fit->pmu : &unlisted;
		key.leader = leader_for(fit);
	}
	/* Only events that compete for counters gain by taking turns. */
	if (must_stand_alone(request, fit))
		key.tag = ++layout->last_tag;
	else if (!software && key.pmu->kind != PMU_CPUM_CF &&
		 (key.leader != HELPER_SLOTS || (tag & USER_GROUP)))
		key.tag = tag;
	return key;
}

static bool same_domain(const struct perf_event_attr *a, const struct perf_event_attr *b)
{
	return a->exclude_user == b->exclude_user && a->exclude_kernel == b->exclude_kernel;
}

static bool suits(const struct group *group, const struct group_key *key, const struct fit *fit)
{
	const struct group_key *own = &group->key;
	const bool takes_any_leader = key->leader == HELPER_NONE && (key->tag & USER_GROUP);

	/* Top-down metrics count in their leader's domain, whatever they ask. */
	if (key->leader == HELPER_SLOTS && !same_domain(&group->members[0]->fit.attr, &fit->attr))
		return false;
	return own->pmu == key->pmu && own->pid == key->pid && own->cpu == key->cpu &&
	       (own->leader == key->leader || takes_any_leader) && own->tag == key->tag &&
	       group->count < GROUP_MAX;
}

static struct group *group_for(struct layout *layout, const struct group_key *key,
			       const struct fit *fit)
{
	struct group **link = &layout->groups;
	struct group *group;

	for (; *link; link = &(*link)->next)
		if (suits(*link, key, fit))
			return *link;
	group = calloc(1, sizeof(*group));
	if (!group)
		return NULL;
	if (key->pmu)
		link = &layout->groups;
	group->key = *key;
	group->next = *link;
	*link = group;
	return group;
}

/* Slots and the helpers have one counter each, so a second event of the same code shares it. */
static struct counter *twin_in(const struct group *group, const struct fit *fit)
{
	for (size_t i = 0; group->key.pmu && i < group->count; i++) {
		const struct fit *other = &group->members[i]->fit;

		if ((group->members[i]->is_helper || is_slots_event(other)) && fit_is_raw(fit) &&
		    other->attr.config == fit->attr.config && same_domain(&other->attr, &fit->attr))
			return group->members[i];
	}
	return NULL;
}

int place_counter(struct layout *layout, const struct request *request, uint32_t tag,
		  struct counter **counter)
{
	struct group_key key;
	struct group *group;
	struct fit fit;
	const int status = policy_fit(request, &layout->target, &fit);

	if (status != EVFIT_OK)
		return status;
	key = key_of(layout, request, &fit, tag);
	group = group_for(layout, &key, &fit);
	if (!group)
		return refuse_memory();
	*counter = twin_in(group, &fit);
	if (*counter)
		return EVFIT_OK;
	return group_add(group, request, &layout->target, &fit, layout->serial, counter);
}

struct request cycles_beside(const struct fit *fit)
{
	struct request request = { .pmu = fit->pmu, .cpu = fit->cpu };

	request.attr.type = PERF_TYPE_HARDWARE;
	request.attr.config = PERF_COUNT_HW_CPU_CYCLES;
	request.attr.read_format = GROUP_READ_FORMAT;
	if (pmu_is_core_type(fit->pmu))
		request.attr.config |= (uint64_t)fit->pmu->id.type << EXTENDED_TYPE_SHIFT;
	return request;
}

/* For one CPU a clock will do. Only an event of its own PMU is confined to a type of core. */
int place_timekeeper(struct layout *layout, const struct counter *counter,
		     struct counter **timekeeper)
{
	struct request request = cycles_beside(&counter->fit);
	int status;

	request.attr.pinned = 1;
	if (request.cpu >= 0) {
		request.pmu = NULL;
		request.attr.type = PERF_TYPE_SOFTWARE;
		request.attr.config = PERF_COUNT_SW_CPU_CLOCK;
	}
	for (const struct group *group = layout->groups; group; group = group->next) {
		*timekeeper = group->members[0];
		if (group->keeps_time && group->key.pmu == request.pmu &&
		    group->key.cpu == request.cpu)
			return EVFIT_OK;
	}
	status = place_counter(layout, &request, 0, timekeeper);
	if (status == EVFIT_OK)
		(*timekeeper)->group->keeps_time = true;
	return status;
}

void place_undo(struct layout *layout, uint32_t serial)
{
	for (struct group **link = &layout->groups; *link;) {
		struct group *group = *link;

		group_truncate(group, serial);
		if (group->count > 0) {
			link = &group->next;
			continue;
		}
		*link = group->next;
		group_free(group);
	}
}
