/* SPDX-License-Identifier: BSD-3-Clause */
/* Formulas over the counts of other events, in postfix order. */
#include "event/formula.h"

#include <string.h>

#include "base/text.h"

static int refuse_formula(const char *postfix, const char *fault)
{
	return evfit_refuse(EVFIT_EINVALID, "write the formula in postfix order, such as N0|N1|+|",
			    "the formula '%.100s' %s", postfix, fault);
}

int formula_append(struct formula *formula, struct step step)
{
	if (formula->length == FORMULA_STEPS_MAX)
		return evfit_refuse(EVFIT_EINVALID, "split the formula",
				    "the formula has more than %d steps", FORMULA_STEPS_MAX);
	formula->steps[formula->length++] = step;
	return EVFIT_OK;
}

/* Returns the length of the step at `text`, or 0 if there is none. */
static size_t parse_step(const char *text, struct step *step)
{
	const size_t start = *text == 'N' || *text == 'n';
	const size_t length = strspn(text + start, "0123456789");
	char digits[20];

	if (strchr("+-*/?", *text)) {
		*step = (struct step){ (enum operation) * text, 0 };
		return 1;
	}
	if (length == 0 || length >= sizeof(digits))
		return 0;
	snprintf(digits, sizeof(digits), "%.*s", (int)length, text + start);
	step->operation = start ? OP_TERM : OP_NUMBER;
	return text_to_number(digits, &step->operand) ? start + length : 0;
}

int formula_parse(const char *postfix, size_t term_count, struct formula *formula)
{
	const char *text = postfix + strspn(postfix, "| \t");
	size_t depth = 0;

	formula->length = 0;
	while (*text) {
		struct step step;
		const size_t length = parse_step(text, &step);
		int status;

		if (length == 0)
			return refuse_formula(
				postfix, "holds something that is no term, number or operator");
		if (step.operation == OP_TERM && step.operand >= term_count)
			return refuse_formula(postfix, "uses more events than it is given");
		if (step.operation == OP_TERM || step.operation == OP_NUMBER)
			depth++;
		else if (depth-- < 2)
			return refuse_formula(postfix, "has an operator without two operands");
		status = formula_append(formula, step);
		if (status != EVFIT_OK)
			return status;
		text += length;
		text += strspn(text, "| \t");
	}
	return depth == 1 ? EVFIT_OK : refuse_formula(postfix, "does not give one value");
}

static long double combine(enum operation operation, long double left, long double right)
{
	switch (operation) {
	case OP_ADD:
		return left + right;
	case OP_SUBTRACT:
		return left - right;
	case OP_MULTIPLY:
		return left * right;
	case OP_DIVIDE:
		return right == 0 ? 0 : left / right;
	default:
		return right > 0 ? left : 0;
	}
}

int64_t formula_evaluate(const struct formula *formula, const uint64_t *terms)
{
	long double stack[FORMULA_STEPS_MAX];
	size_t depth = 0;
	long double top = 0; /* unlike a double, it holds any count exactly */

	for (size_t i = 0; i < formula->length; i++) {
		const struct step step = formula->steps[i];

		if (step.operation == OP_TERM || step.operation == OP_NUMBER) {
			stack[depth++] = top;
			top = (long double)(step.operation == OP_TERM ? terms[step.operand]
								      : step.operand);
		} else if (step.operation == OP_FLOOR) {
			top = top < 0 ? 0 : top;
		} else if (depth > 0) {
			top = combine(step.operation, stack[--depth], top);
		}
	}
	/* The fraction is cut off, as in PAPI; but 29 / 100 * 100 must not come to 28. */
	top += top < 0 ? -1e-9L : 1e-9L;
	if (top > -0x1p63 && top < 0x1p63)
		return (int64_t)top;
	return top < 0 ? INT64_MIN : INT64_MAX;
}

struct printer {
	const struct formula *formula;
	const char *const *names;
	char *text;
	size_t size;
};

static size_t operand_count(enum operation operation)
{
	if (operation == OP_TERM || operation == OP_NUMBER)
		return 0;
	return operation == OP_FLOOR ? 1 : 2;
}

/* The first step of the expression that ends at `last`. */
static size_t expression_start(const struct formula *formula, size_t last)
{
	for (size_t missing = operand_count(formula->steps[last].operation); missing > 0;)
		missing = missing - 1 + operand_count(formula->steps[--last].operation);
	return last;
}

static int binding(enum operation operation)
{
	if (operation == OP_IF)
		return 0;
	return operation == OP_ADD || operation == OP_SUBTRACT ? 1 : 2;
}

/* The depth is at most FORMULA_STEPS_MAX. NOLINTNEXTLINE(misc-no-recursion) */
static void print_expression(const struct printer *out, size_t last, int least_binding)
{
	const struct step step = out->formula->steps[last];
	const enum operation operation = step.operation;
	const bool bracket = binding(operation) < least_binding;

	if (operation == OP_TERM) {
		text_append(out->text, out->size, "%s", out->names[step.operand]);
	} else if (operation == OP_NUMBER) {
		text_append(out->text, out->size, "%llu", (unsigned long long)step.operand);
	} else if (operation == OP_FLOOR) {
		text_append(out->text, out->size, "max(0, ");
		print_expression(out, last - 1, 0);
		text_append(out->text, out->size, ")");
	} else {
		text_append(out->text, out->size, "%s", bracket ? "(" : "");
		print_expression(out, expression_start(out->formula, last - 1) - 1,
				 binding(operation));
		if (operation == OP_IF)
			text_append(out->text, out->size, " if any ");
		else
			text_append(out->text, out->size, " %c ", (char)operation);
		print_expression(out, last - 1, binding(operation) + (operation != OP_ADD));
		text_append(out->text, out->size, "%s", bracket ? ")" : "");
	}
}

void formula_print(const struct formula *formula, const char *const *names, char *text, size_t size)
{
	const struct printer out = { formula, names, text, size };

	text[0] = '\0';
	print_expression(&out, formula->length - 1, 0);
}
