/* SPDX-License-Identifier: BSD-3-Clause */
/* What re-arming reads from /proc. All is safe in a signal handler. */
#ifndef EVFIT_SAMPLE_PROCFS_H
#define EVFIT_SAMPLE_PROCFS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

struct region {
	uint64_t start, end;
};

struct paging {
	int64_t faults;	  /* minor ones */
	int64_t resident; /* pages */
};

int procfs_open(pid_t pid, const char *file, int flags);

/*
 * Reads the mappings in a maps file whose permissions match `pattern`, such as "rw-p", in which
 * '?' stands for any letter. Returns how many it stored.
 */
size_t procfs_regions(int maps, const char pattern[4], struct region *regions, size_t capacity);

bool procfs_paging(pid_t pid, struct paging *paging);

#endif
