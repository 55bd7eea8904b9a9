/* SPDX-License-Identifier: BSD-3-Clause */
/* Open kernel events, and the groups in which they are switched and read together. */
#ifndef EVFIT_COUNTER_GROUP_H
#define EVFIT_COUNTER_GROUP_H

#include <unistd.h>

#include "policy/policy.h"
#include "ring/ring.h"

#define GROUP_MAX 512
#define GROUP_READ_FORMAT \
	(PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING)

/* The kernel's counts are never reset, since that leaves the times alone. Baselines stand in. */
enum moment {
	NOW,
	AT_RESET,
	AT_START,
	MOMENTS,
};

/* Not the time enabled: were a signal handler to update one of that pair, a gap would appear. */
struct times {
	uint64_t running;
	uint64_t missed; /* enabled, but off the PMU */
};

struct counter {
	struct group *group;
	size_t index;	  /* among its members */
	struct ring ring; /* samples, or just the control page */
	int fd;
	uint32_t serial; /* of the add that opened it */
	struct fit fit;
};

/* Events may share a group only if all this is the same. */
struct lane {
	const struct pmu *pmu; /* NULL for software events, which go together */
	int32_t pid;
	int32_t cpu;
	enum helper helper;
	uint32_t bundle; /* keeps apart what is to take turns on the counters, or must lead */
};

struct group {
	struct times times[MOMENTS];
	uint64_t *counts[MOMENTS]; /* of each member, side by side so that a read is one sweep */
	struct counter **members;  /* in the kernel's order, so the leader is first */
	size_t count;
	size_t record_size;
	int leader; /* the first member's descriptor */
	struct group *next;
	struct lane lane;
	bool has_pages; /* every member can be read from user space */
	bool tried_pages;
	bool evicted; /* a pinned group that lost its counters, and so its count */
};

/* What read() gives. Without PERF_FORMAT_GROUP the one value stands in place of the number. */
struct group_record {
	uint64_t number;
	uint64_t enabled;
	uint64_t running;
	uint64_t values[GROUP_MAX];
};

static inline uint64_t counter_at(const struct counter *counter, enum moment moment)
{
	return counter->group->counts[moment][counter->index];
}

/* The group takes over the descriptor, also on failure. */
int group_append(struct group *group, int fd, const struct fit *fit, uint32_t serial);
/* Closes the members that came with this add or a later one. */
void group_truncate(struct group *group, uint32_t serial);
/* For a group with no members left. */
void group_free(struct group *group);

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
	return read(group->leader, record, group->record_size);
}

int group_absorb(struct group *group, struct group_record *record, ssize_t length);

#endif
