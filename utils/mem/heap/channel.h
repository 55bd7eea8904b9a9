/* SPDX-License-Identifier: BSD-3-Clause */
/* The shared memory through which libevfit-heap.so tells `evfit mem` about allocations. */
#ifndef MEM_HEAP_CHANNEL_H
#define MEM_HEAP_CHANNEL_H

#include <stdatomic.h>
#include <stdint.h>
#include <time.h>

#define HEAP_LIBRARY "libevfit-heap.so"
/* Holds a path that opens the memory, so that the program inherits no descriptor. */
#define HEAP_CHANNEL_VARIABLE "EVFIT_HEAP_CHANNEL"

enum {
	/* Changes with the layout below. */
	HEAP_CHANNEL_MAGIC = 0x65764832,
	HEAP_SLOTS = 16384,
	HEAP_FRAMES = 16,
	/* From this size up a block is always tracked, and told apart from its site's others. */
	HEAP_LARGE_BLOCK = 128 * 1024,
};

enum heap_change {
	HEAP_ALLOCATED,
	HEAP_FREED, /* the block that begins at the address */
	HEAP_UNMAPPED,
	HEAP_STACK,
	/* The kernel reports no mremap(). Other threads may map and unmap between its two ends. */
	HEAP_DEPARTED, /* `size` bytes are unmapped, and what was there goes to the destination */
	HEAP_ARRIVED,  /* with frames it is also a new block, unless it is a file's */
};

struct heap_event {
	uint64_t time;
	uint64_t address;
	uint64_t size;
	uint32_t change; /* enum heap_change */
	int32_t pid;
	uint32_t thread; /* of a stack: 1 for the first that the process created */
	uint32_t depth;
	uint64_t frames[HEAP_FRAMES]; /* return addresses, innermost first */
	uint64_t destination, destination_size;
};

enum heap_slot_state {
	SLOT_EMPTY,
	SLOT_WRITING,
	SLOT_READY,
};

/* The slots have no order, so a process that is killed while it writes holds nobody up. */
struct heap_channel {
	uint32_t magic;
	uint64_t min_size;
	atomic_bool closed;  /* nobody reads any more */
	atomic_bool used;    /* a process has loaded the library */
	atomic_bool skipped; /* a call site allocated too often to be followed */
	_Alignas(64) atomic_uint next_slot;
	_Alignas(64) atomic_uchar states[HEAP_SLOTS];
	struct heap_event events[HEAP_SLOTS];
};

static inline uint64_t clock_ns(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

#endif
