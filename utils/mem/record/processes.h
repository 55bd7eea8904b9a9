/* SPDX-License-Identifier: BSD-3-Clause */
/* What lies where in each sampled process, kept up to date as events come in order of time. */
#ifndef MEM_PROCESSES_H
#define MEM_PROCESSES_H

#include "evfit.h"
#include "heap.h"

enum {
	MAPPINGS_TOLD_APART = 256,
};

/* Starts out zeroed. */
struct processes {
	struct table by_pid, modules;
	struct process *last; /* that was looked up */
	uint32_t last_pid;
	struct sites sites;
	struct groups groups;
	bool any_tracked;
	struct table untracked; /* interns the commands that ended without the preload library */
};

void processes_follow_task(struct processes *processes, const struct evfit_task_record *record);
void processes_follow_heap(struct processes *processes, uint32_t pid, uint32_t tid,
			   const struct heap_event *event, const uint64_t *payload);
/* The caller frees it. */
char *payload_text(const struct heap_event *event, const uint64_t *payload);

struct code processes_code_at(struct processes *processes, uint32_t pid, uint64_t address);
/* What the sample's thread found at that address. A global's serial is its symbol's address. */
struct occupant processes_data_at(struct processes *processes, const struct evfit_sample *sample,
				  uint64_t address);
void processes_free(struct processes *processes);

#endif
