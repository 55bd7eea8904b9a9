/* SPDX-License-Identifier: BSD-3-Clause */
/* Open kernel events, and the groups in which they are switched and read together. */
#include "count/group.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/error.h"
#include "ring/user_page.h"

#define CHILD_RETRIES 1000

/* What read() gives. Without PERF_FORMAT_GROUP the one value stands in place of the number. */
struct group_record {
	uint64_t number;
	uint64_t enabled;
	uint64_t running;
	uint64_t values[GROUP_MAX];
};

#define RECORD_HEAD offsetof(struct group_record, values)

static bool make_room(struct group *group)
{
	struct counter **members;

	if (group->count & (group->count - 1))
		return true; /* the array doubles at each power of two */
	members = realloc(group->members, (group->count ? 2 * group->count : 1) * sizeof(void *));
	if (members)
		group->members = members;
	return members != NULL;
}

int group_append(struct group *group, int fd, const struct fit *fit, uint32_t serial)
{
	struct counter *counter = make_room(group) ? malloc(sizeof(*counter)) : NULL;

	if (!counter) {
		close(fd);
		return refuse_memory();
	}
	*counter = (struct counter){ .group = group, .fd = fd, .serial = serial, .fit = *fit };
	group->members[group->count++] = counter;
	group->has_pages = false;
	group->tried_pages = false;
	return EVFIT_OK;
}

void group_truncate(struct group *group, uint32_t serial)
{
	while (group->count > 0 && group->members[group->count - 1]->serial >= serial) {
		struct counter *counter = group->members[--group->count];

		ring_unmap(&counter->ring);
		close(counter->fd);
		free(counter);
	}
}

int group_switch(const struct group *group, bool on)
{
	if (ioctl(group->members[0]->fd, on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0) !=
	    0)
		return refuse_errno(errno, on ? "enabling the events" : "disabling the events");
	return EVFIT_OK;
}

/* A precise event's register can lag a whole period, and top-down ones hold packed fractions. */
static bool suits_user_reads(const struct group *group)
{
	if (!HAVE_COUNTER_REGISTERS || !group->lane.pmu || group->lane.pmu->kind != PMU_CORE ||
	    group->lane.helper != HELPER_NONE || group->lane.cpu >= 0)
		return false;
	for (size_t i = 0; i < group->count; i++)
		if (group->members[i]->fit.attr.precise_ip)
			return false;
	return true;
}

void group_map_pages(struct group *group)
{
	if (group->tried_pages)
		return;
	group->tried_pages = true;
	if (!suits_user_reads(group))
		return;
	for (size_t i = 0; i < group->count; i++) {
		struct counter *counter = group->members[i];

		if (!counter->ring.page && !ring_try_map(&counter->ring, counter->fd, 0))
			return;
		if (!counter->ring.page->cap_user_rdpmc)
			return;
	}
	group->has_pages = true;
}

static bool refresh_from_pages(struct group *group)
{
	struct times *now = &group->times[NOW];

	if (!user_page_times(group->members[0]->ring.page, &now->running, &now->missed))
		return false;
	for (size_t i = 0; i < group->count; i++)
		if (!user_page_count(group->members[i]->ring.page, &group->members[i]->count[NOW]))
			return false;
	return true;
}

/* While a child's copy of an inherited group is being made or torn down, reads give ECHILD. */
static ssize_t read_record(int fd, struct group_record *record, size_t size)
{
	ssize_t length = read(fd, record, size);

	for (int retry = 0; length < 0 && errno == ECHILD && retry < CHILD_RETRIES; retry++) {
		sched_yield();
		length = read(fd, record, size);
	}
	return length;
}

int group_read(struct group *group, int64_t *since_reset)
{
	const struct counter *leader = group->members[0];
	const bool grouped = leader->fit.attr.read_format & PERF_FORMAT_GROUP;
	const size_t size = RECORD_HEAD + (grouped ? group->count * sizeof(uint64_t) : 0);
	struct group_record record; /* on the stack, since a signal handler may read meanwhile */
	const ssize_t length = read_record(leader->fd, &record, size);
	const uint64_t *counts = grouped ? record.values : &record.number;
	struct counter *const *members = group->members;

	group->evicted = length == 0;
	if (length != (ssize_t)size)
		return length == 0 ? EVFIT_OK
				   : refuse_errno(length < 0 ? errno : EIO, "reading the events");
	group->times[NOW].running = record.running;
	group->times[NOW].missed =
		record.enabled > record.running ? record.enabled - record.running : 0;
	for (size_t i = 0, count = group->count; i < count; i++) {
		members[i]->count[NOW] = counts[i];
		if (since_reset)
			since_reset[i] = (int64_t)(counts[i] - members[i]->count[AT_RESET]);
	}
	return EVFIT_OK;
}

int group_refresh(struct group *group, bool in_own_thread)
{
	if (in_own_thread && group->has_pages && refresh_from_pages(group))
		return EVFIT_OK;
	return group_read(group, NULL);
}

void group_mark(struct group *group, enum moment moment)
{
	group->times[moment] = group->times[NOW];
	for (size_t i = 0; i < group->count; i++)
		group->members[i]->count[moment] = group->members[i]->count[NOW];
}
