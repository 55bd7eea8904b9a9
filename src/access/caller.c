/* SPDX-License-Identifier: BSD-3-Clause */
/* Follows the code from the interrupt to a return, on any way that has no call. */
#include "access/caller.h"

enum {
	MAX_INSTRUCTIONS = 160,
	MAX_FORKS = 24,
	MAX_FRAME = 1 << 20,
};

struct place {
	int position;
	int stack_offset; /* of the stack pointer, from where the interrupt found it */
};

struct search {
	const struct code *code;
	struct place forks[MAX_FORKS];
	int fork_count;
	int budget;
	uint8_t seen[CODE_MAX_SIZE / 8];
};

static bool visit(struct search *search, int position)
{
	if (position < 0 || position >= search->code->size ||
	    search->seen[position / 8] >> position % 8 & 1)
		return false;
	search->seen[position / 8] |= (uint8_t)(1 << position % 8);
	return search->budget-- > 0;
}

/* Whether the return address can still be found after the instruction. */
static bool keeps_track(const struct decoder *decoder, const struct instruction *instruction,
			struct place *place)
{
	if (decoder->link_register != OPERAND_MEMORY)
		return !(instruction->written >> decoder->link_register & 1);
	if (!(instruction->written >> decoder->stack_pointer & 1))
		return true;
	for (int i = 0; i < instruction->assignment_count; i++) {
		const struct assignment *to = &instruction->assignments[i];
		const int64_t change = to->left.offset + to->right.offset;

		if (to->target != decoder->stack_pointer)
			continue;
		if (to->operation != OPERATION_ADD || to->left.base.factor != 1 ||
		    to->left.base.operand != to->target || to->left.index.factor ||
		    to->right.base.factor || change < -MAX_FRAME || change > MAX_FRAME)
			return false;
		place->stack_offset += (int)change;
		return true;
	}
	return false;
}

static int destination(const struct instruction *instruction, int position)
{
	if (instruction->target < -CODE_MAX_SIZE || instruction->target > CODE_MAX_SIZE)
		return NO_POSITION;
	return position + (int)instruction->target;
}

static bool reaches_return(struct search *search, struct place *place)
{
	struct instruction instruction;

	while (visit(search, place->position) &&
	       code_decode(search->code, place->position, &instruction)) {
		const int target = destination(&instruction, place->position);

		if (instruction.flow == FLOW_RETURN)
			return true;
		if (instruction.flow == FLOW_CALL || instruction.flow == FLOW_END ||
		    !keeps_track(search->code->decoder, &instruction, place))
			return false;
		if (instruction.flow == FLOW_BRANCH && search->fork_count < MAX_FORKS)
			search->forks[search->fork_count++] =
				(struct place){ target, place->stack_offset };
		place->position += instruction.length;
		if (instruction.flow == FLOW_JUMP)
			place->position = target;
	}
	return false;
}

static void add_step(struct access_plan *plan, enum operation operation, int64_t constant)
{
	struct step step = step_with_constant(operation, NO_STEP, constant);

	if (plan->has_caller)
		step.left = plan->caller;
	plan->caller = plan->step_count++;
	plan->steps[plan->caller] = step;
	plan->has_caller = true;
}

void caller_plan(const struct code *code, struct access_plan *plan)
{
	struct search search = { .code = code,
				 .forks = { { code->ip, 0 } },
				 .fork_count = 1,
				 .budget = MAX_INSTRUCTIONS };
	struct place place;

	do {
		if (search.fork_count == 0)
			return;
		place = search.forks[--search.fork_count];
	} while (!reaches_return(&search, &place));

	if (code->decoder->link_register != OPERAND_MEMORY) {
		add_step(plan, OPERATION_REGISTER, code->decoder->link_register);
		return;
	}
	add_step(plan, OPERATION_REGISTER, code->decoder->stack_pointer);
	add_step(plan, OPERATION_ADD, place.stack_offset);
	add_step(plan, OPERATION_STACK, 8);
}
