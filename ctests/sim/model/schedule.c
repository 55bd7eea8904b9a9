// SPDX-License-Identifier: BSD-3-Clause
// Decides which groups fit the counters, and for what share of the time each runs.
#include "model.h"

struct demand {
	const struct pmu *pmu;
	unsigned int fixed_taken;
	int general;
};

static void want(struct demand *demand, int generic)
{
	const unsigned int fixed = generic < 0 ? 0 : 1U << generic;

	if (fixed & demand->pmu->fixed & ~demand->fixed_taken)
		demand->fixed_taken |= fixed;
	else
		demand->general++;
}

static void want_group(struct demand *demand, const struct event *first)
{
	for (const struct event *event = first; event; event = event->sibling)
		if (event->pmu == demand->pmu && event->takes_counter)
			want(demand, event->generic);
}

static bool competes(const struct event *other, const struct event *leader)
{
	return other->leader == other && other->enabled && other->pid == leader->pid &&
	       other->cpu == leader->cpu;
}

/* ctx_sched_in() places pinned groups first, and the NMI watchdog is one: a cycles event. */
static struct demand standing_demand(const struct event *leader, const struct pmu *pmu)
{
	struct demand demand = { .pmu = pmu };

	/* POWER's has a timer of its own: HAVE_HARDLOCKUP_DETECTOR_ARCH. */
	if (setting("nmi_watchdog") && pmu->driver != &power_driver)
		want(&demand, PERF_COUNT_HW_CPU_CYCLES);
	for (const struct event *other = NULL; (other = event_after(other));)
		if (other != leader && other->attr.pinned && competes(other, leader))
			want_group(&demand, other);
	return demand;
}

/* The kernel tries a new group on an empty PMU, so it admits groups that will never run. */
int validate_group(struct event *event)
{
	struct demand demand = { .pmu = event->pmu };

	want_group(&demand, event->leader);
	if (event->leader != event)
		want_group(&demand, event);
	return demand.general > event->pmu->counters ? refuse(event, EINVAL, "validate_group") : 0;
}

static const struct pmu *counting_pmu(const struct event *leader)
{
	for (const struct event *event = leader; event; event = event->sibling)
		if (event->pmu->counters)
			return event->pmu;
	return NULL;
}

/* group_sched_in(): all of a group's events, or none. */
bool group_can_run(const struct event *leader)
{
	const struct pmu *pmu = counting_pmu(leader);
	struct demand demand;

	if (!pmu)
		return true;
	demand = standing_demand(leader, pmu);
	want_group(&demand, leader);
	return demand.general <= pmu->counters;
}

/* perf_rotate_context(): groups that do not fit together take turns. */
static double turn_share(const struct event *leader, const struct pmu *pmu)
{
	struct demand demand = standing_demand(leader, pmu);
	const int taken = demand.general;

	for (const struct event *other = NULL; (other = event_after(other));)
		if (!other->attr.pinned && competes(other, leader) && group_can_run(other))
			want_group(&demand, other);
	if (leader->attr.pinned || demand.general <= pmu->counters)
		return 1;
	return (double)(pmu->counters - taken) / (demand.general - taken);
}

static double group_share(const struct event *leader)
{
	const struct pmu *pmu = counting_pmu(leader);

	if (!pmu)
		return 1;
	if (!group_can_run(leader))
		return 0;
	/* An event bound to a CPU is on one type of core, and the host knows when it runs there. */
	return (leader->cpu < 0 ? pmu->share : 1) * turn_share(leader, pmu) *
	       (double)setting("running") / 100;
}

/*
 * A new share holds for all that has not been read yet. So groups that are enabled one after
 * another have one share for the whole run, and their scaled counts are exact.
 */
void reschedule(void)
{
	for (struct event *leader = NULL; (leader = event_after(leader));) {
		double share;

		if (leader->leader != leader || !leader->enabled)
			continue;
		share = group_share(leader);
		for (struct event *event = leader; event; event = event->sibling)
			event->share = share;
	}
}
