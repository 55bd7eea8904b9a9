// SPDX-License-Identifier: BSD-3-Clause
// Infix formulas become postfix ones.
#include "base/text.h"
#include "event/formula.h"
#include "table.h"
#include "unit.h"

static const char *converted(const char *infix)
{
	static char postfix[TABLE_FORMULA_MAX];

	return infix_to_postfix_text(infix, postfix, sizeof(postfix)) ? postfix : "refused";
}

static void precedence_and_association_are_the_usual(void)
{
	assert_string_equal(converted("N0+2*(N1-N2)"), "N0|2|N1|N2|-|*|+|");
	assert_string_equal(converted("N0-N1-N2"), "N0|N1|-|N2|-|");
	assert_string_equal(converted(" N0 / N1 * # "), "N0|N1|/|#|*|");
	assert_string_equal(converted("((n12))"), "n12|");
}

static void malformed_formulas_are_refused(void)
{
	static const char *const bad[] = { "",	     "N0+",	"-N0",	  "N0 N1", "(N0",
					   "N0)",    "()",	"2(N0)",  "N",	   "N0**2",
					   "N0*1.5", "N0|N1|+", "N0)+(N1" };

	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		assert_string_equal(converted(bad[i]), "refused");
}

static void what_does_not_fit_is_refused(void)
{
	char postfix[sizeof("N0|N1|+|")];
	char deep[256] = "";

	assert_true(infix_to_postfix_text("N0+N1", postfix, sizeof(postfix)));
	assert_false(infix_to_postfix_text("N0+N1", postfix, sizeof(postfix) - 1));
	memset(deep, '(', 100);
	deep[100] = '1';
	memset(deep + 101, ')', 100);
	assert_string_equal(converted(deep), "refused");
}

static const uint64_t counts[] = { 3, 10, 7 };

// Writes a random formula in postfix order, and works it out in integers.
static int64_t random_formula(char *postfix, size_t size)
{
	int64_t stack[8] = { 0 };
	size_t depth = 0;

	for (uint32_t operands = 1 + random_below(8); operands > 0 || depth > 1;) {
		const uint32_t choice = random_below(3);
		const int64_t *top;

		if (operands > 0 && (depth < 2 || random_below(2))) {
			text_append(postfix, size, "N%u|", choice);
			stack[depth++] = (int64_t)counts[choice];
			operands--;
			continue;
		}
		text_append(postfix, size, "%c|", "+-*"[choice]);
		top = &stack[--depth];
		stack[depth - 1] =
			(int64_t[]){ top[-1] + *top, top[-1] - *top, top[-1] * *top }[choice];
	}
	return stack[0];
}

static void a_printed_formula_converts_back_to_its_value(void)
{
	for (int round = 0; round < 2000; round++) {
		char postfix[128] = "";
		const int64_t expected = random_formula(postfix, sizeof(postfix));
		struct formula formula;
		char infix[128];

		assert_done(formula_parse(postfix, 3, &formula));
		assert_true(formula_evaluate(&formula, counts) == expected);
		formula_print(&formula, (const char *const[]){ "N0", "N1", "N2" }, infix,
			      sizeof(infix));
		assert_done(formula_parse(converted(infix), 3, &formula));
		assert_true(formula_evaluate(&formula, counts) == expected);
	}
}

static const struct test_case cases[] = {
	TEST(precedence_and_association_are_the_usual, AS_CALLER),
	TEST(malformed_formulas_are_refused, AS_CALLER),
	TEST(what_does_not_fit_is_refused, AS_CALLER),
	TEST(a_printed_formula_converts_back_to_its_value, AS_CALLER),
};

TEST_MAIN(cases)
