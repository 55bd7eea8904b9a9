/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Which file's code each followed process had at each address, and when. It is a log of fixed size,
 * since a drain must not allocate; the oldest entries give way.
 */
#ifndef EVFIT_SAMPLE_MAPPINGS_H
#define EVFIT_SAMPLE_MAPPINGS_H

#include "evfit.h"

enum {
	MAPPINGS_LOG_ENTRIES = 8192,
	MAPPINGS_PATH_BYTES = 1 << 20,
};

struct log_entry {
	uint32_t pid;
	enum evfit_task_change change; /* a mapping, a fork or an exec */
	uint64_t time;
	uint64_t start, end;
	uint64_t offset, inode;
	uint64_t path; /* how many bytes of paths were written before its own */
	uint64_t serial;
	uint32_t parent_pid;
};

/* All zeroes are an empty log. */
struct mappings {
	uint64_t entries_written, path_bytes_written;
	struct log_entry entries[MAPPINGS_LOG_ENTRIES];
	char paths[MAPPINGS_PATH_BYTES];
};

struct mapping {
	uint64_t serial; /* never the same for two, and never 0 */
	uint64_t start, end, offset, inode;
	const char *path; /* or "[vdso]", "//anon" and the like */
};

/* Records may come in any order. */
void mappings_follow(struct mappings *mappings, const struct evfit_task_record *task);
/* Takes what a process has mapped already, from /proc. Not for a signal handler. */
void mappings_learn_process(struct mappings *mappings, uint32_t pid);

/* False if the log does not tell. */
bool mappings_find(const struct mappings *mappings, uint32_t pid, uint64_t time, uint64_t address,
		   struct mapping *found);
/* Whether the process id has stood for another program since. */
bool mappings_replaced_since(const struct mappings *mappings, uint32_t pid, uint64_t time);

#endif
