/* SPDX-License-Identifier: BSD-3-Clause */
/* A stream: one sampled kernel event on one CPU or task. */
#ifndef EVFIT_SAMPLE_STREAM_H
#define EVFIT_SAMPLE_STREAM_H

#include "policy/policy.h"
#include "sample/decode.h"

/* One of the kernel events that a memory event needs. */
struct part {
	const char *name;
	struct request request;
	enum evfit_access access; /* what the event itself selects, if it does */
};

struct reading {
	uint64_t count, time_enabled, time_running, lost;
};

struct stream {
	struct evfit_sampler *sampler;
	const struct part *part;
	struct fit fit;
	int fd;
	int leader;  /* the PMU's helper event, or `fd` itself */
	uint64_t id; /* which marks its records */
	struct sample_format format;
	struct reading at_start;
	uint64_t lost;	     /* as the ring's own records tell */
	struct stream *next; /* that writes to the same ring */
};

struct streams {
	struct stream *list;
	size_t count;
};

/* On failure there is nothing to close. */
int stream_open(struct stream *stream, const struct part *part, const struct target *target);
void streams_close(struct streams *streams);

/* Begins a whole period. */
int stream_start(struct stream *stream);
int stream_stop(struct stream *stream);
/* Since the start. Safe in a signal handler. */
int stream_read(const struct stream *stream, struct reading *reading);

#endif
