/* SPDX-License-Identifier: BSD-3-Clause */
/* Open kernel events, and the groups in which they are switched and read together. */
#include "counter/group.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/array.h"
#include "base/error.h"
#include "ring/user_page.h"

#define CHILD_RETRIES 1000

static bool has_group_format(const struct group *group)
{
	return group->members[0]->fit.attr.read_format & PERF_FORMAT_GROUP;
}

static void set_count(struct group *group, size_t count)
{
	group->count = count;
	group->record_size = offsetof(struct group_record, values) +
			     (count && has_group_format(group) ? count * sizeof(uint64_t) : 0);
}

static bool make_room(struct group *group)
{
	const size_t count = group->count;
	struct counter **members;

	for (int moment = 0; moment < MOMENTS; moment++) {
		uint64_t *counts =
			array_reserve(group->counts[moment], count, count + 1, sizeof(*counts));

		if (!counts)
			return false;
		group->counts[moment] = counts;
	}
	members = array_reserve(group->members, count, count + 1, sizeof(void *));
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
	*counter = (struct counter){
		.group = group, .index = group->count, .fd = fd, .serial = serial, .fit = *fit
	};
	for (int moment = 0; moment < MOMENTS; moment++)
		group->counts[moment][counter->index] = 0;
	group->members[counter->index] = counter;
	group->leader = group->members[0]->fd;
	set_count(group, group->count + 1);
	group->has_pages = false;
	group->tried_pages = false;
	return EVFIT_OK;
}

void group_truncate(struct group *group, uint32_t serial)
{
	while (group->count > 0 && group->members[group->count - 1]->serial >= serial) {
		struct counter *counter = group->members[group->count - 1];

		set_count(group, group->count - 1);
		ring_unmap(&counter->ring);
		close(counter->fd);
		free(counter);
	}
}

void group_free(struct group *group)
{
	for (int moment = 0; moment < MOMENTS; moment++)
		free(group->counts[moment]);
	free(group->members);
	free(group);
}

int group_switch(const struct group *group, bool on)
{
	if (ioctl(group->leader, on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0) != 0)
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
		if (!user_page_count(group->members[i]->ring.page, &group->counts[NOW][i]))
			return false;
	return true;
}

/* Not memcpy(), which may leave a count half written when a signal handler comes to read it. */
static void copy_counts(volatile uint64_t *to, const uint64_t *from, size_t count)
{
	for (size_t i = 0; i < count; i++)
		to[i] = from[i];
}

int group_absorb(struct group *group, struct group_record *record, ssize_t length)
{
	const uint64_t *counts = has_group_format(group) ? record->values : &record->number;

	/* While a child's copy of an inherited group is being made or torn down, reads fail. */
	for (int retry = 0; length < 0 && errno == ECHILD && retry < CHILD_RETRIES; retry++) {
		sched_yield();
		length = group_fetch(group, record);
	}
	group->evicted = length == 0;
	if (length != (ssize_t)group->record_size)
		return length == 0 ? EVFIT_OK
				   : refuse_errno(length < 0 ? errno : EIO, "reading the events");
	group->times[NOW].running = record->running;
	group->times[NOW].missed =
		record->enabled > record->running ? record->enabled - record->running : 0;
	copy_counts(group->counts[NOW], counts, group->count);
	return EVFIT_OK;
}

int group_read(struct group *group)
{
	struct group_record record; /* on the stack, since a signal handler may read meanwhile */

	return group_absorb(group, &record, group_fetch(group, &record));
}

int group_refresh(struct group *group, bool in_own_thread)
{
	if (in_own_thread && group->has_pages && refresh_from_pages(group))
		return EVFIT_OK;
	return group_read(group);
}

void group_mark(struct group *group, enum moment moment)
{
	group->times[moment] = group->times[NOW];
	copy_counts(group->counts[moment], group->counts[NOW], group->count);
}
