/* SPDX-License-Identifier: BSD-3-Clause */
/* Walks the calling thread's stack, in a few nanoseconds for each frame that it has seen before. */
#ifndef MEM_HEAP_CALL_STACK_H
#define MEM_HEAP_CALL_STACK_H

#include <stdbool.h>
#include <stddef.h>

#include "channel.h"

enum {
	FINGERPRINT_FRAMES = 24
};

/* Where the program called this library. Take it in the exported function. */
struct origin {
	uintptr_t caller, frame;
};

#define ORIGIN                                                                                   \
	((struct origin){ (uintptr_t)__builtin_extract_return_addr(__builtin_return_address(0)), \
			  (uintptr_t)__builtin_dwarf_cfa() })

/* Recognises a stack without walking it, by the words that hold its return addresses. */
struct fingerprint {
	struct origin origin;
	uint64_t sum;
	uint32_t count; /* above FINGERPRINT_FRAMES if it cannot */
	int32_t offsets[FINGERPRINT_FRAMES];
};

struct call_stack {
	uint64_t hash;
	size_t depth;
	/* Return addresses, innermost first. A recursive function is there once. */
	uint64_t frames[HEAP_FRAMES];
	struct fingerprint fingerprint; /* without its sum */
};

#pragma GCC visibility push(hidden)

void walk_stack(struct call_stack *stack, struct origin origin);
/* Call it when code is unloaded. */
void forget_code(void);

#pragma GCC visibility pop

static inline uint64_t sum_of(const struct fingerprint *fingerprint)
{
	uint64_t sum = 0;

	for (uint32_t i = 0; i < fingerprint->count; i++)
		sum = (sum << 23 | sum >> 41) +
		      *(const uintptr_t *)(fingerprint->origin.frame +
					   (uintptr_t)(intptr_t)fingerprint->offsets[i]);
	return sum;
}

static inline bool has_fingerprint(const struct fingerprint *fingerprint, struct origin origin)
{
	return fingerprint->origin.caller == origin.caller &&
	       fingerprint->origin.frame == origin.frame &&
	       fingerprint->count <= FINGERPRINT_FRAMES && sum_of(fingerprint) == fingerprint->sum;
}

#endif
