/* SPDX-License-Identifier: BSD-3-Clause */
/* Follows a plan with the registers and the stack of one sample. */
#include "access/access.h"

enum {
	/* A frame pointer is at most this far above the stack pointer. */
	MAX_FRAME_BYTES = 1 << 16,
	/* Linux maps nothing lower. */
	LEAST_ADDRESS = 1 << 12,
	/* Arm ignores the bits above these, and no user address elsewhere has them. */
	ADDRESS_BITS = 56,
};

struct evaluation {
	const struct access_plan *plan;
	const struct thread_state *state;
	uint64_t ip;
	uint64_t results[PLAN_STEPS];
	bool failed[PLAN_STEPS];
};

static uint64_t extend(uint64_t value, int64_t bits)
{
	if (bits > 0)
		return value << (64 - bits) >> (64 - bits);
	return (uint64_t)((int64_t)(value << (64 + bits)) >> (64 + bits));
}

static uint64_t calculate(const struct step *step, uint64_t left, uint64_t right)
{
	const unsigned int shift = right % 64;

	switch (step->operation) {
	case OPERATION_ADD:
		return left + right;
	case OPERATION_SUBTRACT:
		return left - right;
	case OPERATION_MULTIPLY:
		return left * right;
	case OPERATION_AND:
		return left & right;
	case OPERATION_OR:
		return left | right;
	case OPERATION_XOR:
		return left ^ right;
	case OPERATION_SHIFT_LEFT:
		return left << shift;
	case OPERATION_SHIFT_RIGHT:
		return left >> shift;
	case OPERATION_SHIFT_RIGHT_SIGNED:
		return (uint64_t)((int64_t)left >> shift);
	case OPERATION_EXTEND:
		return extend(left, step->constant);
	default:
		return right;
	}
}

static bool read_stack(const struct evaluation *evaluation, uint64_t address, uint64_t size,
		       uint64_t *value)
{
	const struct thread_state *state = evaluation->state;
	const uint64_t offset = address - state->registers[evaluation->plan->stack_pointer];

	if (offset > state->stack_size || size > state->stack_size - offset)
		return false;
	*value = 0;
	for (uint64_t i = 0; i < size; i++) {
		if (evaluation->plan->big_endian)
			*value = *value << 8 | state->stack[offset + i];
		else
			*value |= (uint64_t)state->stack[offset + i] << 8 * i;
	}
	return true;
}

static bool take_step(const struct evaluation *evaluation, const struct step *step,
		      uint64_t *result)
{
	uint64_t left = 0, right = (uint64_t)step->constant;

	if (step->left != NO_STEP) {
		if (evaluation->failed[step->left])
			return false;
		left = evaluation->results[step->left];
	}
	if (step->right != NO_STEP) {
		if (evaluation->failed[step->right])
			return false;
		right = evaluation->results[step->right];
	}
	if (step->operation == OPERATION_STACK)
		return read_stack(evaluation, left, right, result);
	if (step->operation == OPERATION_REGISTER)
		*result = evaluation->state->registers[right];
	else if (step->operation == OPERATION_IP)
		*result = evaluation->ip + right;
	else
		*result = calculate(step, left, right);
	if (step->narrow)
		*result = (uint32_t)*result;
	return true;
}

static unsigned int conditions_met(const struct access_plan *plan, const struct thread_state *state,
				   uint64_t time)
{
	const uint64_t frame_bytes =
		state->registers[plan->frame_pointer] - state->registers[plan->stack_pointer];
	unsigned int met = IF_NO_FRAME;

	if (frame_bytes < MAX_FRAME_BYTES)
		met = IF_FRAME;
	if (frame_bytes == 0)
		met |= IF_RED_ZONE;
	/* Hashed, since a clock's low bits may never change. */
	if (time * UINT64_C(0x9e3779b97f4a7c15) >> 63)
		met |= IF_HEADS;
	return met;
}

static bool locate(const struct explanation *explanation, uint64_t address,
		   struct evfit_sample *sample)
{
	/* Thread-local variables lie below the thread pointer. */
	if (address < THREAD_POINTER && THREAD_POINTER - address <= INT32_MAX) {
		sample->base = DWARF_FS_BASE;
		sample->displacement = -(int32_t)(THREAD_POINTER - address);
		return true;
	}
	address = extend(address, ADDRESS_BITS);
	if (address < LEAST_ADDRESS)
		return false;
	sample->address = address;
	sample->displacement = explanation->displacement;
	sample->base = EVFIT_UNKNOWN_32;
	if (explanation->base != UINT8_MAX)
		sample->base = explanation->base;
	return true;
}

static bool apply(const struct evaluation *evaluation, const struct explanation *explanation,
		  struct evfit_sample *sample)
{
	if (evaluation->failed[explanation->address])
		return false;
	if (explanation->proof != NO_STEP && evaluation->results[explanation->proof] == 0)
		return false;
	if (!locate(explanation, evaluation->results[explanation->address], sample))
		return false;
	sample->ip += (uint64_t)explanation->instruction;
	sample->access = explanation->kind;
	sample->exact = explanation->exact;
	sample->updates = explanation->updates;
	sample->size = EVFIT_UNKNOWN_32;
	if (explanation->size)
		sample->size = explanation->size;
	return true;
}

void access_resolve(const struct access_plan *plan, const struct thread_state *state,
		    struct evfit_sample *sample)
{
	struct evaluation evaluation = { .plan = plan, .state = state, .ip = sample->ip };
	const unsigned int met = conditions_met(plan, state, sample->time);

	for (int i = 0; i < plan->step_count; i++)
		evaluation.failed[i] =
			!take_step(&evaluation, &plan->steps[i], &evaluation.results[i]);
	if (plan->has_caller && !evaluation.failed[plan->caller])
		sample->caller = evaluation.results[plan->caller];
	for (int i = 0; i < plan->explanation_count; i++) {
		const struct explanation *explanation = &plan->explanations[i];

		if (!(explanation->conditions & ~met) && apply(&evaluation, explanation, sample))
			return;
	}
}
