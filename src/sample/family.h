/* SPDX-License-Identifier: BSD-3-Clause */
/* The processes that a sampler follows: its target and, with inheritance, all that it starts. */
#ifndef EVFIT_SAMPLE_FAMILY_H
#define EVFIT_SAMPLE_FAMILY_H

#include "evfit_private.h"

#define FAMILY_MAX 1024
#define STILL_ALIVE UINT64_MAX

struct member {
	uint32_t pid;
	uint64_t ended; /* the time, or STILL_ALIVE */
};

struct family {
	size_t count;
	struct member members[FAMILY_MAX];
};

/* Learns from a fork or an exit. They may come in any order, since each CPU has its own ring. */
void family_note(struct family *family, const struct evfit_task_record *task);
bool family_has(const struct family *family, uint32_t pid, uint64_t time);

#endif
