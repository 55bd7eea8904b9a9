/* SPDX-License-Identifier: BSD-3-Clause */
/* Re-arms one process within a share of its CPU time. All is safe in a signal handler. */
#ifndef EVFIT_SAMPLE_BUDGET_H
#define EVFIT_SAMPLE_BUDGET_H

#include "sample/method.h"

/* As many mappings as Linux allows by default. */
#define REGIONS_MAX 65530

/* Times are nanoseconds. */
struct subject {
	pid_t pid;
	clockid_t clock;
	int userfault;	       /* -1 for none */
	bool overdue;	       /* it has run too long without offering one */
	int64_t cpu_time;      /* at the last turn */
	int64_t credit;	       /* earned by running, spent on re-arming and on the faults */
	int64_t turn_costs[2]; /* the fixed costs of the last two turns */
	struct paging at_pass;
	int64_t charged; /* faults since that pass over the whole process */
};

struct turn {
	const struct method *method;
	int64_t fault_cost;
	int64_t percent;
	uint64_t largest_region; /* larger mappings are reservations, and nearly empty */
	struct region *regions;	 /* scratch space for REGIONS_MAX */
};

/* Returns how many pages it armed. Closes a userfaultfd that turns out to be stale. */
uint64_t budget_spend(struct subject *subject, const struct turn *turn);

#endif
