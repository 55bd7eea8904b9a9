/* SPDX-License-Identifier: BSD-3-Clause */
/* A value is known if a register holds it, if its operands are known, or by undoing a sum. */
#include "access/solution.h"

#include <string.h>

enum {
	/* A constant above this, added to an index, is the address of a static array. */
	LEAST_STATIC_ADDRESS = 0x400000,
	LARGEST_ELEMENT = 1 << 20,
};

static uint8_t add_step(struct solution *solution, struct step step)
{
	if (solution->step_count == SOLUTION_STEPS)
		return NO_STEP;
	solution->steps[solution->step_count] = step;
	return (uint8_t)solution->step_count++;
}

static bool is_known(const struct solution *solution, uint8_t value)
{
	return value == NO_STEP || solution->step_of[value] != NO_STEP;
}

static uint8_t step_of(const struct solution *solution, uint8_t value)
{
	if (value == NO_STEP)
		return NO_STEP;
	return solution->step_of[value];
}

static void learn(struct solution *solution, uint8_t value, struct step step)
{
	if (value != LOST_VALUE && !is_known(solution, value))
		solution->step_of[value] = add_step(solution, step);
}

static void compute(struct solution *solution, uint8_t value)
{
	struct step step = solution->trace->values[value];

	if (step.operation >= OPERATION_UNKNOWN || !is_known(solution, step.left) ||
	    !is_known(solution, step.right))
		return;
	step.left = step_of(solution, step.left);
	step.right = step_of(solution, step.right);
	learn(solution, value, step);
}

/* Gets one operand of a known value from the other. */
static void undo(struct solution *solution, uint8_t value)
{
	const struct step *done = &solution->trace->values[value];
	struct step step = *done;

	if (!is_known(solution, value))
		return;
	if (done->operation == OPERATION_ADD)
		step.operation = OPERATION_SUBTRACT;
	else if (done->operation == OPERATION_SUBTRACT)
		step.operation = OPERATION_ADD;
	else
		return;
	step.left = step_of(solution, value);
	if (is_known(solution, done->right)) {
		step.right = step_of(solution, done->right);
		learn(solution, done->left, step);
	} else if (is_known(solution, done->left) && done->operation == OPERATION_ADD &&
		   !done->narrow) {
		step.right = step_of(solution, done->left);
		learn(solution, done->right, step);
	}
}

static void propagate(struct solution *solution)
{
	const int count = solution->trace->value_count;
	int before;

	do {
		before = solution->step_count;
		for (int i = count - 1; i >= 0; i--)
			undo(solution, (uint8_t)i);
		for (int i = 0; i < count; i++)
			compute(solution, (uint8_t)i);
	} while (solution->step_count != before);
}

static struct step read_register(int number)
{
	return step_with_constant(OPERATION_REGISTER, NO_STEP, number);
}

void solution_start(struct solution *solution, const struct trace *trace, uint64_t registers)
{
	solution->trace = trace;
	solution->step_count = 0;
	memset(solution->step_of, NO_STEP, sizeof(solution->step_of));
	for (int i = 0; i < ACCESS_REGISTERS; i++) {
		if (registers >> i & 1)
			learn(solution, trace->registers[i], read_register(i));
	}
	propagate(solution);
}

void solution_use_stack(struct solution *solution)
{
	for (int i = 0; i < solution->trace->slot_count; i++) {
		const struct slot *slot = &solution->trace->slots[i];

		if (is_known(solution, slot->address))
			learn(solution, slot->value,
			      step_with_constant(OPERATION_STACK, step_of(solution, slot->address),
						 slot->size));
	}
	propagate(solution);
}

/* The others scale or cut a number, which nobody does to a pointer. */
static bool may_be_pointer(const struct trace *trace, uint8_t value)
{
	int64_t offset;
	const struct step *step = &trace->values[trace_root(trace, value, &offset)];

	switch (step->operation) {
	case OPERATION_LOAD:
		return step->constant == 8;
	case OPERATION_CONSTANT:
		return step->constant >= LEAST_STATIC_ADDRESS;
	case OPERATION_ADD:
	case OPERATION_SUBTRACT:
	case OPERATION_AND:
	case OPERATION_IP:
	case OPERATION_UNKNOWN:
	case OPERATION_ADVANCE:
		return !step->narrow;
	default:
		return false;
	}
}

static int64_t element_size(const struct trace *trace, uint8_t index)
{
	const struct step *step = &trace->values[index];

	if (step->operation == OPERATION_MULTIPLY && step->right == NO_STEP && step->constant > 0 &&
	    step->constant <= 16)
		return step->constant;
	return 0;
}

/*
 * What a scaled index is if all its subscripts are 1. Code that counts from 1 has that much taken
 * off the address of a static array, which leaves an address in the array's neighbour.
 */
static uint64_t offset_of_element_1(const struct trace *trace, uint8_t index)
{
	uint64_t offsets[TRACE_VALUES];

	for (int i = 0; i <= index; i++) {
		const struct step *step = &trace->values[i];
		const bool by_constant = step->right == NO_STEP;

		if (step->operation == OPERATION_MULTIPLY && by_constant)
			offsets[i] = offsets[step->left] * (uint64_t)step->constant;
		else if (step->operation == OPERATION_SHIFT_LEFT && by_constant)
			offsets[i] = offsets[step->left] << (uint64_t)step->constant % 64;
		else if (step->operation == OPERATION_ADD && !by_constant)
			offsets[i] = offsets[step->left] + offsets[step->right];
		else
			offsets[i] = 1;
	}
	return offsets[index] <= LARGEST_ELEMENT ? offsets[index] : 0;
}

