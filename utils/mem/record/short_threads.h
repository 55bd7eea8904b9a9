/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * A thread gets its first time sample after a whole period, so one that ends sooner gets none.
 * While a program keeps starting such threads, a faster clock takes over for their creator and all
 * that it starts. The kernel cannot change the period of inherited events, so that is a sampler
 * more.
 */
#ifndef MEM_SHORT_THREADS_H
#define MEM_SHORT_THREADS_H

#include "evfit.h"
#include "mem/table.h"

/* All zeroes are the start of a run. */
struct short_threads {
	struct table threads;
	ARRAY(uint32_t) ended; /* in this drain */
	uint64_t sampled_time;
	uint64_t count, first_end, last_end; /* of the latest series of them, in sampled time */
	uint32_t creator;

	struct evfit_sampler *sampler; /* the faster clock, or NULL */
	uint64_t since;
	uint32_t target;
};

void short_threads_follow(struct short_threads *state, const struct evfit_task_record *record);
/* After a drain of `output`: starts or ends the faster clock. */
void short_threads_adapt(struct short_threads *state, struct evfit_sampler *output, uint64_t now);
/* Of the two clocks' samples, keeps those that count each moment once, at the usual rate. */
bool short_threads_keep(struct short_threads *state, struct evfit_sample *sample);
void short_threads_free(struct short_threads *state);

#endif
