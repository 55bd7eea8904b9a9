// SPDX-License-Identifier: BSD-3-Clause
// Formulas in both notations: parsing, evaluating and printing.
#include <math.h>

#include "base/text.h"
#include "event/formula.h"
#include "unit.h"

static const char *const names[] = { "a", "b", "c" };

static int64_t value_of(const char *postfix, uint64_t a, uint64_t b, uint64_t c)
{
	struct formula formula;

	assert_done(formula_parse(postfix, 3, &formula));
	return formula_evaluate(&formula, (const uint64_t[]){ a, b, c });
}

static const char *printed(const char *postfix)
{
	static char text[256];
	struct formula formula;

	assert_done(formula_parse(postfix, 3, &formula));
	formula_print(&formula, names, text, sizeof(text));
	return text;
}

static void operands_keep_their_order(void)
{
	assert_int_equal(value_of("N0|N1|2|*|+|", 5, 7, 0), 19);
	assert_int_equal(value_of("n0 n1 - n2 /", 100, 40, 4), 15);
	assert_true(value_of("N0|N1|-", 0, 40, 0) == -40);
	assert_int_equal(value_of("N0|N1|/|100|*|", 1, 8, 0), 12);
}

static void a_whole_result_survives_a_division(void)
{
	for (uint64_t part = 0; part <= 1000; part++)
		assert_int_equal(value_of("N0|N1|/|1000|*|", part, 1000, 0), part);
}

static void a_zero_divisor_or_condition_gives_zero(void)
{
	assert_int_equal(value_of("N0|N1|/|", 5, 0, 0), 0);
	assert_int_equal(value_of("N0|N1|-|N2|?|", 900, 300, 0), 0);
	assert_int_equal(value_of("N0|N1|-|N2|?|", 900, 300, 2), 600);
}

static void large_counts_stay_exact(void)
{
	const uint64_t large = (UINT64_C(1) << 62) + 1;

	assert_int_equal(value_of("N0|N1|-|", large, large - 1, 0), 1);
	assert_int_equal(value_of("N0|N1|+|", large, 2, 0), large + 2);
	assert_int_equal(value_of("N0|3000000000|*|N1|/|", 4000000000000, 6000000000000, 0),
			 2000000000);
}

static void results_beyond_64_bits_saturate(void)
{
	assert_true(value_of("N0|N0|*|", UINT64_C(1) << 32, 0, 0) == INT64_MAX);
	assert_true(value_of("0|N0|-|", UINT64_MAX, 0, 0) == INT64_MIN);
}

static void malformed_formulas_are_refused(void)
{
	static const char *const bad[][2] = {
		{ "", "one value" },	     { "N0|N1|", "one value" },
		{ "N0|+|", "two operands" }, { "N0+N1", "two operands" },
		{ "N3|", "more events" },    { "N|", "no term" },
		{ "N0|1,5|*|", "no term" },  { "N0|1e999|*|", "no term" },
	};
	struct formula formula;
	char chain[1024] = "N0";

	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		assert_refused(formula_parse(bad[i][0], 3, &formula), EVFIT_EINVALID, bad[i][1]);
	for (int i = 0; i < FORMULA_STEPS_MAX / 2; i++) {
		assert_int_equal(value_of(chain, 1, 0, 0), i + 1);
		text_append(chain, sizeof(chain), "|1|+");
	}
	assert_refused(formula_parse(chain, 3, &formula), EVFIT_EINVALID, "256 steps");
}

static void brackets_stand_only_where_needed(void)
{
	assert_string_equal(printed("N0|N1|2|*|+|"), "a + b * 2");
	assert_string_equal(printed("N0|N1|+|2|*|"), "(a + b) * 2");
	assert_string_equal(printed("N0|N1|-|N2|-|"), "a - b - c");
	assert_string_equal(printed("N0|N1|N2|-|-|"), "a - (b - c)");
	assert_string_equal(printed("N0|N1|N2|*|/|"), "a / (b * c)");
	assert_string_equal(printed("N0|N1|-|N2|?|"), "a - b if any c");
}