/* In `array + index` with the index lost, takes element 1, which both C and Fortran have. */
static uint8_t guess_array(struct solution *solution)
{
	const struct trace *trace = solution->trace;
	uint8_t value = trace->address;
	uint64_t total = 0;

	while (!is_known(solution, value)) {
		const struct step *sum = &trace->values[value];
		uint8_t array = sum->left, index = sum->right;

		if (sum->operation != OPERATION_ADD || sum->narrow)
			break;
		if (index == NO_STEP) {
			total += (uint64_t)sum->constant;
		} else {
			if (may_be_pointer(trace, index) &&
			    (!may_be_pointer(trace, array) || is_known(solution, index))) {
				array = sum->right;
				index = sum->left;
			}
			total += (uint64_t)element_size(trace, index);
		}
		value = array;
	}
	if ((int64_t)total < 0)
		total = 0;
	if (is_known(solution, value) && may_be_pointer(trace, value))
		return add_step(solution,
				step_with_constant(OPERATION_ADD, step_of(solution, value),
						   (int64_t)total));
	if (total < LEAST_STATIC_ADDRESS || may_be_pointer(trace, value))
		return NO_STEP;
	total += offset_of_element_1(trace, value);
	return add_step(solution, step_with_constant(OPERATION_CONSTANT, NO_STEP, (int64_t)total));
}

/* The load that gave the pointer for this one, if it read the same field. */
static uint8_t previous_link(const struct trace *trace, uint8_t load)
{
	const struct step *values = trace->values;
	int64_t field, previous_field;
	uint8_t previous;

	if (values[load].operation != OPERATION_LOAD || values[load].constant != 8)
		return LOST_VALUE;
	previous = trace_root(trace, values[load].left, &field);
	if (values[previous].operation != OPERATION_LOAD)
		return LOST_VALUE;
	trace_root(trace, values[previous].left, &previous_field);
	if (field != previous_field)
		return LOST_VALUE;
	return previous;
}

/* In `p = p->next`, again and again, the next node stands for the one that is lost. */
static uint8_t guess_list(const struct solution *solution)
{
	const struct trace *trace = solution->trace;

	if (previous_link(trace, previous_link(trace, trace->loaded)) == LOST_VALUE)
		return NO_STEP;
	for (int value = trace->loaded; value < trace->value_count; value++) {
		if (is_known(solution, (uint8_t)value) &&
		    (value == trace->loaded ||
		     previous_link(trace, (uint8_t)value) == trace->loaded))
			return step_of(solution, (uint8_t)value);
	}
	return NO_STEP;
}

/* After a string instruction, the last byte that it touched stands for the first. */
static void guess_starts(struct solution *solution)
{
	const struct trace *trace = solution->trace;

	for (int i = trace->value_count - 1; i >= 0; i--) {
		const struct step *advance = &trace->values[i];

		if (advance->operation == OPERATION_ADVANCE && is_known(solution, (uint8_t)i))
			learn(solution, advance->left,
			      step_with_constant(OPERATION_SUBTRACT, step_of(solution, (uint8_t)i),
						 advance->constant));
	}
	propagate(solution);
}

uint8_t solution_guess_object(struct solution *solution)
{
	uint8_t step;

	guess_starts(solution);
	if (is_known(solution, solution->trace->address))
		return step_of(solution, solution->trace->address);
	step = guess_array(solution);
	if (step == NO_STEP)
		step = guess_list(solution);
	return step;
}

uint8_t solution_check_register(struct solution *solution, uint8_t number)
{
	const uint8_t expected = step_of(solution, solution->trace->registers[number]);
	uint8_t actual;

	if (expected == NO_STEP)
		return NO_STEP;
	actual = add_step(solution, read_register(number));
	if (actual == NO_STEP)
		return NO_STEP;
	/* Only the low half, since s390 leaves the other as it was. */
	return add_step(solution, (struct step){ 0, OPERATION_XOR, expected, actual, true });
}

static bool same_step(const struct step *a, const struct step *b)
{
	return a->constant == b->constant && a->operation == b->operation && a->left == b->left &&
	       a->right == b->right && a->narrow == b->narrow;
}

static uint8_t place_in_plan(struct access_plan *plan, const struct step *step)
{
	for (uint8_t i = 0; i < plan->step_count; i++) {
		if (same_step(&plan->steps[i], step))
			return i;
	}
	if (plan->step_count == PLAN_STEPS)
		return NO_STEP;
	plan->steps[plan->step_count] = *step;
	return plan->step_count++;
}

uint8_t solution_export(const struct solution *solution, uint8_t step, struct access_plan *plan)
{
	const uint8_t count_before = plan->step_count;
	bool needed[NO_STEP + 1] = { false };
	uint8_t places[NO_STEP + 1];

	if (step == NO_STEP)
		return NO_STEP;
	needed[step] = true;
	for (int i = step; i >= 0; i--) {
		if (needed[i])
			needed[solution->steps[i].left] = needed[solution->steps[i].right] = true;
	}
	memset(places, NO_STEP, sizeof(places));
	for (int i = 0; i <= step; i++) {
		struct step copy = solution->steps[i];

		if (!needed[i])
			continue;
		copy.left = places[copy.left];
		copy.right = places[copy.right];
		places[i] = place_in_plan(plan, &copy);
		if (places[i] == NO_STEP) {
			plan->step_count = count_before;
			return NO_STEP;
		}
	}
	return places[step];
}
