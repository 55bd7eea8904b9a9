/* SPDX-License-Identifier: BSD-3-Clause */
/* What lies where in each sampled process, kept up to date as events come in order of time. */
#ifndef MEM_PROCESSES_H
#define MEM_PROCESSES_H

#include "evfit_private.h"
#include "mem/format.h"
#include "mem/heap/channel.h"
#include "module.h"
#include "ranges.h"

enum {
	/* A site's first large blocks are objects of their own; its later ones make one more. */
	BLOCKS_TOLD_APART = 16,
	MAPPINGS_TOLD_APART = 256,
};

struct code {
	struct module *module; /* NULL outside any */
	uintptr_t address;     /* as the linker gave it */
};

struct site_description {
	struct place_record place; /* the first frame that is the program's own, if any is */
	const char *label;
	const char *callers; /* one a line */
	uint64_t call; /* from 1, among those that read the same, as in allocate(a(n), b(n)) */
};

struct call_site {
	struct code frames[HEAP_FRAMES];
	size_t depth;
	struct site_description description; /* zeroed until describe_site() */
};

/* Starts out zeroed. */
struct processes {
	struct table by_pid, modules, sites;
	ARRAY(struct call_site *) sites_in_order; /* of their first allocations */
	bool any_tracked;
	struct table untracked; /* interns the commands that ended without the preload library */
};

void processes_follow_task(struct processes *processes, const struct evfit_task_record *record);
void processes_follow_heap(struct processes *processes, const struct heap_event *event);

struct code processes_code_at(struct processes *processes, uint32_t pid, uint64_t address);
/* A global's serial is its symbol's address. */
struct occupant processes_data_at(struct processes *processes, uint32_t pid, uint64_t address);
/* Returns the time of the last fault that was noted on that page, or 0. */
uint64_t processes_note_fault(struct processes *processes, const struct evfit_sample *fault);
void processes_free(struct processes *processes);

#endif
