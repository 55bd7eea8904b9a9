/* SPDX-License-Identifier: BSD-3-Clause */
/* Reads formulas: in PAPI's postfix notation, and in the usual one. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "event/formula.h"

#define DIGITS "0123456789"
#define WORD_START "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_"
#define NO_BREAK_SPACE "\xc2\xa0"
#define BRACKETS_MAX 48

/* Returns the length of the decimal number at `text`, or 0 if there is none. */
static size_t parse_number(const char *text, double *number)
{
	size_t length = strspn(text, DIGITS);

	if (length == 0)
		return 0;
	if (text[length] == '.')
		length += 1 + strspn(text + length + 1, DIGITS);
	if (text[length] == 'e' || text[length] == 'E') {
		const size_t sign = text[length + 1] == '-' || text[length + 1] == '+';
		const size_t digits = strspn(text + length + 1 + sign, DIGITS);

		if (digits > 0)
			length += 1 + sign + digits;
	}
	*number = text_to_real(text);
	return isfinite(*number) ? length : 0;
}

static int refuse_postfix(const char *postfix, const char *fault)
{
	return evfit_refuse(EVFIT_EINVALID, "write the formula in postfix order, such as N0|N1|+|",
			    "the formula '%.100s' %s", postfix, fault);
}

/* Returns the length of the step at `text`, or 0 if there is none. */
static size_t parse_step(const char *text, struct step *step)
{
	size_t digits;

	*step = (struct step){ .operation = OP_NUMBER };
	if (strchr("+-*/?", *text)) {
		step->operation = (enum operation)text[0];
		return 1;
	}
	if (*text != 'N' && *text != 'n')
		return parse_number(text, &step->number);
	digits = strspn(text + 1, DIGITS);
	if (digits == 0 || digits > 9)
		return 0;
	step->operation = OP_TERM;
	step->term = (uint32_t)strtoul(text + 1, NULL, 10);
	return 1 + digits;
}

int formula_parse(const char *postfix, size_t term_count, struct formula *formula)
{
	const char *text = postfix + strspn(postfix, "| \t");
	size_t depth = 0;

	formula->length = 0;
	while (*text) {
		struct step step;
		const size_t length = parse_step(text, &step);

		if (length == 0)
			return refuse_postfix(
				postfix, "holds something that is no term, number or operator");
		if (step.operation == OP_TERM && step.term >= term_count)
			return refuse_postfix(postfix, "uses more events than it is given");
		if (step.operation == OP_TERM || step.operation == OP_NUMBER)
			depth++;
		else if (depth-- < 2)
			return refuse_postfix(postfix, "has an operator without two operands");
		if (formula_append(formula, step) != EVFIT_OK)
			return EVFIT_EINVALID;
		text += length;
		text += strspn(text, "| \t");
	}
	return depth == 1 ? EVFIT_OK : refuse_postfix(postfix, "does not give one value");
}

struct parser {
	const char *infix;
	const char *rest;
	struct formula *formula;
	formula_resolver *resolve;
	void *argument;
	unsigned int depth;
};

/* PAPI writes # for the clock rate. */
static size_t word_length(const char *text)
{
	if (*text == '#')
		return 1;
	return strspn(text, WORD_START) ? strspn(text, WORD_START DIGITS ".") : 0;
}

bool formula_is_word(const char *name)
{
	return *name && word_length(name) == strlen(name);
}

static char peek(struct parser *parser)
{
	parser->rest += strspn(parser->rest, " \t");
	while (text_after(parser->rest, NO_BREAK_SPACE))
		parser->rest += 2 + strspn(parser->rest + 2, " \t");
	return *parser->rest;
}

static int refuse_infix(const struct parser *parser, const char *wanted)
{
	static const char fix[] = "write it like 100 * {branch-misses} / max(branches, 1.5)";

	if (!*parser->rest)
		return evfit_refuse(EVFIT_EINVALID, fix, "the formula '%.100s' ends without %s",
				    parser->infix, wanted);
	return evfit_refuse(EVFIT_EINVALID, fix, "the formula '%.100s' needs %s before '%.20s'",
			    parser->infix, wanted, parser->rest);
}

static int expect(struct parser *parser, const char *quoted_symbol)
{
	if (peek(parser) != quoted_symbol[1])
		return refuse_infix(parser, quoted_symbol);
	parser->rest++;
	return EVFIT_OK;
}

