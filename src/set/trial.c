/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The kernel checks a group against an empty PMU. Beside the NMI watchdog, or the set's other
 * groups, one that it accepted may never run. Only running it shows that.
 */
#include <time.h>
#include <unistd.h>

#include "set/layout.h"

/* Long enough for the kernel to give the group a turn beside another user of the PMU. */
#define PATIENCE_NS 25000000
/* Groups that merely take turns seem to run together in the window or two round a change. */
#define STEADY_WINDOWS 3

static bool is_core_group(const struct group *group)
{
	return group->key.pmu && group->key.pmu->kind == PMU_CORE;
}

static bool has_grown(const struct layout *layout, const struct group *group)
{
	return is_core_group(group) && group->members[group->count - 1]->serial == layout->serial;
}

static bool can_run_here(const struct group *group)
{
	const int here = sched_getcpu();

	if (group->key.pid == -1)
		return true;
	return group->key.pid == 0 && (group->key.cpu < 0 || group->key.cpu == here) &&
	       pmu_serves_cpu(group->key.pmu, here);
}

static bool is_on_trial(const struct layout *layout, const struct group *group)
{
	return is_core_group(group) && group->key.pid <= 0 && !layout->target.on_exec &&
	       (!layout->multiplex || has_grown(layout, group));
}

/* A group that cannot be run from here must at least leave room for the watchdog's cycles. */
static int leave_room_for_watchdog(const struct layout *layout, const struct group *group)
{
	const struct request cycles = cycles_beside(&group->members[0]->fit);
	struct fit spare;
	int fd;

	if (group->count < 2 || evfit_settings().watchdog_counters == 0 ||
	    policy_fit(&cycles, &layout->target, &spare) != EVFIT_OK)
		return EVFIT_OK;
	fd = policy_open_plain(&spare, group->members[0]->fd);
	if (fd >= 0)
		close(fd);
	return fd < 0 ? fd : EVFIT_OK;
}

/* The kernel found room for the add on an empty PMU. If it ran alone, the set is not to blame. */
static int refuse_starved(const struct layout *layout, const struct group *starved)
{
	for (const struct group *group = layout->groups; group; group = group->next)
		if (is_on_trial(layout, group) && group->members[0]->serial != layout->serial)
			return refuse_crowded(&starved->members[0]->fit);
	return refuse_busy(&starved->members[0]->fit);
}

static int64_t thread_time(void)
{
	struct timespec now = { 0, 0 };

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

/* Reads each group on trial, and names one that has not run since its last reading. */
static int watch(struct layout *layout, const struct group **starved)
{
	*starved = NULL;
	for (struct group *group = layout->groups; group; group = group->next) {
		const uint64_t before = group->times[NOW].running;
		const bool watched = is_on_trial(layout, group);
		const int status = watched ? group_read(group) : EVFIT_OK;

		if (status != EVFIT_OK)
			return status;
		if (watched && group->times[NOW].running == before && can_run_here(group))
			*starved = group;
	}
	return EVFIT_OK;
}

static int await_running(struct layout *layout)
{
	const struct group *starved;
	const struct group *last_starved;
	int status = watch(layout, &last_starved);
	int64_t deadline;
	int steady = 0;

	if (status != EVFIT_OK || !last_starved)
		return status;
	deadline = thread_time() + PATIENCE_NS;
	while (status == EVFIT_OK && steady < STEADY_WINDOWS) {
		if (steady == 0 && thread_time() > deadline)
			return refuse_starved(layout, last_starved);
		status = watch(layout, &starved);
		steady = starved ? 0 : steady + 1;
		last_starved = starved ? starved : last_starved;
	}
	return status;
}

static int switch_groups(const struct layout *layout, bool on)
{
	int status = EVFIT_OK;

	for (const struct group *group = layout->groups; group; group = group->next) {
		const int result = is_on_trial(layout, group) ? group_switch(group, on) : EVFIT_OK;

		status = status == EVFIT_OK ? result : status;
	}
	return status;
}

static int run(struct layout *layout)
{
	const struct group *starved;
	int status = watch(layout, &starved); /* the baseline */
	int stopped;

	if (status != EVFIT_OK)
		return status;
	status = switch_groups(layout, true);
	if (status == EVFIT_OK)
		status = await_running(layout);
	stopped = switch_groups(layout, false);
	return status == EVFIT_OK ? stopped : status;
}

int trial_run(struct layout *layout)
{
	bool worth_running = false;
	size_t grown = 0;

	for (const struct group *group = layout->groups; group; group = group->next) {
		int status = EVFIT_OK;
		bool runs;

		if (!has_grown(layout, group))
			continue;
		grown++;
		runs = is_on_trial(layout, group) && can_run_here(group);
		worth_running = worth_running || runs;
		/* The thread may move to the other core type before its trial is judged. */
		if (!runs || pmu_is_core_type(group->key.pmu))
			status = leave_room_for_watchdog(layout, group);
		if (status != EVFIT_OK)
			return status;
	}
	/* A formula that was split to take turns is not meant to run all at once. */
	if (layout->multiplex && grown > evfit_core_pmu_count())
		return EVFIT_OK;
	return worth_running ? run(layout) : EVFIT_OK;
}
