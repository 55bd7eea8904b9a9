/* SPDX-License-Identifier: BSD-3-Clause */
/* An event's ring of records. Reading it neither allocates, locks nor calls the kernel. */
#ifndef EVFIT_RING_RING_H
#define EVFIT_RING_RING_H

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct ring {
	struct perf_event_mmap_page *page; /* NULL until mapped */
	const unsigned char *data;
	uint64_t size; /* of the data, in bytes */
	uint64_t tail;
	uint64_t end;
	uint32_t process;
	bool shrunk; /* smaller than asked for, because of the limit on locked memory */
};

/* `pages` is a power of two, halved until it fits; or 0 for the control page alone. */
int ring_map(struct ring *ring, int fd, size_t pages);
/* As ring_map(), but it records no refusal, for a caller that can do without. */
bool ring_try_map(struct ring *ring, int fd, size_t pages);
void ring_unmap(struct ring *ring);

/* Sends `signal` to the calling thread at every overflow of the event, whatever its watermark. */
int ring_signal_overflows(int fd, int signal);

/* Fixes the end of this drain, so that a fast producer cannot trap it. False if nothing waits. */
static inline bool ring_begin(struct ring *ring)
{
	ring->end = __atomic_load_n(&ring->page->data_head, __ATOMIC_ACQUIRE);
	return ring->end != ring->tail;
}

const struct perf_event_header *ring_unwrap(const struct ring *ring, uint64_t offset,
					    uint64_t *scratch, size_t scratch_size);

/*
 * The next record, valid until ring_release(), or NULL at the end. One that wraps round is copied
 * to `scratch`, and cut there to `scratch_size` bytes.
 */
static inline const struct perf_event_header *ring_next(struct ring *ring, uint64_t *scratch,
							size_t scratch_size)
{
	const uint64_t waiting = ring->end - ring->tail;
	const uint64_t offset = ring->tail & (ring->size - 1);
	const struct perf_event_header *record = (const void *)(ring->data + offset);

	if (waiting == 0)
		return NULL;
	if (record->size < sizeof(*record) || record->size % 8 != 0 || record->size > waiting) {
		ring->tail = ring->end; /* no later record could be found */
		return NULL;
	}
	ring->tail += record->size;
	if (offset + record->size > ring->size)
		return ring_unwrap(ring, offset, scratch, scratch_size);
	return record;
}

/* Gives the records read so far back to the kernel. */
static inline void ring_release(struct ring *ring)
{
	__atomic_store_n(&ring->page->data_tail, ring->tail, __ATOMIC_RELEASE);
}

#endif
