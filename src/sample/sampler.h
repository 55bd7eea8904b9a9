/* SPDX-License-Identifier: BSD-3-Clause */
/* What a sampler holds. */
#ifndef EVFIT_SAMPLE_SAMPLER_H
#define EVFIT_SAMPLE_SAMPLER_H

#include <stdatomic.h>

#include "event/memory.h"
#include "sample/family.h"
#include "sample/rings.h"
#include "sample/source.h"

#define PARTS_MAX 8

/* Everything that decides what is opened. */
struct order {
	const char *name;
	struct memory_event event;
	struct target target;
	struct evfit_sampler_options options;
};

struct passed_over {
	struct evfit_refusal refusal;
	char cause[512], fix[320];
};

struct evfit_sampler {
	struct memory_event event;
	struct target target;
	struct evfit_sampler_options options;
	const struct source *source;
	struct evfit_sample_source about;
	struct passed_over hardware;
	uint32_t process;  /* its generation */
	uint32_t pid, tid; /* the target's */

	/* The source sets these as it opens. */
	struct part parts[PARTS_MAX];
	size_t part_count;
	size_t event_count; /* each has a part for every core type */
	size_t ring_bytes;
	bool follows_tasks;  /* it needs to know of forks, execs and mappings */
	bool every_task;     /* the PMU cannot follow a task, so others' samples are discarded */
	struct plans *plans; /* for time samples */

	struct streams samples;
	struct part task_part;
	struct streams tasks;
	struct family *family; /* with every_task and inheritance */

	struct rings rings;	      /* none if it writes to another's */
	struct evfit_sampler *output; /* the one that has the rings: often itself */
	struct evfit_sampler *next;   /* among those that share them, from `output` on */
	int poll_fd;

	bool running;
	atomic_flag draining;
	uint64_t delivered, discarded, invalid, throttled;
	char name[];
};

/* As evfit_sampler_open(), but it logs nothing, and a refusal does not name the event. */
int sampler_open(const char *name, const struct target *target,
		 const struct evfit_sampler_options *options, struct evfit_sampler **sampler);
int sampler_coverage(struct evfit_sampler *sampler, struct evfit_coverage *coverage);
void sampler_log_decision(struct evfit_sampler *sampler);

int sampler_create(const struct order *order, const struct source *source,
		   struct evfit_sampler **sampler);
/* Refuses a sampler that a forked child has from its parent. */
int sampler_check_owner(const struct evfit_sampler *sampler);

static inline uint64_t sampler_default_period(const struct evfit_sampler *sampler, uint64_t period)
{
	return sampler->options.period_factor ? period * sampler->options.period_factor : period;
}

/* Adds a kernel event with the user's modifiers. `period` holds unless they give one. */
int sampler_add_part(struct evfit_sampler *sampler, const char *name, uint64_t period,
		     uint64_t sample_type, struct part **part);
int sampler_open_part(struct evfit_sampler *sampler, struct part *part, struct target target);
/* Opens the event that tells of forks, execs, exits and mappings. */
int sampler_open_tasks(struct evfit_sampler *sampler);

/* Learns of the changes to tasks that wait in the rings, and forgets the samples. */
void sampler_drop_samples(struct evfit_sampler *sampler);

#endif
