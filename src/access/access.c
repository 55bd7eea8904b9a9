/* SPDX-License-Identifier: BSD-3-Clause */
/* Makes the plan for an interrupted address: which access to blame, and how to get its address. */
#include "access/blame.h"
#include "access/caller.h"
#include "access/idiom.h"
#include "access/solution.h"

#include <string.h>

static const struct decoder *const decoders[] = {
	[INSTRUCTION_SET_X86_64] = &x86_64_decoder,
	[INSTRUCTION_SET_AARCH64] = &aarch64_decoder,
	[INSTRUCTION_SET_S390X] = &s390x_decoder,
};

struct planner {
	const struct paths *paths;
	struct access_plan *plan;
	struct question question;
	struct memory_access access;
	bool spread; /* it ran through a whole string, so no one address is the place */
	struct explanation explanation; /* all but how to get the address */
	struct trace trace;
	struct solution solution;
};

int access_prepare(enum instruction_set set)
{
	if (!decoders[set]->prepare)
		return EVFIT_OK;
	return decoders[set]->prepare();
}

uint64_t access_registers(enum instruction_set set)
{
	return decoders[set]->registers;
}

static void describe_access(struct planner *planner, unsigned int conditions)
{
	const struct question *question = &planner->question;
	const struct decoder *decoder = question->code->decoder;
	const int position = question->path->positions[question->instruction];
	const struct sum *address = &planner->access.address;
	struct explanation *explanation = &planner->explanation;

	*explanation = (struct explanation){
		.size = (uint16_t)planner->access.size,
		.instruction = (int16_t)(position - question->code->ip),
		.conditions = (uint8_t)conditions,
		.kind = planner->access.kind,
		.base = UINT8_MAX,
		.updates = idiom_is_update(question->code, position),
	};
	if (!address->base.factor || address->base.operand >= ACCESS_REGISTERS)
		return;
	explanation->displacement = (int32_t)address->offset;
	explanation->base = address->base.operand;
	if (decoder->dwarf_number)
		explanation->base = decoder->dwarf_number(address->base.operand);
}

static bool is_repeated(const struct access_plan *plan, const struct explanation *explanation)
{
	for (int i = 0; i < plan->explanation_count; i++) {
		const struct explanation *earlier = &plan->explanations[i];

		if (earlier->address == explanation->address && earlier->proof == NO_STEP &&
		    earlier->conditions == explanation->conditions)
			return true;
	}
	return false;
}

static bool explain(struct planner *planner, uint8_t step, bool exact, uint8_t proof)
{
	struct explanation explanation = planner->explanation;
	struct access_plan *plan = planner->plan;

	if (plan->explanation_count == PLAN_EXPLANATIONS)
		return false;
	explanation.address = solution_export(&planner->solution, step, plan);
	explanation.exact = exact && !planner->spread;
	explanation.proof = proof;
	if (explanation.address == NO_STEP)
		return false;
	if (!is_repeated(plan, &explanation))
		plan->explanations[plan->explanation_count++] = explanation;
	return true;
}

static void solve(struct planner *planner, const struct question *question, uint64_t registers)
{
	trace_path(question, &planner->trace);
	solution_start(&planner->solution, &planner->trace, registers);
}

/* Returns true if that needs no stack, of which a sample may have too little. */
static bool explain_exactly(struct planner *planner, int length, uint8_t proof)
{
	const uint8_t *steps = planner->solution.step_of;

	if (planner->question.instruction >= length)
		return false;
	planner->question.length = length;
	solve(planner, &planner->question, UINT64_MAX);
	if (explain(planner, steps[planner->trace.address], true, proof))
		return true;
	solution_use_stack(&planner->solution);
	explain(planner, steps[planner->trace.address], true, proof);
	return false;
}

/* The registers that something on the path adds to. */
static uint64_t find_counters(const struct code *code, const struct path *path, int length)
{
	uint64_t counters = 0;

	for (int i = 1; i < length; i++) {
		struct instruction instruction;
		const struct assignment *first = &instruction.assignments[0];

		code_decode(code, path->positions[i], &instruction);
		if (first->operation == OPERATION_ADD && first->left.base.factor &&
		    first->left.base.operand == first->target && first->target < ACCESS_REGISTERS)
			counters |= UINT64_C(1) << first->target;
	}
	return counters;
}

/* A loop is often entered with a known counter. Any other value shows that it went round. */
static uint8_t rule_out_other_path(struct planner *planner)
{
	const struct paths *paths = planner->paths;
	struct question question = planner->question;
	uint64_t counters;

	if (paths->other.length == 0)
		return NO_STEP;
	counters = find_counters(question.code, &paths->usual, paths->sure_unless_other);
	question.path = &paths->other;
	question.length = paths->other.length;
	question.instruction = NO_POSITION;
	trace_path(&question, &planner->trace);
	for (; counters; counters &= counters - 1) {
		const uint8_t counter = (uint8_t)__builtin_ctzll(counters);
		uint8_t step;

		solution_start(&planner->solution, &planner->trace, ~(UINT64_C(1) << counter));
		step = solution_check_register(&planner->solution, counter);
		if (step != NO_STEP)
			return solution_export(&planner->solution, step, planner->plan);
	}
	return NO_STEP;
}

