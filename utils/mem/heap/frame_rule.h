/* SPDX-License-Identifier: BSD-3-Clause */
/* Reads from .eh_frame how to step from a function's frame to its caller's. */
#ifndef MEM_HEAP_FRAME_RULE_H
#define MEM_HEAP_FRAME_RULE_H

#include <stdint.h>

/* DWARF's numbers for the stack and frame pointers, and how far the CFA is above the caller's
 * stack. */
#if defined(__x86_64__)
enum {
	STACK_REGISTER = 7,
	FRAME_REGISTER = 6,
	CFA_BIAS = 0
};
#elif defined(__aarch64__)
enum {
	STACK_REGISTER = 31,
	FRAME_REGISTER = 29,
	CFA_BIAS = 0
};
#elif defined(__s390x__)
enum {
	STACK_REGISTER = 15,
	FRAME_REGISTER = 11,
	CFA_BIAS = 160
};
#else
enum {
	STACK_REGISTER = -1,
	FRAME_REGISTER = -2,
	CFA_BIAS = 0
};
#endif

/* How to find the CFA, the canonical frame address, from which saved registers are located. */
enum frame_base {
	BASE_UNUSUAL, /* only the compiler's own unwinder can tell */
	BASE_STACK_POINTER,
	BASE_FRAME_POINTER,
	/* The frame was realigned. It holds the CFA, and the frame pointer points at its caller's.
	 */
	BASE_REALIGNED,
	BASE_NO_CALLER,
};

struct frame_rule {
	uint32_t base; /* enum frame_base */
	int32_t offset;
	int32_t return_address, frame_pointer; /* from the CFA; 0 if not saved */
	uint32_t function;		       /* the low bits of its address */
};

__attribute__((visibility("hidden"))) struct frame_rule read_frame_rule(uintptr_t code);

#endif
