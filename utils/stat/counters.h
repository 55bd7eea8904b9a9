/* SPDX-License-Identifier: BSD-3-Clause */
/* The events that evfit stat counts: the user's, the default ones, and those of the metrics. */
#ifndef UTILS_STAT_COUNTERS_H
#define UTILS_STAT_COUNTERS_H

#include <evfit.h>

#include "options.h"

/* What evfit stat asks for. The policy narrows it for a user who may not have it all. */
#define EVERY_DOMAIN \
	(EVFIT_DOMAIN_USER | EVFIT_DOMAIN_KERNEL | EVFIT_DOMAIN_HYPERVISOR | EVFIT_DOMAIN_OPEN)

#define SMI_CYCLES "SMI_CYCLES"
#define UNFROZEN_CYCLES "msr/aperf/"

struct counter {
	const char *name;
	const char *label;	  /* shown in place of the name; may be NULL */
	const char *metric_label; /* what the metrics' formulas call it; may be NULL */
	size_t group;		  /* neighbours with the same number, unless 0, count together */
	bool weak;		  /* its group is split if it does not fit */
	bool hidden;		  /* it only feeds a metric */
	bool typed;		  /* the user named it */

	bool whole_machine; /* an uncore event, which follows no task */
	bool on_other_rank; /* which counts it for the whole node */
	cpu_set_t cpus;	    /* where whole CPUs are counted, those to open it on */

	struct evfit_refusal refusal;
	struct evfit_decision *decision; /* on the first thread or CPU that has it */
};

struct counters {
	struct counter *list;
	size_t count;
	struct evfit_metrics *metrics; /* may be NULL */
	bool default_metrics;	       /* the machine's own, which nobody asked for */
};

/* Returns an exit status. Free the counters in any case. */
int choose_counters(const struct stat_options *options, struct counters *counters);
/* Once they have been opened: says why the run would be wasted, and returns an exit status. */
int check_counters(const struct stat_options *options, const struct counters *counters);
void free_counters(struct counters *counters);

/* Keeps the library's last refusal, unless the counter has one. */
void refuse_counter(struct counter *counter);
bool is_refused(const struct counter *counter);
/* Whether its name is one of these, separated by spaces, with or without perf's modifiers. */
bool is_named(const struct counter *counter, const char *names);
/* Whether it counts nanoseconds of CPU time. */
bool is_clock(const struct counter *counter);
bool has_remark(const struct evfit_remark *remarks, const char *rule);

#endif
