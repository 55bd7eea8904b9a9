/* SPDX-License-Identifier: BSD-3-Clause */
/* The ways to make a touched page fault again, none of which changes the program's results. */
#ifndef EVFIT_SAMPLE_METHOD_H
#define EVFIT_SAMPLE_METHOD_H

#include <time.h>

#include "sample/procfs.h"

/* A method arms at most this many pages at once. */
#define WINDOW_PAGES 64U

/* Best first: those that see loads, and among equals those that can take a share of the pages. */
enum method_id {
	METHOD_COLD,
	METHOD_REFERENCED,
	METHOD_USERFAULT,
	METHOD_SOFT_DIRTY,
	METHOD_COUNT,
};

/* From arming a window: the userfaultfd is of a program that exec has replaced. */
#define REACH_IS_STALE (-1)

/* The descriptors through which a process's memory is reached; -1 where they are not needed. */
struct reach {
	int userfault;
	int pagemap;
};

struct method {
	const char *name;
	const char *sight;
	bool self_only;
	/* Either it arms a window of one mapping, and returns how many pages may now fault... */
	int64_t (*arm)(const struct reach *reach, struct region mapping, struct region window);
	const char *permissions;
	/* ...or this, written to clear_refs, arms the whole process. */
	char command;
};

extern const struct method methods[METHOD_COUNT];

/* These are safe in a signal handler. */
bool method_arm_process(const struct method *method, pid_t pid);
/* Makes a new userfaultfd resolve its faults without a reader; else closes it and returns -1. */
int userfault_prepare(int fd);
/* -1 if the clock's process is gone. */
int64_t clock_ns(clockid_t clock);

/*
 * Tries the method on scratch pages, because several succeed and do nothing. Returns what one of
 * its faults costs in nanoseconds, or 0 if it does not work here.
 */
int64_t method_probe(enum method_id id);

#endif
