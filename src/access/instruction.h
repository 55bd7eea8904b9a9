/* SPDX-License-Identifier: BSD-3-Clause */
/* What a decoder tells about an instruction, in the same terms for every instruction set. */
#ifndef EVFIT_ACCESS_INSTRUCTION_H
#define EVFIT_ACCESS_INSTRUCTION_H

#include "access/access.h"

/* Registers have perf's numbers. These operands come after them. */
enum {
	OPERAND_PC = ACCESS_REGISTERS, /* the address of the instruction itself */
	OPERAND_MEMORY,		       /* what is at the address of its first access */
	OPERAND_UNKNOWN,	       /* samples lack it: a vector, or the base of %gs */
};

/* A register times a factor. With a factor of 0 there is no term. */
struct term {
	int64_t factor;
	uint8_t operand;
	int8_t bits; /* if not 0, only so many low bits count; negative if they are signed */
};

struct sum {
	struct term base;
	struct term index;
	int64_t offset;
};

/* target = left OPERATION right */
struct assignment {
	struct sum left;
	struct sum right;
	uint8_t target;
	uint8_t operation; /* enum operation */
	bool narrow;	   /* the result has 32 bits */
};

struct memory_access {
	struct sum address; /* from the registers as they are before the instruction */
	uint32_t size;	    /* 0 if it is not fixed */
	uint8_t kind;	    /* enum evfit_access */
};

enum flow {
	FLOW_NEXT,
	FLOW_BRANCH, /* to the target or to the next instruction */
	FLOW_JUMP,
	FLOW_CALL,
	FLOW_RETURN,
	FLOW_END, /* an indirect jump, or a trap */
};

/* How long the instruction can take when its data is at hand. */
enum latency {
	LATENCY_SHORT,	 /* a cycle */
	LATENCY_PADDING, /* it does nothing */
	LATENCY_MEDIUM,	 /* a few cycles: floating point, multiplication */
	LATENCY_LONG,	 /* division, square roots, system calls */
};

struct instruction {
	struct memory_access accesses[2];
	struct assignment assignments[2]; /* both read the registers as they were before */
	uint64_t written; /* a bit for each register that changes, with or without an assignment */
	int64_t target;	  /* of a direct branch, jump or call, from this instruction's address */
	uint8_t access_count;
	uint8_t assignment_count;
	uint8_t length;
	uint8_t flow;	    /* enum flow */
	uint8_t latency;    /* enum latency */
	bool pattern;	    /* it may lie between functions, for another instruction to execute */
	bool interruptible; /* it can be interrupted half done, and its registers then say where */
};

enum {
	MAX_EDGES = 192,
};

/* All that looks like a direct branch, jump or call to somewhere from `low` to `high`. */
struct edges {
	int16_t sources[MAX_EDGES];
	int16_t targets[MAX_EDGES];
	int count;
	int low;
	int high;
};

struct decoder {
	int (*prepare)(void); /* optional */
	/* Each takes the code from an instruction to the end of the window. 0 is no instruction. */
	size_t (*length)(const uint8_t *bytes, size_t size);
	/* Fills in a zeroed `instruction`. */
	bool (*decode)(const uint8_t *bytes, size_t size, struct instruction *instruction);
	/* Tries every offset, so it may find some in the middle of other instructions. */
	void (*find_edges)(const uint8_t *bytes, int size, struct edges *edges);
	uint8_t (*dwarf_number)(uint8_t perf_number); /* optional, if the two agree */
	uint64_t registers;
	uint64_t arguments; /* those that bring a function's, if there is a red zone */
	uint8_t alignment;
	uint8_t stack_pointer;
	uint8_t frame_pointer;
	uint8_t link_register; /* OPERAND_MEMORY where a call pushes its return address */
	bool big_endian;
};

extern const struct decoder x86_64_decoder, aarch64_decoder, s390x_decoder;

static inline bool edges_want(const struct edges *edges, int64_t target)
{
	return (uint64_t)(target - edges->low) <= (uint64_t)(edges->high - edges->low);
}

static inline void edges_add(struct edges *edges, int source, int64_t offset)
{
	if (offset == 0 || !edges_want(edges, source + offset) || edges->count == MAX_EDGES)
		return;
	edges->sources[edges->count] = (int16_t)source;
	edges->targets[edges->count++] = (int16_t)(source + offset);
}

static inline struct sum sum_of(unsigned int operand, int64_t offset)
{
	return (struct sum){ .base = { 1, (uint8_t)operand, 0 }, .offset = offset };
}

static inline struct sum sum_of_constant(int64_t constant)
{
	return (struct sum){ .offset = constant };
}

static inline struct sum sum_of_term(unsigned int operand, int bits, int64_t factor)
{
	return (struct sum){ .index = { factor, (uint8_t)operand, (int8_t)bits } };
}

static inline void instruction_writes(struct instruction *instruction, unsigned int target)
{
	if (target < ACCESS_REGISTERS)
		instruction->written |= UINT64_C(1) << target;
}

static inline void instruction_computes(struct instruction *instruction, unsigned int target,
					bool narrow, struct sum left, enum operation operation,
					struct sum right)
{
	instruction_writes(instruction, target);
	instruction->assignments[instruction->assignment_count++] =
		(struct assignment){ left, right, (uint8_t)target, (uint8_t)operation, narrow };
}

static inline void instruction_sets(struct instruction *instruction, unsigned int target,
				    bool narrow, struct sum value)
{
	instruction_computes(instruction, target, narrow, value, OPERATION_ADD, sum_of_constant(0));
}

/* The register moves on through an array, and ends at most `overshoot` past what was touched. */
static inline void instruction_advances(struct instruction *instruction, unsigned int target,
					int overshoot)
{
	instruction_computes(instruction, target, false, sum_of(target, 0), OPERATION_ADVANCE,
			     sum_of_constant(overshoot));
}

static inline void instruction_accesses(struct instruction *instruction, enum evfit_access kind,
					struct sum address, unsigned int size)
{
	instruction->accesses[instruction->access_count++] =
		(struct memory_access){ address, size, (uint8_t)kind };
}

#endif
