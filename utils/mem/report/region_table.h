/* SPDX-License-Identifier: BSD-3-Clause */
/* The regions of the processes that ran one command and counted the same events. */
#ifndef MEM_REGION_TABLE_H
#define MEM_REGION_TABLE_H

#include "mem/table.h"

/* Whose doing an event counts. */
enum event_scope {
	EVENT_OF_THREAD,
	EVENT_OF_NODE,	/* every program's, so one reading on each host is enough */
	EVENT_OF_OTHER, /* unknown, so the readings of several threads cannot be added */
};

struct region_event {
	const char *label, *unit;
	double scale;
	enum event_scope scope;
	bool requested; /* by name, and not only for a metric */
	bool instant;
};

/* Texts that are absent are empty. */
struct region_metric {
	const char *name, *group, *parent, *core_type, *unit, *formula, *cause, *fix;
	bool whole_socket;
};

struct region_process {
	const char *host;
	int64_t rank; /* -1 without one */
	int64_t pid;
	double main_seconds, others_seconds; /* CPU time, of the main thread and of all others */
};

struct thread_count {
	double count;	/* not a number if it was lost */
	double enabled; /* nanoseconds, where the events took turns */
	double missed;	/* of those: the stays in which the event had no turn, and so no count */
	bool estimated;
};

/* One thread's part in a region. */
struct thread_share {
	const struct region_process *process;
	int64_t tid;
	bool mixed;	/* not one thread, but a team whose threads could not be told apart */
	uint64_t calls; /* 0 if another thread opened the region for it */
	const struct thread_share *opener; /* that other thread's share */
	double seconds;
	double user_seconds, user_error; /* the second bounds how far the first may be off */
	int64_t first_begin, last_end;
	size_t team_size;	     /* where it opened the region for a team */
	struct thread_count *counts; /* for each event */
};

/* Calls, time, an event or a metric. What is not known is not a number. */
struct figure {
	double value; /* the sum; of the time, the slowest thread's */
	double min, max;
	double imbalance; /* how far the maximum is above the mean, in percent */
	bool estimated;
};

/* What some threads' shares add up to. */
struct region_summary {
	const struct region_process *process; /* if it is of one rank or thread */
	int64_t tid;			      /* if it is of one thread; otherwise 0 */
	size_t threads, processes;
	bool only_main, team;
	bool misses_threads; /* it has only main threads, and others may have done some of its work
			      */
	double mixed_part;   /* of the CPU time: what is in the sums, but in no thread's share */
	bool mixed;	     /* that is most of it, so even the number of threads may be too low */
	struct figure calls, seconds;
	struct figure *events, *metrics;
};

struct timed_region {
	const char *name, *path;
	struct timed_region *parent;
	size_t depth; /* 0 for an outermost one */
	ARRAY(struct timed_region *) children;
	ARRAY(struct thread_share *) shares;
	uint64_t unfinished;
	struct region_summary summary;
	ARRAY(struct region_summary) parts; /* for each rank or thread, if asked for */
};

struct region_table {
	const char *command;
	ARRAY(struct region_event) events;
	ARRAY(struct region_metric) metrics;
	ARRAY(const char *) notes;
	size_t processes;
	struct timed_region root;
	ARRAY(struct timed_region *) regions; /* once summarised: each before its children */
};

/* Starts out zeroed. */
struct region_tables {
	ARRAY(struct region_table *) tables;
	struct table index; /* owns the tables, regions, processes and shares */
};

enum region_split {
	SPLIT_NONE,
	SPLIT_BY_RANK,
	SPLIT_BY_THREAD,
};

/* Call it once, when all files are read. */
void region_tables_summarise(struct region_tables *tables, enum region_split split);
void region_tables_free(struct region_tables *tables);

/* With metrics, the events that serve only them are left to JSON and CSV. */
bool is_shown_event(const struct region_table *table, const struct region_event *event);
/* The sentence on a region's top-down figures for one core type, which the caller frees; or NULL.
 */
char *region_advice(const struct region_table *table, const struct region_summary *summary,
		    const char *core_type);

#endif
