/* SPDX-License-Identifier: BSD-3-Clause */
/* A group: counters that the kernel schedules, switches and reads together. */
#ifndef EVFIT_COUNTER_GROUP_H
#define EVFIT_COUNTER_GROUP_H

#include <unistd.h>

#include "counter/counter.h"

#define GROUP_MAX 256

#define COMMON_READ_FORMAT \
	(PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING | PERF_FORMAT_ID)
#define GROUP_READ_FORMAT (COMMON_READ_FORMAT | PERF_FORMAT_GROUP)
#define SINGLE_READ_FORMAT (COMMON_READ_FORMAT | PERF_FORMAT_LOST)

/* Not the time enabled: were a signal handler to update one of that pair, a gap would appear. */
struct times {
	uint64_t running;
	uint64_t missed; /* enabled, but off the PMU */
};

/* Events may share a group only if all this is the same. */
struct group_key {
	const struct pmu *pmu; /* NULL for software events, which go together */
	int32_t pid;
	int32_t cpu;
	enum helper leader; /* the kind of event that has to lead it */
	uint32_t tag;	    /* keeps apart what is to take turns on the counters, or must lead */
};

struct group {
	struct times times[MOMENTS];
	uint64_t *counts[MOMENTS]; /* of each member, side by side so that a read is one sweep */
	struct counter **members;  /* in the kernel's order, so the leader is first */
	size_t count;

	/* The event that is read: the leader, or without PERF_FORMAT_GROUP the last member. */
	int fd; /* -1 once the program is found to have closed it */
	uint64_t id;
	size_t record_size;
	bool reads_at_once; /* with PERF_FORMAT_GROUP */
	uint32_t forks;	    /* fork_count when its leader was opened */

	uint64_t lost[MOMENTS];	       /* samples, with PERF_FORMAT_LOST */
	struct substitute *substitute; /* where it gives the one member's count */
	struct group *next;
	struct group_key key;
	bool keeps_time; /* it is there only to tell how long the task was on its CPUs */
	bool has_pages;	 /* every member can be read from user space */
	bool tried_pages;
	bool evicted; /* a pinned group that lost its counters, and so its count */
};

/* What read() gives. */
struct group_record {
	uint64_t number; /* of members; without PERF_FORMAT_GROUP, the one event's count */
	uint64_t enabled;
	uint64_t running;
	union {
		struct {
			uint64_t count, id;
		} members[GROUP_MAX];
		struct {
			uint64_t id, lost;
		} single;
	};
};

static inline uint64_t counter_at(const struct counter *counter, enum moment moment)
{
	return counter->group->counts[moment][counter->index];
}

/*
 * Opens a form that policy_fit() gave, after its helper if the group has none. The form may change.
 * After a failure the helper may be left, for group_truncate().
 */
int group_add(struct group *group, const struct request *request, const struct target *target,
	      struct fit *fit, uint32_t serial, struct counter **counter);
/* Closes the members that came with this add or a later one, within the call that made them. */
void group_truncate(struct group *group, uint32_t serial);
/* Closes those members that the program has not. `group` may be NULL. */
void group_free(struct group *group);

/* Whether the program has left its descriptor alone. This takes a system call. */
bool group_is_open(const struct group *group);
int group_switch(const struct group *group, bool on);
/* Tries once; without pages the group is read by system call. */
void group_map_pages(struct group *group);

/* Updates the moment NOW. `in_own_thread` allows a user-space read. Safe in a signal handler. */
int group_refresh(struct group *group, bool in_own_thread);
/* The same, always by system call. */
int group_read(struct group *group);
void group_mark(struct group *group, enum moment moment);

/* The two halves of group_read(), for a caller that wants no frame between it and the kernel. */
static inline ssize_t group_fetch(const struct group *group, struct group_record *record)
{
	return read(group->fd, record, group->record_size);
}

int group_absorb(struct group *group, struct group_record *record, ssize_t length);

#endif
