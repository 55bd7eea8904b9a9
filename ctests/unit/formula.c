// SPDX-License-Identifier: BSD-3-Clause
// Postfix formulas: parsing, evaluating and printing.
#include "event/formula.h"
#include "base/text.h"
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

static const struct test_case cases[] = {
	TEST(operands_keep_their_order, AS_CALLER),
	TEST(a_whole_result_survives_a_division, AS_CALLER),
	TEST(a_zero_divisor_or_condition_gives_zero, AS_CALLER),
	TEST(large_counts_stay_exact, AS_CALLER),
	TEST(results_beyond_64_bits_saturate, AS_CALLER),
	TEST(malformed_formulas_are_refused, AS_CALLER),
	TEST(brackets_stand_only_where_needed, AS_CALLER),
};

TEST_MAIN(cases)
