/* SPDX-License-Identifier: BSD-3-Clause */
/* Merges the preload library's events, which come in a batch from each thread, in order of time. */
#ifndef MEM_HEAP_QUEUE_H
#define MEM_HEAP_QUEUE_H

#include "attribution.h"

/* Events of one thread, each followed by its payload. */
struct heap_batch {
	uint32_t pid, tid;
	uint64_t ticket; /* later batches of a thread have no lower one */
	size_t next, count;
	uint64_t words[];
};

/* A binary heap, by the time of each batch's next event. Starts out zeroed. */
typedef ARRAY(struct heap_batch *) heap_queue;

/* The caller frees it, unless it goes into a queue. */
struct heap_batch *heap_batch_new(uint32_t pid, uint32_t tid, uint64_t ticket, const void *events,
				  size_t size);
void heap_queue_add(heap_queue *queue, struct heap_batch *batch);
/* Passes on all events up to that time. */
void heap_queue_replay(heap_queue *queue, uint64_t time, struct attribution *attribution);

#endif