static void explain_roughly(struct planner *planner)
{
	struct solution *solution = &planner->solution;

	planner->question.length = planner->paths->usual.length;
	solve(planner, &planner->question, UINT64_MAX);
	if (solution->step_of[planner->trace.address] == NO_STEP) {
		solution_use_stack(solution);
		explain(planner, solution_guess_object(solution), false, NO_STEP);
		solution_start(solution, &planner->trace, UINT64_MAX);
	}
	explain(planner, solution_guess_object(solution), false, NO_STEP);
}

/*
 * Unoptimised x86 leaf functions keep their variables below the stack pointer, where no sample
 * reaches. But the registers that brought their arguments often still have them.
 */
static void explain_from_arguments(struct planner *planner)
{
	struct question question = planner->question;
	struct path path = *question.path;

	path.length = question.instruction + 1;
	path_to_entry(question.code, &path);
	question.path = &path;
	question.length = path.length;
	solve(planner, &question, question.code->decoder->arguments);
	planner->explanation.conditions |= IF_RED_ZONE;
	explain(planner, solution_guess_object(&planner->solution), false, NO_STEP);
}

static void explain_access(struct planner *planner)
{
	const struct paths *paths = planner->paths;

	if (explain_exactly(planner, paths->usual.sure, NO_STEP))
		return;
	if (planner->question.instruction >= paths->usual.sure &&
	    planner->question.instruction < paths->sure_unless_other) {
		const uint8_t proof = rule_out_other_path(planner);

		if (proof != NO_STEP)
			explain_exactly(planner, paths->sure_unless_other, proof);
	}
	explain_roughly(planner);
	if (planner->question.frame && planner->question.code->decoder->arguments)
		explain_from_arguments(planner);
}

static void explain_instruction(struct planner *planner, unsigned int conditions)
{
	struct question *question = &planner->question;
	struct instruction instruction;

	question->frame = conditions & IF_FRAME;
	question->instruction = blame_access(question->code, question->path, question->frame);
	if (question->instruction == NO_POSITION)
		return;
	code_decode(question->code, question->path->positions[question->instruction], &instruction);
	planner->spread = instruction.interruptible && question->instruction > 0;
	for (int i = instruction.access_count - 1; i >= 0; i--) {
		question->access = i;
		planner->access = instruction.accesses[i];
		describe_access(planner, conditions);
		if (i > 0)
			planner->explanation.conditions |= IF_HEADS;
		explain_access(planner);
	}
}

static bool uses_frame_pointer(const struct code *code, const struct path *path)
{
	struct instruction instruction;

	for (int i = 0; i < path->length; i++) {
		const struct memory_access *access = &instruction.accesses[0];

		code_decode(code, path->positions[i], &instruction);
		if (is_frame_slot(code->decoder, access, true) &&
		    !is_frame_slot(code->decoder, access, false))
			return true;
	}
	return false;
}

static void plan_explanations(const struct code *code, const struct paths *paths,
			      struct access_plan *plan)
{
	struct planner planner = {
		.paths = paths,
		.plan = plan,
		.question = { .code = code, .path = &paths->usual },
	};

	if (uses_frame_pointer(code, &paths->usual)) {
		explain_instruction(&planner, IF_FRAME);
		explain_instruction(&planner, IF_NO_FRAME);
	} else {
		explain_instruction(&planner, 0);
	}
}

/* Cuts the window to whole instruction units, and to the size that positions can hold. */
static bool open_window(const struct decoder *decoder, const struct code_window *window,
			uint64_t ip, struct code *code)
{
	uint64_t before = ip - window->address;
	uint64_t after = window->size - before;

	if (before >= window->size)
		return false;
	if (before > ACCESS_CODE_BEFORE)
		before = ACCESS_CODE_BEFORE;
	if (after > ACCESS_CODE_AFTER)
		after = ACCESS_CODE_AFTER;
	before -= before % decoder->alignment;
	*code = (struct code){ decoder, window->bytes + (ip - window->address - before),
			       (int)(before + after), (int)before };
	return true;
}

void access_plan(enum instruction_set set, const struct code_window *window, uint64_t ip,
		 struct access_plan *plan)
{
	const struct decoder *decoder = decoders[set];
	struct paths paths;
	struct code code;

	memset(plan, 0, sizeof(*plan));
	if (!open_window(decoder, window, ip, &code))
		return;
	plan->stack_pointer = decoder->stack_pointer;
	plan->frame_pointer = decoder->frame_pointer;
	plan->big_endian = decoder->big_endian;
	caller_plan(&code, plan);
	paths_find(&code, &paths);
	plan_explanations(&code, &paths, plan);
}