static int resolve_name(struct parser *parser, size_t length)
{
	char *name = strndup(parser->rest, length);
	int status;

	if (!name)
		return refuse_memory();
	parser->rest += length;
	status = parser->resolve(text_trim(name), parser->formula, parser->argument);
	free(name);
	return status;
}

static int parse_braced_name(struct parser *parser)
{
	const size_t length = strcspn(++parser->rest, "}");
	int status;

	if (parser->rest[length] != '}') {
		parser->rest += length;
		return refuse_infix(parser, "'}'");
	}
	status = resolve_name(parser, length);
	parser->rest++;
	return status;
}

/* The depth of these is at most BRACKETS_MAX. NOLINTBEGIN(misc-no-recursion) */
static int parse_sum(struct parser *parser);
static int parse_operand(struct parser *parser);

static int parse_until(struct parser *parser, const char *quoted_symbol)
{
	const int status = parse_sum(parser);

	return status == EVFIT_OK ? expect(parser, quoted_symbol) : status;
}

static int parse_call(struct parser *parser, enum operation operation)
{
	int status;

	parser->rest = strchr(parser->rest, '(') + 1;
	status = parse_until(parser, "','");
	if (status == EVFIT_OK)
		status = parse_until(parser, "')'");
	return status == EVFIT_OK ? formula_append_operation(parser->formula, operation) : status;
}

static int parse_negation(struct parser *parser)
{
	int status = formula_append_number(parser->formula, 0);

	parser->rest++;
	if (status == EVFIT_OK)
		status = parse_operand(parser);
	return status == EVFIT_OK ? formula_append_operation(parser->formula, OP_SUBTRACT) : status;
}

static bool is_call(const char *text, const char *function)
{
	const char *rest = text_after(text, function);

	return rest && rest[strspn(rest, " \t")] == '(';
}

static int parse_by_first_symbol(struct parser *parser)
{
	const char first = peek(parser);
	double number = 0;
	size_t length;

	if (first == '(') {
		parser->rest++;
		return parse_until(parser, "')'");
	}
	if (first == '-')
		return parse_negation(parser);
	if (first == '{')
		return parse_braced_name(parser);
	if (is_call(parser->rest, "max"))
		return parse_call(parser, OP_MAX);
	if (is_call(parser->rest, "min"))
		return parse_call(parser, OP_MIN);
	if (is_call(parser->rest, "share"))
		return parse_call(parser, OP_SHARE);
	if (word_length(parser->rest) > 0)
		return resolve_name(parser, word_length(parser->rest));
	length = parse_number(parser->rest, &number);
	if (length == 0)
		return refuse_infix(parser, "a name or a number");
	parser->rest += length;
	return formula_append_number(parser->formula, number);
}

static int parse_operand(struct parser *parser)
{
	int status;

	if (parser->depth == BRACKETS_MAX)
		return evfit_refuse(EVFIT_EINVALID, "split the formula",
				    "the formula nests more than %d deep", BRACKETS_MAX);
	parser->depth++;
	status = parse_by_first_symbol(parser);
	parser->depth--;
	return status;
}

/* Operands, joined from left to right by any of these operators. */
static int parse_chain(struct parser *parser, const char *operators,
		       int (*parse_part)(struct parser *))
{
	int status = parse_part(parser);

	while (status == EVFIT_OK && peek(parser) && strchr(operators, *parser->rest)) {
		const enum operation operation = (enum operation)parser->rest[0];

		parser->rest++;
		status = parse_part(parser);
		if (status == EVFIT_OK)
			status = formula_append_operation(parser->formula, operation);
	}
	return status;
}

static int parse_product(struct parser *parser)
{
	return parse_chain(parser, "*/", parse_operand);
}

static int parse_sum(struct parser *parser)
{
	return parse_chain(parser, "+-", parse_product);
}
/* NOLINTEND(misc-no-recursion) */

int formula_append_infix(struct formula *formula, const char *infix, formula_resolver *resolve,
			 void *argument)
{
	struct parser parser = { infix, infix, formula, resolve, argument, 0 };
	const int status = parse_sum(&parser);

	if (status == EVFIT_OK && peek(&parser))
		return refuse_infix(&parser, "an operator");
	return status;
}
