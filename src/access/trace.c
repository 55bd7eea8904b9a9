/* SPDX-License-Identifier: BSD-3-Clause */
/* Runs a path on symbols. A copy of a value is the same value, in a register or in the frame. */
#include "access/trace.h"

#include <string.h>

struct tracer {
	const struct question *question;
	struct trace *trace;
	/* Of the current instruction. */
	struct instruction instruction;
	int position;
	uint8_t address;
	uint8_t loaded;
	bool in_frame;
};

static uint8_t add_value(struct trace *trace, struct step value)
{
	if (trace->value_count == TRACE_VALUES)
		return LOST_VALUE;
	trace->values[trace->value_count] = value;
	return trace->value_count++;
}

static uint8_t with_constant(struct trace *trace, enum operation operation, uint8_t left,
			     int64_t constant)
{
	return add_value(trace, step_with_constant(operation, left, constant));
}

static uint8_t unknown(struct trace *trace)
{
	return with_constant(trace, OPERATION_UNKNOWN, NO_STEP, 0);
}

static int64_t wrapping_add(int64_t left, int64_t right)
{
	return (int64_t)((uint64_t)left + (uint64_t)right);
}

uint8_t trace_root(const struct trace *trace, uint8_t value, int64_t *offset)
{
	const struct step *step = &trace->values[value];

	*offset = 0;
	if (step->operation != OPERATION_ADD || step->right != NO_STEP || step->narrow)
		return value;
	*offset = step->constant;
	return step->left;
}

static uint8_t plus(struct trace *trace, uint8_t value, int64_t constant)
{
	int64_t offset;
	const uint8_t root = trace_root(trace, value, &offset);

	if (constant == 0)
		return value;
	offset = wrapping_add(offset, constant);
	if (offset == 0)
		return root;
	return with_constant(trace, OPERATION_ADD, root, offset);
}

bool is_frame_slot(const struct decoder *decoder, const struct memory_access *access, bool frame)
{
	const struct term *base = &access->address.base;

	if (!base->factor || access->address.index.factor)
		return false;
	return base->operand == decoder->stack_pointer ||
	       (frame && base->operand == decoder->frame_pointer);
}

/* Whether the slot has one of the `size` bytes at `address`. `same` if it has just those. */
static bool overlaps(const struct trace *trace, const struct slot *slot, uint8_t address,
		     uint32_t size, bool *same)
{
	int64_t slot_offset, offset;
	uint64_t distance;

	*same = false;
	if (trace_root(trace, slot->address, &slot_offset) != trace_root(trace, address, &offset))
		return false;
	distance = (uint64_t)offset - (uint64_t)slot_offset;
	*same = distance == 0 && size == slot->size;
	return distance < slot->size || -distance < size;
}

static void remember_slot(struct tracer *tracer, uint8_t value)
{
	const uint32_t size = tracer->instruction.accesses[0].size;
	struct trace *trace = tracer->trace;

	if (tracer->in_frame && (size == 4 || size == 8) && trace->slot_count < TRACE_SLOTS)
		trace->slots[trace->slot_count++] =
			(struct slot){ tracer->address, value, (uint8_t)size };
}

static void forget_slots(struct trace *trace, uint8_t address, uint32_t size)
{
	bool same;

	for (int i = trace->slot_count - 1; i >= 0; i--) {
		if (size == 0 || overlaps(trace, &trace->slots[i], address, size, &same))
			trace->slots[i] = trace->slots[--trace->slot_count];
	}
}

static uint8_t load(struct tracer *tracer)
{
	const uint32_t size = tracer->instruction.accesses[0].size;
	struct trace *trace = tracer->trace;
	bool same;

	for (int i = 0; tracer->in_frame && i < trace->slot_count; i++) {
		if (overlaps(trace, &trace->slots[i], tracer->address, size, &same) && same)
			return trace->slots[i].value;
	}
	if (tracer->in_frame) {
		const uint8_t value = unknown(trace);

		remember_slot(tracer, value);
		return value;
	}
	return with_constant(trace, OPERATION_LOAD, tracer->address, size);
}

