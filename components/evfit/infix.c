/* SPDX-License-Identifier: BSD-3-Clause */
/* Turns an infix formula into PAPI's postfix notation, by the shunting-yard method. */
#include <string.h>

#include "table.h"

#define DEPTH_MAX 64

struct yard {
	char *out;
	size_t room;
	char operators[DEPTH_MAX];
	size_t depth;
};

static bool emit(struct yard *yard, const char *text, size_t length)
{
	if (length + 2 > yard->room)
		return false;
	snprintf(yard->out, yard->room, "%.*s|", (int)length, text);
	yard->out += length + 1;
	yard->room -= length + 1;
	return true;
}

static int binding(char symbol)
{
	if (symbol == '(')
		return 0;
	return symbol == '+' || symbol == '-' ? 1 : 2;
}

/* Emits the waiting operators that bind at least this tightly. */
static bool flush(struct yard *yard, int least)
{
	while (yard->depth > 0 && binding(yard->operators[yard->depth - 1]) >= least)
		if (!emit(yard, &yard->operators[--yard->depth], 1))
			return false;
	return true;
}

static bool push(struct yard *yard, char symbol)
{
	if (yard->depth == DEPTH_MAX)
		return false;
	yard->operators[yard->depth++] = symbol;
	return true;
}

static size_t operand_length(const char *text)
{
	const size_t start = *text == 'N' || *text == 'n';
	const size_t digits = strspn(text + start, "0123456789");

	if (*text == '#')
		return 1;
	return digits ? start + digits : 0;
}

bool infix_to_postfix_text(const char *infix, char *postfix, size_t size)
{
	struct yard yard = { .out = postfix, .room = size };
	bool after_operand = false;

	postfix[0] = '\0';
	while (*(infix += strspn(infix, " \t"))) {
		const size_t length = operand_length(infix);
		bool fits;

		if (!after_operand && length)
			fits = emit(&yard, infix, length);
		else if (!after_operand)
			fits = *infix == '(' && push(&yard, '(');
		else if (*infix == ')')
			fits = flush(&yard, 1) && yard.depth-- > 0;
		else
			fits = strchr("+-*/", *infix) && flush(&yard, binding(*infix)) &&
			       push(&yard, *infix);
		if (!fits)
			return false;
		after_operand = length || *infix == ')';
		infix += length ? length : 1;
	}
	return after_operand && flush(&yard, 1) && yard.depth == 0;
}
