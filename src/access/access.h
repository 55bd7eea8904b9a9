/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Finds the memory access that an interrupted thread was waiting for, from its code and registers.
 * The code is studied once for each address, which gives a plan; each sample then only follows it.
 */
#ifndef EVFIT_ACCESS_ACCESS_H
#define EVFIT_ACCESS_ACCESS_H

#include "access/plan.h"
#include "evfit.h"

enum instruction_set {
	INSTRUCTION_SET_X86_64,
	INSTRUCTION_SET_AARCH64,
	INSTRUCTION_SET_S390X,
};

enum {
	/* How much code to give access_plan(), on each side of the interrupted address. */
	ACCESS_CODE_BEFORE = 4096,
	ACCESS_CODE_AFTER = 4096,
	/* How much of the top of the stack to sample. */
	ACCESS_STACK_BYTES = 256,
	ACCESS_REGISTERS = 34,
};

/* It may begin in the middle of an instruction, and is shorter at the ends of a mapping. */
struct code_window {
	const uint8_t *bytes;
	uint64_t address;
	size_t size;
};

struct thread_state {
	uint64_t registers[ACCESS_REGISTERS]; /* by perf's numbers; those of access_registers() */
	const uint8_t *stack;		      /* from the stack pointer up */
	size_t stack_size;
};

/* Loads the decoder, or refuses. Call it before the rest, and not from a signal handler. */
int access_prepare(enum instruction_set set);
/* For sample_regs_user. */
uint64_t access_registers(enum instruction_set set);

/* These two neither allocate nor lock. */
void access_plan(enum instruction_set set, const struct code_window *window, uint64_t ip,
		 struct access_plan *plan);
/*
 * Takes the interrupted address from `sample->ip`. If an access explains the sample, that becomes
 * its instruction's, and access, size, base, displacement, exact and updates are set; so is the
 * address, unless the base is DWARF_FS_BASE. Sets `caller` where it is known. `sample->time`
 * decides between the source and the destination of a copy.
 */
void access_resolve(const struct access_plan *plan, const struct thread_state *state,
		    struct evfit_sample *sample);

#endif
