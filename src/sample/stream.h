/* SPDX-License-Identifier: BSD-3-Clause */
/* A stream: one kernel event on one CPU or task, with its ring. */
#ifndef EVFIT_SAMPLE_STREAM_H
#define EVFIT_SAMPLE_STREAM_H

#include "policy/policy.h"
#include "ring/ring.h"
#include "sample/decode.h"
#include "sample/source.h"

struct reading {
	uint64_t count, time_enabled, time_running, lost;
};

struct stream {
	const struct part *part;
	struct fit fit;
	int fd;
	int leader; /* the PMU's helper event, or `fd` itself */
	struct ring ring;
	struct sample_format format;
	struct reading at_start;
	uint64_t lost; /* as the ring's own records tell */
};

/* On failure there is nothing to close. */
int stream_open(struct stream *stream, const struct part *part, const struct target *target);
void stream_close(struct stream *stream);

/* Forgets what waits, and begins a whole period. */
int stream_start(struct stream *stream);
int stream_stop(struct stream *stream);
/* Since the start. Safe in a signal handler. */
int stream_read(const struct stream *stream, struct reading *reading);

#endif