static int append_letter(const char *name, struct formula *formula, void *unused)
{
	(void)unused;
	if (strcmp(name, "x-y") == 0)
		return formula_append_term(formula, 9);
	assert_true(name[0] >= 'a' && name[0] <= 'c' && !name[1]);
	return formula_append_term(formula, (size_t)(name[0] - 'a'));
}

static int parse_infix(const char *infix, struct formula *formula)
{
	formula->length = 0;
	return formula_append_infix(formula, infix, append_letter, NULL);
}

static const char *as_postfix(const char *infix)
{
	static char postfix[256];
	struct formula formula;

	assert_done(parse_infix(infix, &formula));
	formula_print_postfix(&formula, postfix, sizeof(postfix));
	return postfix;
}

static double real_value(const char *infix, uint64_t a, uint64_t b)
{
	struct formula formula;

	assert_done(parse_infix(infix, &formula));
	return formula_evaluate_real(&formula, (const uint64_t[]){ a, b });
}

static void precedence_and_association_are_the_usual(void)
{
	assert_string_equal(as_postfix("a+2*(b-c)"), "N0|2|N1|N2|-|*|+|");
	assert_string_equal(as_postfix("a\xc2\xa0+ \xc2\xa0 b"), "N0|N1|+|");
	assert_string_equal(as_postfix("a-b-c"), "N0|N1|-|N2|-|");
	assert_string_equal(as_postfix(" a / b * 1.5e3 "), "N0|N1|/|1500|*|");
	assert_string_equal(as_postfix("(({ x-y }))*-0.25"), "N9|0|0.25|-|*|");
}

static void real_values_keep_their_fraction(void)
{
	assert_true(real_value("a / b", 1, 2) == 0.5);
	assert_true(real_value("max(0, a - b) + min(a, b) / 4", 1, 2) == 0.25);
	assert_true(isnan(real_value("a / b", 1, 0)));
	assert_true(isnan(real_value("max(0, a / b)", 1, 0)));
	assert_true(isnan(real_value("min(a / b, 1)", 1, 0)));
}

static void malformed_infix_formulas_are_refused(void)
{
	static const char *const bad[] = { "",	 "a+",	   "a b",  "(a",     "a)",
					   "()", "2(a)",   "a**2", "a*1,5",  "a|b|+",
					   "{a", "max(a)", "0x10", "a*1e999" };
	struct formula formula;
	char deep[256] = "";

	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		assert_refused(parse_infix(bad[i], &formula), EVFIT_EINVALID, "the formula");
	memset(deep, '(', 100);
	deep[100] = '1';
	memset(deep + 101, ')', 100);
	assert_refused(parse_infix(deep, &formula), EVFIT_EINVALID, "nests");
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

static void a_printed_formula_parses_back_to_its_value(void)
{
	for (int round = 0; round < 2000; round++) {
		char postfix[128] = "";
		const int64_t expected = random_formula(postfix, sizeof(postfix));
		struct formula formula;

		assert_true(value_of(postfix, counts[0], counts[1], counts[2]) == expected);
		assert_done(parse_infix(printed(postfix), &formula));
		assert_true(formula_evaluate(&formula, counts) == expected);
	}
}

static const struct test_case cases[] = {
	TEST(operands_keep_their_order, AS_CALLER),
	TEST(a_whole_result_survives_a_division, AS_CALLER),
	TEST(a_zero_divisor_or_condition_gives_zero, AS_CALLER),
	TEST(large_counts_stay_exact, AS_CALLER),
	TEST(results_beyond_64_bits_saturate, AS_CALLER),
	TEST(malformed_formulas_are_refused, AS_CALLER),
	TEST(brackets_stand_only_where_needed, AS_CALLER),
	TEST(precedence_and_association_are_the_usual, AS_CALLER),
	TEST(real_values_keep_their_fraction, AS_CALLER),
	TEST(malformed_infix_formulas_are_refused, AS_CALLER),
	TEST(a_printed_formula_parses_back_to_its_value, AS_CALLER),
};

TEST_MAIN(cases)
