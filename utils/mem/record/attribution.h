/* SPDX-License-Identifier: BSD-3-Clause */
/* Writes each sample with its object and place. */
#ifndef MEM_ATTRIBUTION_H
#define MEM_ATTRIBUTION_H

#include "layouts.h"
#include "nodes.h"
#include "objects.h"

struct attribution {
	struct writer *writer;
	uint64_t start_time;
	bool faults_give_pages; /* and not addresses, as on s390 */
	struct processes processes;
	struct objects objects;
	struct layouts *layouts;
	struct nodes nodes;
	struct table threads, teams; /* by tid, and by pid */
	struct table regions;
	uint64_t sampled_time, shortest_period, tasks_ended;
};

void attribution_start(struct attribution *attribution, struct writer *writer, uint64_t start_time,
		       bool faults_give_pages);
/* Call these in order of time. */
void attribute(struct attribution *attribution, struct evfit_sample *sample);
void attribution_follow_task(struct attribution *attribution,
			     const struct evfit_task_record *record);
/* The thread has got this heap block, which `processes` knows of already. */
void attribution_follow_block(struct attribution *attribution, uint32_t pid, uint32_t tid,
			      uint64_t start, uint64_t size);
void attribution_follow_thread_pointer(struct attribution *attribution, uint32_t pid, uint32_t tid,
				       uint64_t pointer);
/*
 * The thread's innermost region is now `name`, or NULL for none. With `whole_team` it also holds
 * for those of the process's threads that are in no region of their own.
 */
void attribution_follow_region(struct attribution *attribution, uint32_t pid, uint32_t tid,
			       const char *name, bool whole_team);
/* Says so if short-lived tasks took much of the user time, and got no samples for it. */
void attribution_note_short_tasks(struct attribution *attribution, uint64_t user_time);
/* Writes the samples that are still held, and frees the rest. */
void attribution_finish(struct attribution *attribution);

#endif
