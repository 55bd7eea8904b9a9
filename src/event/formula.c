/* SPDX-License-Identifier: BSD-3-Clause */
/* Builds formulas step by step, and evaluates them. */
#include "event/formula.h"

#include <math.h>

int formula_append(struct formula *formula, struct step step)
{
	if (formula->length == FORMULA_STEPS_MAX)
		return evfit_refuse(EVFIT_EINVALID, "split the formula",
				    "the formula has more than %d steps", FORMULA_STEPS_MAX);
	formula->steps[formula->length++] = step;
	return EVFIT_OK;
}

int formula_append_term(struct formula *formula, size_t term)
{
	return formula_append(formula,
			      (struct step){ .operation = OP_TERM, .term = (uint32_t)term });
}

int formula_append_number(struct formula *formula, double number)
{
	return formula_append(formula, (struct step){ .operation = OP_NUMBER, .number = number });
}

int formula_append_operation(struct formula *formula, enum operation operation)
{
	return formula_append(formula, (struct step){ .operation = operation });
}

int formula_scale(struct formula *formula, double scale)
{
	if (scale == 1)
		return EVFIT_OK;
	if (formula_append_number(formula, scale) != EVFIT_OK)
		return EVFIT_EINVALID;
	return formula_append_operation(formula, OP_MULTIPLY);
}

/*
 * Counts from different turns, or of different precision, can put a share a little out of its
 * range. Beyond that they contradict each other, and no number would be right.
 */
static long double share(long double part, long double whole)
{
	static const long double tolerance = 0.1L;

	if (whole < 0)
		whole = 0;
	if (part < -tolerance || part > whole + tolerance || whole > 1 + tolerance)
		return NAN;
	if (whole > 1)
		whole = 1;
	if (part > whole)
		return whole;
	return part > 0 ? part : 0;
}

static long double combine(enum operation operation, long double left, long double right,
			   long double by_zero)
{
	if (isnan(left) || isnan(right))
		return NAN;
	switch (operation) {
	case OP_ADD:
		return left + right;
	case OP_SUBTRACT:
		return left - right;
	case OP_MULTIPLY:
		return left * right;
	case OP_DIVIDE:
		return right == 0 ? by_zero : left / right;
	case OP_MAX:
		return left > right ? left : right;
	case OP_MIN:
		return left < right ? left : right;
	case OP_SHARE:
		return share(left, right);
	default:
		return right > 0 ? left : 0;
	}
}

/* Unlike a double, a long double holds any count exactly. */
static long double compute(const struct formula *formula, const uint64_t *terms,
			   long double by_zero)
{
	long double stack[FORMULA_STEPS_MAX / 2 + 1];
	long double top = 0;
	size_t depth = 0;

	for (size_t i = 0; i < formula->length; i++) {
		const struct step *step = &formula->steps[i];

		if (step->operation == OP_TERM) {
			stack[depth++] = top;
			top = (long double)terms[step->term];
		} else if (step->operation == OP_NUMBER) {
			stack[depth++] = top;
			top = step->number;
		} else if (depth > 0) {
			top = combine(step->operation, stack[--depth], top, by_zero);
		}
	}
	return top;
}

double formula_evaluate_real(const struct formula *formula, const uint64_t *terms)
{
	return (double)compute(formula, terms, NAN);
}

int64_t formula_evaluate(const struct formula *formula, const uint64_t *terms)
{
	long double value = compute(formula, terms, 0);

	/* 29 / 100 * 100 must not come to 28. */
	value += value < 0 ? -1e-9L : 1e-9L;
	if (value > -0x1p63 && value < 0x1p63)
		return (int64_t)value;
	return value < 0 ? INT64_MIN : INT64_MAX;
}
