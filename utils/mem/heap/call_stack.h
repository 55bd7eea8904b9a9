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
	uintptr_t frame; /* the origin's; 0 if the stack is too deep or unusual */
	uint64_t sum;
	uint32_t count;
	int32_t offsets[FINGERPRINT_FRAMES];
};

struct call_stack {
	uint64_t hash;
	size_t depth;
	/* Return addresses, innermost first. A recursive function is there once. */
	uint64_t frames[HEAP_FRAMES];
	struct fingerprint fingerprint;
};

#pragma GCC visibility push(hidden)

void walk_stack(struct call_stack *stack, struct origin origin);
/* Call it when code is unloaded. */
void forget_code(void);

#pragma GCC visibility pop

static inline uint64_t sum_of(const struct fingerprint *fingerprint, struct origin origin)
{
	uint64_t sum = origin.caller;

	for (size_t i = fingerprint->count; i > 0; i--)
		sum = (sum << 23 | sum >> 41) +
		      *(const uintptr_t *)(origin.frame +
					   (uintptr_t)(intptr_t)fingerprint->offsets[i - 1]);
	return sum;
}

static inline bool has_fingerprint(const struct fingerprint *fingerprint, struct origin origin)
{
	return __builtin_expect(fingerprint->frame == origin.frame, true) &&
	       __builtin_expect(sum_of(fingerprint, origin) == fingerprint->sum, true);
}

#endif
