/* SPDX-License-Identifier: BSD-3-Clause */
/* What a sampler holds. */
#ifndef EVFIT_SAMPLE_SAMPLER_H
#define EVFIT_SAMPLE_SAMPLER_H

#include <stdatomic.h>

#include "sample/family.h"
#include "sample/method.h"
#include "sample/stream.h"

struct streams {
	struct stream *list;
	size_t count;
	size_t ring_pages;
	size_t wanted_pages;
};

/* Everything that decides what is opened. */
struct order {
	const char *name;
	struct spec spec;
	struct target target;
	struct evfit_sampler_extras extras;
};

struct evfit_sampler {
	struct order order;
	struct sample_plan plan;
	struct part task_part, pacer_part;
	struct streams samples;
	struct streams tasks;
	struct streams pacer; /* at most one: a clock whose signal asks for re-arming */
	struct evfit_memory_source source;
	const struct method *method; /* NULL unless it re-arms */
	uint32_t process;
	uint32_t tid;	 /* the target's */
	bool every_task; /* the PMU cannot follow a task, so others' samples are discarded */
	bool running;
	int poll_fd;
	atomic_flag draining;
	size_t next_ring;
	uint64_t delivered, discarded, throttled;
	uint64_t rearm_start, rearm_end; /* rearm_total() at the start and at the stop */
	uint32_t shortfalls;		 /* of all turns since the start */
	struct family family;
	char name[];
};

/* Fills in all but source.passed_over. */
int sampler_create(const struct order *order, const struct source *source,
		   struct evfit_sampler **sampler);

/* Opens all streams and maps their rings. After a failure, close them too. */
int sampler_open_streams(struct evfit_sampler *sampler);
void sampler_close_streams(struct evfit_sampler *sampler);

/* Before Linux 5.11 a sample has no page size, which is what tells a re-armed fault. */
static inline bool sampler_confuses_faults(const struct evfit_sampler *sampler)
{
	return sampler->method &&
	       !(sampler->samples.list[0].format.sample_type & PERF_SAMPLE_DATA_PAGE_SIZE);
}

/* Refuses a sampler that a forked child has from its parent. */
int sampler_check_owner(const struct evfit_sampler *sampler);

#endif
