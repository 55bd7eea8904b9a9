// SPDX-License-Identifier: BSD-3-Clause
// Short cuts for tests of memory samples.
#ifndef CTESTS_SAMPLES_H
#define CTESTS_SAMPLES_H

#include "evfit_private.h"
#include "support.h"

#define assert_evfit(call, expected) expect_evfit(call, expected, #call, __FILE__, __LINE__)
void expect_evfit(int status, int expected, const char *call, const char *file, int line);

// Pages whose samples are tallied.
struct array {
	char *start;
	size_t pages;
	int64_t samples;
	struct evfit_sample last;
};

struct array fresh_array(size_t pages);
// Stores to each page as its first touch, even if the harness has faulted it in since.
void touch_array(const struct array *array);
void tally_samples(const struct evfit_sample *samples, int count, struct array *arrays,
		   size_t array_count);
// Drains the sampler into the tallies, and returns how many samples it had in all.
int64_t drain_into(struct evfit_sampler *sampler, struct array *arrays, size_t array_count);

struct evfit_sampler *started_sampler(const char *name, uint32_t flags);
struct evfit_sample_totals totals_of(struct evfit_sampler *sampler);
// The decision as print_decision() gives it, which this frees. The text lasts until the next
// call.
const char *text_of_decision(struct evfit_decision *decision);
const char *explanation_of(struct evfit_sampler *sampler);

void require_time_samples(void);
// Loads a byte of each cache line.
void sweep_array(const struct array *array, int times);

#endif
