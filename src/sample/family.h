/* SPDX-License-Identifier: BSD-3-Clause */
/* The processes that a sampler follows: its target and, with inheritance, all that it starts. */
#ifndef EVFIT_SAMPLE_FAMILY_H
#define EVFIT_SAMPLE_FAMILY_H

#include "evfit.h"

#define FAMILY_MAX 1024

struct member {
	uint32_t pid;
	int32_t threads;    /* those that began, less those that ended */
	uint64_t last_exit; /* of a thread */
};

struct family {
	size_t count;
	struct member members[FAMILY_MAX];
};

/* NULL when out of memory. Free it with free(). */
struct family *family_new(uint32_t founder);
/* Learns from a fork or an exit. They may come in any order, since each CPU has its own ring. */
void family_note(struct family *family, const struct evfit_task_record *task);
bool family_has(const struct family *family, uint32_t pid, uint64_t time);

#endif
