/* SPDX-License-Identifier: BSD-3-Clause */
/* The shared memory through which libevfit-heap.so tells `evfit mem` about allocations. */
#ifndef MEM_HEAP_CHANNEL_H
#define MEM_HEAP_CHANNEL_H

#include <stdatomic.h>
#include <stdint.h>

#include "clock.h"

#define HEAP_LIBRARY "libevfit-heap.so"
/* The same, and the calls that only jemalloc, tcmalloc and mimalloc have. */
#define HEAP_LIBRARY_FOR_ALLOCATORS "libevfit-heap-allocators.so"
/* Holds a path that opens the memory, so that the program inherits no descriptor. */
#define HEAP_CHANNEL_VARIABLE "EVFIT_HEAP_CHANNEL"

enum {
	/* Changes with the layout below. */
	HEAP_CHANNEL_MAGIC = 0x65764834,
	HEAP_CHUNKS = 512,
	HEAP_CHUNK_BYTES = 4096 - 64,
	HEAP_FRAMES = 128,
	HEAP_LONGEST_NAME = 255,
	HEAP_SCRATCH_BLOCKS = 8,
};

enum heap_change {
	/* These two give `site` its meaning. The payload is return addresses, innermost first. */
	HEAP_SITE,
	HEAP_SITE_NAME,

	/* As the next, but from when the allocator began to fill the block, and only for this
	 * thread. */
	HEAP_FILLING,
	HEAP_ALLOCATED,
	HEAP_MAPPED, /* the same, by mmap() */
	HEAP_FREED,  /* the block that begins at the address */
	/*
	 * The thread frees this block and gets it again too often to report. The payload is a
	 * number below HEAP_SCRATCH_BLOCKS; this replaces the last of that number, and size 0 ends
	 * it.
	 */
	HEAP_SCRATCH,
	HEAP_NAMED, /* a piece of a pool */
	HEAP_UNNAMED,

	HEAP_UNMAPPED,
	/* The kernel reports no mremap(). Other threads may map and unmap between its two ends. */
	HEAP_DEPARTED, /* the payload is the new address and size */
	HEAP_ARRIVED,  /* with a site it is also a new block, unless it is a file's */

	HEAP_BREAK,	     /* where the area ends that brk() grows */
	HEAP_STACK,	     /* the payload is 1 for the first thread that the process created */
	HEAP_THREAD_LOCAL,   /* the payload is an address in the module that it belongs to */
	HEAP_THREAD_POINTER, /* what pthread_self() gives, which on x86-64 is the base of %fs */
	HEAP_THREAD_ENDED,   /* with its stack */
	HEAP_REGION,	     /* the payload is its name, if any; `size` is 1 for the whole team */
};

struct heap_event {
	uint64_t time;
	uint64_t address, size;
	uint64_t site;
	uint32_t change; /* enum heap_change */
	uint32_t words;	 /* of the payload, which follows */
};

/*
 * A chunk's state is 0 if it is free, and otherwise a ticket, the bytes in use and a flag. A thread
 * locks its chunk for each event. evfit takes back every chunk that is not locked, so a thread that
 * sleeps or is killed holds nobody up.
 */
enum {
	CHUNK_LOCKED = 1,
	CHUNK_USED_MASK = 0xfff8,
	CHUNK_TICKET_SHIFT = 16,
};

struct heap_chunk {
	_Alignas(64) _Atomic uint64_t state;
	uint32_t pid, tid;
	_Alignas(64) uint64_t words[HEAP_CHUNK_BYTES / sizeof(uint64_t)];
};

struct heap_channel {
	uint32_t magic;
	uint64_t min_size;
	/* Milliseconds, never 0, as of evfit's last visit: a clock that costs only a load. */
	_Atomic uint32_t tick;
	atomic_bool closed;    /* nobody reads any more */
	atomic_bool used;      /* a process has loaded the library */
	atomic_bool skipped;   /* a call site allocated too often to be followed */
	atomic_bool sanitized; /* a process had a sanitizer, and was left alone */
	_Alignas(64) _Atomic uint64_t tickets;
	_Atomic uint32_t next_chunk;
	_Atomic uint32_t chunks_used; /* ever */
	/* Futexes. Writers raise the first when room runs short, and evfit the second after a
	 * visit. */
	_Atomic uint32_t calls, visits;
	_Alignas(4096) struct heap_chunk chunks[HEAP_CHUNKS];
};

#endif
