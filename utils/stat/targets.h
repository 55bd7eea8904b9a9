/* SPDX-License-Identifier: BSD-3-Clause */
/* What the counters are opened on: the command, threads, CPUs, and sockets for uncore events. */
#ifndef UTILS_STAT_TARGETS_H
#define UTILS_STAT_TARGETS_H

#include "counters.h"

enum target_kind {
	TARGET_COMMAND,
	TARGET_THREAD,
	TARGET_CPU,
	TARGET_SOCKETS, /* that of `cpu`, or with -1 all */
};

/* A counter on one target. */
struct slot {
	int index; /* in the set; negative if it is not there */
	struct evfit_coverage now, before;
};

struct target {
	enum target_kind kind;
	pid_t pid;
	int cpu;
	size_t scope; /* the part of the report that it adds to */
	struct evfit_set *set;
	struct slot *slots; /* one for each counter */
};

struct targets {
	struct target *list;
	size_t count;
	struct words scopes; /* the threads' names, or one empty name for the total */
};

/* Also tells each counter where it belongs. Returns an exit status; free the targets in any case.
 */
int find_targets(const struct stat_options *options, struct counters *counters,
		 struct targets *targets);
void free_targets(struct targets *targets);

bool counts_on(const struct counter *counter, const struct target *target);
/* False for one that has ended, even if nobody has collected it yet. */
bool thread_is_alive(pid_t thread);
bool process_is_alive(pid_t pid);

#endif
