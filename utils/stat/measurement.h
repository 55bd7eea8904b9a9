/* SPDX-License-Identifier: BSD-3-Clause */
/* What evfit stat counts, and what came of it. */
#ifndef UTILS_STAT_MEASUREMENT_H
#define UTILS_STAT_MEASUREMENT_H

#include <evfit.h>
#include <sys/resource.h>

struct counter {
	struct counter *next;
	char *name;
	const char *purpose;		 /* shown in place of the name; may be NULL */
	bool shown;			 /* otherwise it only feeds a metric */
	int slot;			 /* negative if it was refused */
	struct evfit_refusal refusal;	 /* why it was */
	struct evfit_decision *decision; /* with the count, once the command has ended */
};

struct metric {
	struct metric *next;
	const char *name; /* stable, for JSON */
	const char *label;
	double value;
	int decimals;
	bool percent;
	const struct counter *beside; /* NULL for a line of its own */
};

struct measurement {
	char **command;
	struct evfit_set *set;
	struct counter *counters;
	struct metric *metrics;
	double seconds;
	struct rusage usage;
	int exit_status;
};

/* Returns the counter of that name, which may be a refused one, and adds it if there is none. */
struct counter *add_counter(struct measurement *measurement, const char *name, bool shown);
/* NULL if there is none. */
struct counter *find_counter(const struct measurement *measurement, const char *name);
/* Stops the set and fetches the counts. Returns an exit status. */
int collect_counts(struct measurement *measurement);

/* NAN for NULL, and for a counter that was refused or never ran. */
double count_of(const struct counter *counter);
/* Whether it counts nanoseconds of the command's CPU time. */
bool is_clock(const struct counter *counter);
/* Whether its name is one of these, separated by spaces, with or without perf's modifiers. */
bool is_named(const struct counter *counter, const char *names);

/* Drops a metric whose value is no finite number. */
void add_metric(struct measurement *measurement, struct metric metric);

void free_measurement(struct measurement *measurement);

#endif
