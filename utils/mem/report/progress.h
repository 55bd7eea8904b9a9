/* SPDX-License-Identifier: BSD-3-Clause */
/* Shows on a terminal how far a pass over a profile's files has come. */
#ifndef MEM_PROGRESS_H
#define MEM_PROGRESS_H

#include "profile.h"

struct progress {
	const char *task;
	uint64_t total, finished; /* bytes of all files, and of those that are done */
	uint64_t due;		  /* when to show it next */
	bool shown;
};

struct progress progress_begin(const char *task, const struct profile *profile);
void progress_show(struct progress *progress, uint64_t done);
void progress_end(const struct progress *progress);

static inline void progress_reach(struct progress *progress, uint64_t position)
{
	if (progress->finished + position >= progress->due)
		progress_show(progress, progress->finished + position);
}

#endif
