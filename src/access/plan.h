/* SPDX-License-Identifier: BSD-3-Clause */
/* A plan: how to work out an address from the registers at one interrupted instruction. */
#ifndef EVFIT_ACCESS_PLAN_H
#define EVFIT_ACCESS_PLAN_H

#include <stdbool.h>
#include <stdint.h>

/* Samples lack x86's thread pointer, so plans count from this address, which nothing can have. */
#define THREAD_POINTER (UINT64_C(1) << 62)

enum operation {
	OPERATION_ADD,
	OPERATION_SUBTRACT,
	OPERATION_MULTIPLY,
	OPERATION_AND,
	OPERATION_OR,
	OPERATION_XOR,
	OPERATION_SHIFT_LEFT,
	OPERATION_SHIFT_RIGHT,
	OPERATION_SHIFT_RIGHT_SIGNED,
	OPERATION_EXTEND, /* the constant is a number of bits, as in struct term */
	OPERATION_STACK,  /* what the stack holds at the left operand; the constant is its size */
	/* These have no operands. */
	OPERATION_CONSTANT,
	OPERATION_REGISTER, /* the constant is its number */
	OPERATION_IP,	    /* the interrupted address plus the constant */
	/* No plan has these, since they cannot be computed. */
	OPERATION_UNKNOWN,
	OPERATION_LOAD,
	OPERATION_ADVANCE, /* adds some amount that is not known */
};

enum {
	NO_STEP = UINT8_MAX,
	PLAN_STEPS = 28,
	PLAN_EXPLANATIONS = 6,
	DWARF_FS_BASE = 58, /* the thread pointer's number */
};

/* Its operands are earlier steps. The constant stands in for a missing right one. */
struct step {
	int64_t constant;
	uint8_t operation; /* enum operation */
	uint8_t left;
	uint8_t right;
	bool narrow; /* the result has 32 bits */
};

static inline struct step step_with_constant(enum operation operation, uint8_t left,
					     int64_t constant)
{
	return (struct step){ constant, (uint8_t)operation, left, NO_STEP, false };
}

/* The conditions under which an explanation holds, as bits. */
enum {
	IF_FRAME = 1,	 /* the frame pointer points into the stack */
	IF_NO_FRAME = 2, /* it serves as any other register */
	IF_RED_ZONE = 4, /* it equals the stack pointer, so the variables are below both */
	IF_HEADS = 8,	 /* for half of the samples, where an instruction has two accesses */
};

/* One way to explain a sample. */
struct explanation {
	int32_t displacement;
	uint16_t size;
	int16_t instruction; /* from the interrupted address */
	uint8_t address;     /* a step */
	uint8_t proof;	     /* a step that must not give 0, or NO_STEP */
	uint8_t conditions;
	uint8_t kind; /* enum evfit_access */
	uint8_t base; /* DWARF's number, or UINT8_MAX */
	bool exact;
	bool updates;
};

/* Plain data, which holds wherever the same code is mapped. All zeroes explain nothing. */
struct access_plan {
	struct step steps[PLAN_STEPS];
	struct explanation explanations[PLAN_EXPLANATIONS]; /* the first that works counts */
	uint8_t step_count;
	uint8_t explanation_count;
	uint8_t stack_pointer;
	uint8_t frame_pointer;
	uint8_t caller; /* a step */
	bool has_caller;
	bool big_endian;
};

#endif