static uint8_t operand_value(struct tracer *tracer, uint8_t operand)
{
	struct trace *trace = tracer->trace;

	switch (operand) {
	case OPERAND_PC:
		return with_constant(trace, OPERATION_IP, NO_STEP,
				     tracer->position - tracer->question->code->ip);
	case OPERAND_MEMORY:
		if (tracer->loaded == NO_STEP)
			tracer->loaded = load(tracer);
		return tracer->loaded;
	case OPERAND_UNKNOWN:
		return unknown(trace);
	default:
		if (trace->registers[operand] == NO_STEP)
			trace->registers[operand] = unknown(trace);
		return trace->registers[operand];
	}
}

static uint8_t term_value(struct tracer *tracer, const struct term *term)
{
	uint8_t value = operand_value(tracer, term->operand);

	if (term->bits)
		value = with_constant(tracer->trace, OPERATION_EXTEND, value, term->bits);
	if (term->factor != 1)
		value = with_constant(tracer->trace, OPERATION_MULTIPLY, value, term->factor);
	return value;
}

static bool is_constant(const struct sum *sum)
{
	return !sum->base.factor && !sum->index.factor;
}

static uint8_t sum_value(struct tracer *tracer, const struct sum *sum)
{
	struct step both = { .operation = OPERATION_ADD };
	struct trace *trace = tracer->trace;

	if (is_constant(sum))
		return with_constant(trace, OPERATION_CONSTANT, NO_STEP, sum->offset);
	if (!sum->index.factor)
		return plus(trace, term_value(tracer, &sum->base), sum->offset);
	if (!sum->base.factor)
		return plus(trace, term_value(tracer, &sum->index), sum->offset);
	both.left = term_value(tracer, &sum->base);
	both.right = term_value(tracer, &sum->index);
	return plus(trace, add_value(trace, both), sum->offset);
}

static uint8_t assigned_value(struct tracer *tracer, const struct assignment *assignment)
{
	struct step step = { assignment->right.offset, assignment->operation,
			     sum_value(tracer, &assignment->left), NO_STEP, assignment->narrow };

	if (!is_constant(&assignment->right)) {
		step.right = sum_value(tracer, &assignment->right);
	} else if (step.operation == OPERATION_ADD && !step.narrow) {
		return plus(tracer->trace, step.left, step.constant);
	} else if (step.operation == OPERATION_ADD && step.constant == 0) {
		/* Unlike a sum, this cannot be undone. */
		return with_constant(tracer->trace, OPERATION_EXTEND, step.left, 32);
	}
	return add_value(tracer->trace, step);
}

static void run_instruction(struct tracer *tracer)
{
	const struct instruction *instruction = &tracer->instruction;
	const struct memory_access *access = &instruction->accesses[0];
	const struct question *question = tracer->question;
	struct trace *trace = tracer->trace;
	uint8_t results[2];

	tracer->loaded = NO_STEP;
	tracer->address = LOST_VALUE;
	tracer->in_frame = instruction->access_count &&
			   is_frame_slot(question->code->decoder, access, question->frame);
	if (tracer->in_frame || (instruction->access_count && instruction->assignment_count))
		tracer->address = sum_value(tracer, &access->address);
	for (int i = 0; i < instruction->assignment_count; i++)
		results[i] = assigned_value(tracer, &instruction->assignments[i]);

	if (tracer->in_frame && access->kind == EVFIT_ACCESS_STORE)
		forget_slots(trace, tracer->address, access->size);
	for (int i = 0; i < ACCESS_REGISTERS; i++) {
		if (instruction->written >> i & 1)
			trace->registers[i] = NO_STEP;
	}
	for (int i = 0; i < instruction->assignment_count; i++) {
		const uint8_t target = instruction->assignments[i].target;

		if (target == OPERAND_MEMORY)
			remember_slot(tracer, results[i]);
		else if (target < ACCESS_REGISTERS)
			trace->registers[target] = results[i];
	}
}

void trace_path(const struct question *question, struct trace *trace)
{
	struct tracer tracer = { .question = question, .trace = trace };

	trace->value_count = 0;
	trace->slot_count = 0;
	trace->address = trace->loaded = unknown(trace);
	memset(trace->registers, NO_STEP, sizeof(trace->registers));
	for (int i = question->length - 1; i >= 0; i--) {
		tracer.position = question->path->positions[i];
		code_decode(question->code, tracer.position, &tracer.instruction);
		if (i == question->instruction)
			trace->address = sum_value(
				&tracer, &tracer.instruction.accesses[question->access].address);
		if (i == 0)
			break;
		run_instruction(&tracer);
		if (i == question->instruction && tracer.loaded != NO_STEP)
			trace->loaded = tracer.loaded;
	}
}
