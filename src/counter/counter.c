/* SPDX-License-Identifier: BSD-3-Clause */
/* A counter: one open kernel event, with its ring, its baselines and its period. */
#include "counter/counter.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/ioctl.h>

#include "base/error.h"
#include "counter/group.h"

struct interval counter_interval(const struct counter *counter, enum moment since)
{
	const struct times *times = counter->group->times;
	const uint64_t running = rise(times[since].running, times[NOW].running);

	return (struct interval){
		.count = rise(counter_at(counter, since), counter_at(counter, NOW)),
		.enabled = running + rise(times[since].missed, times[NOW].missed),
		.running = running,
	};
}

int counter_restart_sampling(struct counter *counter)
{
	uint64_t period = counter->fit.attr.sample_period;

	counter->lost = 0;
	if (counter->ring.size > 0) {
		ring_begin(&counter->ring);
		counter->ring.tail = counter->ring.end;
		ring_release(&counter->ring);
	}
	/* Setting the period, even to what it was, drops what is left of the last one. */
	if (period > 1 && ioctl(counter->fd, PERF_EVENT_IOC_PERIOD, &period) != 0)
		return refuse_errno(errno, "restarting the sampling period");
	return EVFIT_OK;
}

int counter_open(const struct request *request, const struct target *target,
		 struct counter **counter)
{
	struct request alone = *request;
	struct group *group;
	struct fit fit;
	int status;

	alone.attr.read_format = SINGLE_READ_FORMAT;
	status = policy_fit(&alone, target, &fit);
	if (status != EVFIT_OK)
		return status;
	group = calloc(1, sizeof(*group));
	if (!group)
		return refuse_memory();
	status = group_add(group, &alone, target, &fit, 0, counter);
	if (status != EVFIT_OK)
		group_free(group);
	return status;
}

void counter_close(struct counter *counter)
{
	if (counter)
		group_free(counter->group);
}

int counter_start(struct counter *counter)
{
	int status = group_read(counter->group);

	if (status == EVFIT_OK && counter->group->times[NOW].running > 0)
		status = counter_restart_sampling(counter);
	if (status != EVFIT_OK)
		return status;
	group_mark(counter->group, AT_START);
	return group_switch(counter->group, true);
}

int counter_stop(struct counter *counter)
{
	return group_switch(counter->group, false);
}

int counter_read(struct counter *counter, struct reading *reading)
{
	const struct group *group = counter->group;
	const int status = group_read(counter->group);
	const struct interval run = counter_interval(counter, AT_START);

	/* The ring tells of a loss only once it has room again; the event's own count is prompt. */
	*reading = (struct reading){
		.count = run.count,
		.time_enabled = run.enabled,
		.time_running = run.running,
		.lost = counter->lost + rise(group->lost[AT_START], group->lost[NOW]),
	};
	return status;
}
