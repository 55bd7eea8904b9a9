/* SPDX-License-Identifier: BSD-3-Clause */
/* A source of memory samples is a table of operations. */
#ifndef EVFIT_SAMPLE_SOURCE_H
#define EVFIT_SAMPLE_SOURCE_H

#include "base/linux_abi.h"
#include "evfit.h"

enum verdict {
	SAMPLE_WANTED,
	SAMPLE_UNWANTED,
	SAMPLE_MALFORMED,
};

struct record;
struct stream;

struct source {
	enum evfit_source id;
	const char *description;
	const char *limits; /* what it can and cannot see */
	/* The kernel adds the samples that the PMU gave no address to the event's lost ones. */
	bool counts_invalid_as_lost;

	/* Opens the sampler's kernel events, and says how large its rings should be. */
	int (*open)(struct evfit_sampler *sampler);
	/* Safe in a signal handler. */
	enum verdict (*decode)(struct evfit_sampler *sampler, const struct stream *stream,
			       const struct perf_event_header *record, struct evfit_sample *sample);
	/* Adds its own notes to the decision; may be NULL. */
	void (*explain)(const struct evfit_sampler *sampler, struct record *record);
};

extern const struct source fault_source, time_source;

/* The sampling hardware that this machine has, or NULL. */
const struct source *hardware_source(void);

#endif
