/* SPDX-License-Identifier: BSD-3-Clause */
/* A sampler's rings: one for each CPU, or one in all for a lone task. Its events share them. */
#ifndef EVFIT_SAMPLE_RINGS_H
#define EVFIT_SAMPLE_RINGS_H

#include "ring/ring.h"
#include "sample/stream.h"

struct shared_ring {
	struct ring ring;
	int32_t cpu;
	int fd;		      /* of the event that it was mapped through */
	bool in_affinity;     /* the target may run on this CPU */
	bool was_full;	      /* since the start */
	uint64_t task_tail;   /* changes to tasks are read ahead of the samples, up to here */
	struct stream *first; /* of those that write to it */
};

struct rings {
	struct shared_ring *list;
	size_t count;
	size_t next;		    /* to be drained first */
	size_t bytes, wanted_bytes; /* of a ring within the affinity */
	uint64_t *scratch;	    /* RECORD_WORDS, for a record that wraps round */
};

/* Maps a ring for each CPU that has one of these streams. After a failure, free them too. */
int rings_map(struct rings *rings, const struct streams *samples, const struct streams *tasks,
	      uint32_t tid, size_t bytes);
void rings_free(struct rings *rings);

/* Makes each stream write to its CPU's ring. */
int rings_connect(struct rings *rings, struct streams *streams);
void rings_disconnect(struct rings *rings, const struct streams *streams);

/* Whether the kernel may have had no room for a record. Safe in a signal handler. */
bool shared_ring_is_full(const struct shared_ring *shared);

#endif
