/* SPDX-License-Identifier: BSD-3-Clause */
/* Writes formulas as text. */
#include <inttypes.h>

#include "base/text.h"
#include "event/formula.h"

struct printer {
	const struct formula *formula;
	const char *const *names;
	char *text;
	size_t size;
};

static size_t operand_count(enum operation operation)
{
	return operation == OP_TERM || operation == OP_NUMBER ? 0 : 2;
}

/* The last step of the left operand of the operation at `last`. */
static size_t left_operand(const struct formula *formula, size_t last)
{
	for (size_t missing = 1; missing > 0;)
		missing = missing - 1 + operand_count(formula->steps[--last].operation);
	return last - 1;
}

static int precedence(enum operation operation)
{
	if (operation == OP_IF)
		return 0;
	return operation == OP_ADD || operation == OP_SUBTRACT ? 1 : 2;
}

/* NULL for an operator. */
static const char *function_name(enum operation operation)
{
	switch (operation) {
	case OP_MAX:
		return "max";
	case OP_MIN:
		return "min";
	case OP_SHARE:
		return "share";
	default:
		return NULL;
	}
}

/* The depth is at most FORMULA_STEPS_MAX. NOLINTNEXTLINE(misc-no-recursion) */
static void print_expression(const struct printer *out, size_t last, int least_precedence)
{
	const struct step *step = &out->formula->steps[last];
	const enum operation operation = step->operation;
	const char *function = function_name(operation);
	const bool bracket = precedence(operation) < least_precedence;

	if (operation == OP_TERM) {
		text_append(out->text, out->size, "%s", out->names[step->term]);
	} else if (operation == OP_NUMBER) {
		text_append_real(out->text, out->size, step->number);
	} else if (function) {
		text_append(out->text, out->size, "%s(", function);
		print_expression(out, left_operand(out->formula, last), 0);
		text_append(out->text, out->size, ", ");
		print_expression(out, last - 1, 0);
		text_append(out->text, out->size, ")");
	} else {
		text_append(out->text, out->size, "%s", bracket ? "(" : "");
		print_expression(out, left_operand(out->formula, last), precedence(operation));
		if (operation == OP_IF)
			text_append(out->text, out->size, " if any ");
		else
			text_append(out->text, out->size, " %c ", (char)operation);
		print_expression(out, last - 1, precedence(operation) + (operation != OP_ADD));
		text_append(out->text, out->size, "%s", bracket ? ")" : "");
	}
}

void formula_print(const struct formula *formula, const char *const *names, char *text, size_t size)
{
	const struct printer out = { formula, names, text, size };

	text[0] = '\0';
	print_expression(&out, formula->length - 1, 0);
}

void formula_print_postfix(const struct formula *formula, char *text, size_t size)
{
	text[0] = '\0';
	for (size_t i = 0; i < formula->length; i++) {
		const struct step *step = &formula->steps[i];

		if (step->operation == OP_TERM)
			text_append(text, size, "N%" PRIu32, step->term);
		else if (step->operation == OP_NUMBER)
			text_append_real(text, size, step->number);
		else
			text_append(text, size, "%c", (char)step->operation);
		text_append(text, size, "|");
	}
}
