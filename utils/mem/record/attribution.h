/* SPDX-License-Identifier: BSD-3-Clause */
/* Writes each sample with its object and place. */
#ifndef MEM_ATTRIBUTION_H
#define MEM_ATTRIBUTION_H

#include "objects.h"

struct attribution {
	struct writer *writer;
	uint64_t start_time;
	bool faults_give_pages; /* and not addresses, as on s390 */
	bool infers_sources;
	struct processes processes;
	struct objects objects;
	struct table held; /* by thread, a sample that the next event may explain */
};

void attribution_start(struct attribution *attribution, struct writer *writer, uint64_t start_time,
		       bool faults_give_pages);
/* Call these in order of time. */
void attribute(struct attribution *attribution, const struct evfit_sample *sample);
void attribution_follow_task(struct attribution *attribution,
			     const struct evfit_task_record *record);
/* Writes the samples that are still held, and frees the rest. */
void attribution_finish(struct attribution *attribution);

#endif
