/* SPDX-License-Identifier: BSD-3-Clause */
/* A group: counters that the kernel schedules, switches and reads together. */
#include "counter/group.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/array.h"
#include "base/error.h"
#include "base/process.h"
#include "counter/substitute.h"
#include "ring/user_page.h"

#define CHILD_RETRIES 1000

static void set_count(struct group *group, size_t count)
{
	const struct counter *reader;
	size_t words;

	group->count = count;
	group->has_pages = false;
	group->tried_pages = false;
	if (count == 0)
		return;
	group->reads_at_once =
		!group->substitute && (group->members[0]->fit.attr.read_format & PERF_FORMAT_GROUP);
	if (group->reads_at_once) {
		reader = group->members[0];
		words = 2 * count;
	} else {
		reader = group->members[count - 1];
		words = reader->fit.attr.read_format & PERF_FORMAT_LOST ? 2 : 1;
	}
	group->fd = reader->fd;
	group->id = reader->id;
	group->record_size = offsetof(struct group_record, members) + words * sizeof(uint64_t);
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

/* The group takes over the descriptor, also on failure. */
static int append(struct group *group, struct counter member)
{
	struct counter *counter = make_room(group) ? malloc(sizeof(*counter)) : NULL;

	if (!counter) {
		if (member.fd >= 0)
			close(member.fd);
		return refuse_memory();
	}
	*counter = member;
	counter->group = group;
	counter->index = group->count;
	for (int moment = 0; moment < MOMENTS; moment++)
		group->counts[moment][counter->index] = 0;
	group->members[counter->index] = counter;
	set_count(group, group->count + 1);
	return EVFIT_OK;
}

/* `fd` is what an open returned, so it may be a refusal. */
static int append_event(struct group *group, int fd, const struct fit *fit, uint32_t serial)
{
	struct counter member = { .fd = fd, .serial = serial, .fit = *fit };
	int status;

	if (fd < 0)
		return fd;
	if (group->count == 0)
		group->forks = fork_count;
	/* A read of the leader tells its siblings' ids. */
	if ((group->count > 0 && group->reads_at_once) ||
	    ioctl(fd, PERF_EVENT_IOC_ID, &member.id) == 0)
		return append(group, member);
	status = refuse_errno(errno, "asking for the event's id");
	close(fd);
	return status;
}

static int leader_of(const struct group *group)
{
	return group->count > 0 ? group->members[0]->fd : -1;
}

static int add_helper(struct group *group, const struct fit *fit, uint32_t serial)
{
	const struct fit helper = policy_helper(fit);
	int status;

	for (size_t i = 0; i < group->count; i++)
		if (policy_can_help(&group->members[i]->fit, fit))
			return EVFIT_OK;
	status = append_event(group, policy_open_plain(&helper, leader_of(group)), &helper, serial);
	if (status == EVFIT_OK)
		group->members[group->count - 1]->is_helper = true;
	return status;
}

static int add_substitute(struct group *group, const struct fit *fit, uint32_t serial)
{
	const int status = substitute_open(fit, &group->substitute);

	if (status != EVFIT_OK)
		return status;
	return append(group, (struct counter){ .fd = -1, .serial = serial, .fit = *fit });
}

static int add_event(struct group *group, const struct request *request,
		     const struct target *target, struct fit *fit, uint32_t serial)
{
	const int status = fit->helper != HELPER_NONE ? add_helper(group, fit, serial) : EVFIT_OK;

	if (status != EVFIT_OK)
		return status;
	return append_event(group, policy_open(request, target, fit, leader_of(group)), fit,
			    serial);
}

int group_add(struct group *group, const struct request *request, const struct target *target,
	      struct fit *fit, uint32_t serial, struct counter **counter)
{
	int status;

	if (fit->substitute != SUBSTITUTE_NONE)
		status = add_substitute(group, fit, serial);
	else
		status = add_event(group, request, target, fit, serial);
	if (status == EVFIT_OK)
		*counter = group->members[group->count - 1];
	return status;
}

/* 0 for a descriptor that is no event. */
static uint64_t id_of(int fd)
{
	uint64_t id = 0;

	return fd >= 0 && ioctl(fd, PERF_EVENT_IOC_ID, &id) == 0 ? id : 0;
}

bool group_is_open(const struct group *group)
{
	return group->substitute || id_of(group->fd) == group->id;
}

static bool is_whole(const struct group *group, const struct group_record *record, ssize_t length)
{
	if (length != (ssize_t)group->record_size)
		return false;
	return (group->reads_at_once ? record->members[0].id : record->single.id) == group->id;
}

void group_truncate(struct group *group, uint32_t serial)
{
	while (group->count > 0 && group->members[group->count - 1]->serial >= serial) {
		struct counter *counter = group->members[group->count - 1];

		set_count(group, group->count - 1);
		ring_unmap(&counter->ring);
		if (counter->fd >= 0)
			close(counter->fd);
		free(counter);
	}
}

/* ThreadSanitizer does not see close_range(), and would report a race on the next use of a number.
 */
extern void thread_sanitizer(void) __asm__("__tsan_init") __attribute__((weak));

/* Neighbouring descriptors take one call, which pays for the calls that checked them. */
static void close_all(const struct group *group)
{
	const int first = group->members[0]->fd;
	size_t closed = 1;

	while (closed < group->count && group->members[closed]->fd == first + (int)closed)
		closed++;
	if (thread_sanitizer ||
	    syscall(SYS_close_range, (long)first, (long)first + (long)closed - 1, 0L) != 0)
		closed = 0;
	while (closed < group->count)
		close(group->members[closed++]->fd);
}

static bool lists_id(const struct group_record *record, uint64_t id)
{
	for (size_t i = 0; i < record->number; i++)
		if (record->members[i].id == id)
			return true;
	return false;
}

/* An event leaves its group when it is closed, unless a forked process has a copy of it. */
static void close_with_siblings(const struct group *group)
{
	struct group_record record;
	const ssize_t length = group_fetch(group, &record);

	if (is_whole(group, &record, length) && group->forks == fork_count) {
		close_all(group);
		return;
	}
	for (size_t i = 0; i < group->count; i++) {
		const uint64_t id = id_of(group->members[i]->fd);

		if (id != 0 && (length <= 0 || lists_id(&record, id)))
			close(group->members[i]->fd);
	}
}

/* A program may close descriptors that it does not own, and get their numbers for its own files. */
static void close_members(const struct group *group)
{
	if (group->reads_at_once && group->count > 1) {
		if (group_is_open(group))
			close_with_siblings(group);
		return;
	}
	for (size_t i = 0; !group->substitute && i < group->count; i++)
		if (id_of(group->members[i]->fd) == group->members[i]->id)
			close(group->members[i]->fd);
}

void group_free(struct group *group)
{
	if (!group)
		return;
	/* First, since a mapping too keeps an event in its group. */
	for (size_t i = 0; i < group->count; i++)
		ring_unmap(&group->members[i]->ring);
	close_members(group);
	substitute_close(group->substitute);
	for (size_t i = 0; i < group->count; i++)
		free(group->members[i]);
	for (int moment = 0; moment < MOMENTS; moment++)
		free(group->counts[moment]);
	free(group->members);
	free(group);
}

static int refuse_closed(void)
{
	evfit_refuse(EVFIT_ESYSTEM,
		     "close descriptors before the events are added, or start the set again",
		     "the program has closed the descriptors of these events");
	errno = EBADF;
	return EVFIT_ESYSTEM;
}

int group_switch(const struct group *group, bool on)
{
	const unsigned long request = on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE;

	if (group->fd < 0)
		return group->substitute ? substitute_switch(group->substitute, on)
					 : refuse_closed();
	if (ioctl(group->members[0]->fd, request, 0) == 0)
		return EVFIT_OK;
	if (errno == EBADF || errno == ENOTTY)
		return refuse_closed();
	return refuse_errno(errno, on ? "enabling the events" : "disabling the events");
}

/* A precise event's register can lag a whole period, and top-down ones hold packed fractions. */
static bool suits_user_reads(const struct group *group)
{
	if (!HAVE_COUNTER_REGISTERS || !group->key.pmu || group->key.pmu->kind != PMU_CORE ||
	    group->key.leader != HELPER_NONE || group->key.cpu >= 0)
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

/* For a read that gave anything but the group's record. */
static int explain_failure(struct group *group, ssize_t length)
{
	const int error = errno;

	if (!group_is_open(group)) {
		if (length > 0)
			lseek(group->fd, -length, SEEK_CUR); /* the bytes were the program's */
		group->fd = -1;
		return refuse_closed();
	}
	if (length < 0)
		return refuse_errno(error, "reading the events");
	if (length > 0)
		return refuse_closed(); /* a sibling is gone */
	group->evicted = true;
	return EVFIT_OK;
}

int group_absorb(struct group *group, struct group_record *record, ssize_t length)
{
	volatile uint64_t *counts = group->counts[NOW];

	/* While a child's copy of an inherited group is being made or torn down, reads fail. */
	for (int retry = 0; length < 0 && errno == ECHILD && retry < CHILD_RETRIES; retry++) {
		sched_yield();
		length = group_fetch(group, record);
	}
	if (!is_whole(group, record, length))
		return explain_failure(group, length);
	group->times[NOW].running = record->running;
	group->times[NOW].missed = rise(record->running, record->enabled);
	if (group->reads_at_once) {
		for (size_t i = 0, count = group->count; i < count; i++)
			counts[i] = record->members[i].count;
		return EVFIT_OK;
	}
	counts[group->count - 1] = record->number;
	if (group->members[group->count - 1]->fit.attr.read_format & PERF_FORMAT_LOST)
		group->lost[NOW] = record->single.lost;
	return EVFIT_OK;
}

int group_read(struct group *group)
{
	struct group_record record; /* on the stack, since a signal handler may read meanwhile */

	if (group->substitute)
		return substitute_read(group->substitute, &group->counts[NOW][0],
				       &group->times[NOW].running);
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
	group->lost[moment] = group->lost[NOW];
	copy_counts(group->counts[moment], group->counts[NOW], group->count);
}
