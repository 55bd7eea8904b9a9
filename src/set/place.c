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

static bool must_stand_alone(const struct fit *fit)
{
	return fit->attr.pinned || fit->attr.exclusive ||
	       !(fit->attr.read_format & PERF_FORMAT_GROUP) || fit_served_by(fit, PMU_IBS) ||
	       fit_served_by(fit, PMU_CPUM_SF);
}

static struct lane lane_of(struct layout *layout, const struct fit *fit, uint32_t bundle)
{
	const bool software = fit_is_software(fit) || fit_served_by(fit, PMU_SOFTWARE);
	static const struct pmu unlisted = { .id.name = "cpu", .kind = PMU_CORE }; /* no sysfs */
	struct lane lane = { .pid = fit->pid, .cpu = fit->cpu };

	if (!software) {
		lane.pmu = fit->pmu ? fit->pmu : &unlisted;
		lane.helper = is_slots_event(fit) ? HELPER_SLOTS : fit->helper;
	}
	/* Only events that compete for counters gain by taking turns. */
	if (must_stand_alone(fit))
		lane.bundle = ++layout->bundle;
	else if (!software && lane.pmu->kind != PMU_CPUM_CF && lane.helper != HELPER_SLOTS)
		lane.bundle = bundle;
	return lane;
}

static bool suits(const struct group *group, const struct lane *lane, const struct fit *fit)
{
	const struct lane *own = &group->lane;
	const struct perf_event_attr *leader = &group->members[0]->fit.attr;

	/* Top-down metrics count in their leader's domain, whatever they ask. */
	if (lane->helper == HELPER_SLOTS && (leader->exclude_user != fit->attr.exclude_user ||
					     leader->exclude_kernel != fit->attr.exclude_kernel))
		return false;
	return own->pmu == lane->pmu && own->pid == lane->pid && own->cpu == lane->cpu &&
	       own->helper == lane->helper && own->bundle == lane->bundle &&
	       group->count < GROUP_MAX;
}

static struct group *group_for(struct layout *layout, const struct lane *lane,
			       const struct fit *fit)
{
	struct group **link = &layout->groups;
	struct group *group;

	for (; *link; link = &(*link)->next)
		if (suits(*link, lane, fit))
			return *link;
	group = calloc(1, sizeof(*group));
	if (!group)
		return NULL;
	if (lane->pmu)
		link = &layout->groups;
	group->lane = *lane;
	group->next = *link;
	*link = group;
	return group;
}

static int open_helper(struct layout *layout, struct group *group, const struct fit *fit)
{
	const struct fit helper = policy_helper(fit);
	const int fd = policy_open_plain(&helper, -1);

	return fd < 0 ? fd : group_append(group, fd, &helper, layout->serial);
}

int place_counter(struct layout *layout, const struct request *request, uint32_t bundle,
		  struct counter **counter)
{
	struct fit fit;
	struct lane lane;
	struct group *group;
	int status = policy_fit(request, &layout->target, &fit);
	int fd;

	if (status != EVFIT_OK)
		return status;
	lane = lane_of(layout, &fit, bundle);
	group = group_for(layout, &lane, &fit);
	if (!group)
		return refuse_memory();
	if (group->count > 0 && lane.helper != fit.helper) {
		*counter = group->members[0]; /* slots has one counter, and the leader has it */
		return EVFIT_OK;
	}
	if (group->count == 0 && fit.helper != HELPER_NONE)
		status = open_helper(layout, group, &fit);
	if (status != EVFIT_OK)
		return status;
	fd = policy_open(request, &layout->target, &fit, group->count ? group->members[0]->fd : -1);
	status = fd < 0 ? fd : group_append(group, fd, &fit, layout->serial);
	if (status == EVFIT_OK)
		*counter = group->members[group->count - 1];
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
