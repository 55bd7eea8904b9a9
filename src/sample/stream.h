/* SPDX-License-Identifier: BSD-3-Clause */
/* A stream: one counter of a sampler, on one CPU or task, and what its samples have in common. */
#ifndef EVFIT_SAMPLE_STREAM_H
#define EVFIT_SAMPLE_STREAM_H

#include "counter/counter.h"
#include "sample/decode.h"

/* One of the kernel events that a memory event needs. */
struct part {
	const char *name;
	struct request request;
	enum evfit_access access; /* what the event itself selects, if it does */
};

struct stream {
	struct evfit_sampler *sampler;
	const struct part *part;
	struct counter *counter;
	struct sample_format format;
	struct stream *next; /* that writes to the same ring */
};

struct streams {
	struct stream *list;
	size_t count;
};

/* From Linux 6.0 each event counts the records that it lost. */
static inline bool stream_counts_losses(const struct stream *stream)
{
	return stream->counter->fit.attr.read_format & PERF_FORMAT_LOST;
}

#endif
