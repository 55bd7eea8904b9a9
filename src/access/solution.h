/* SPDX-License-Identifier: BSD-3-Clause */
/* Which values of a trace follow from what a sample holds, and by what steps. */
#ifndef EVFIT_ACCESS_SOLUTION_H
#define EVFIT_ACCESS_SOLUTION_H

#include "access/trace.h"

enum {
	SOLUTION_STEPS = 200,
};

struct solution {
	const struct trace *trace;
	struct step steps[SOLUTION_STEPS];
	uint8_t step_of[TRACE_VALUES]; /* NO_STEP while the value is not known */
	int step_count;
};

/* Finds all that follows from the registers whose bits are set. */
void solution_start(struct solution *solution, const struct trace *trace, uint64_t registers);
/* Finds what follows from the sampled stack too. */
void solution_use_stack(struct solution *solution);
/* A step that gives an address in the same object as the trace's, or NO_STEP. */
uint8_t solution_guess_object(struct solution *solution);
/* A step that gives 0 if the register holds what the trace says, or NO_STEP. */
uint8_t solution_check_register(struct solution *solution, uint8_t number);
/* Copies a step and those that it needs. Returns its place in the plan, or NO_STEP. */
uint8_t solution_export(const struct solution *solution, uint8_t step, struct access_plan *plan);

#endif
