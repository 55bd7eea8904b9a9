/* SPDX-License-Identifier: BSD-3-Clause */
/* The instructions in a window of code. A position counts bytes from the window's start. */
#ifndef EVFIT_ACCESS_CODE_H
#define EVFIT_ACCESS_CODE_H

#include "access/instruction.h"

enum {
	CODE_MAX_SIZE = ACCESS_CODE_BEFORE + ACCESS_CODE_AFTER,
	NO_POSITION = -1,
	RUN_LENGTH = 32,
};

struct code {
	const struct decoder *decoder;
	const uint8_t *bytes;
	int size;
	int ip; /* the interrupted instruction */
};

/* Instructions that lie one after the other. */
struct run {
	int16_t positions[RUN_LENGTH]; /* ascending */
	int count;
};

bool code_decode(const struct code *code, int position, struct instruction *instruction);
/* The instructions that lie before the one at `end`, as far as their boundaries can be trusted. */
void code_run_before(const struct code *code, int end, struct run *run);
/*
 * The start of the instruction that has a byte at `position`, given that one starts at `known`.
 * Far from there it is taken to be `position`.
 */
int code_instruction_at(const struct code *code, int position, int known);

#endif
