// SPDX-License-Identifier: BSD-3-Clause
// Stored formulas give their values anywhere, and top-down results their sentence.
#include <math.h>

#include "unit.h"

static struct evfit_metric_value value_of(const char *formula)
{
	static const struct evfit_metric_count counts[] = {
		{ "cycles", 8e9, false }, { "cycles#2", 4e9, true }, { "A.1B", 3, false },
		{ "lost", NAN, false },	  { "none", 0, false },
	};
	const struct evfit_metric_inputs inputs = {
		sizeof(inputs), counts, ARRAY_SIZE(counts), 2, 4, NAN
	};
	struct evfit_metric_value value;

	assert_done(evfit_metric_evaluate(formula, &inputs, &value));
	return value;
}

static void counts_and_times_go_in_by_name(void)
{
	assert_true(value_of("cycles / 1000000000 / cpu_seconds").value == 2);
	assert_true(value_of("A.1B / seconds").value == 1.5);
	assert_true(value_of("{cycles#2} / {cycles}").value == 0.5);
}

static void only_a_value_from_an_estimate_is_marked(void)
{
	assert_false(value_of("cycles / seconds").estimated);
	assert_true(value_of("{cycles#2} / cycles").estimated);
}

static void what_was_not_measured_gives_no_number(void)
{
	static const char *const formulas[] = { "cycles / user_seconds", "max(0, lost)",
						"0 * unheard_of", "1 + cycles / none" };

	for (size_t i = 0; i < ARRAY_SIZE(formulas); i++)
		assert_true(isnan(value_of(formulas[i]).value));
}

static void a_share_stays_in_its_range_or_has_no_value(void)
{
	assert_true(value_of("share(0.25, 0.5)").value == 0.25);
	assert_true(value_of("share(-0.05, 1)").value == 0);
	assert_true(value_of("share(0.55, 0.5)").value == 0.5);
	assert_true(value_of("share(1.05, 1.05)").value == 1);
	assert_true(value_of("share(-0.02, -0.05)").value == 0);
	assert_true(isnan(value_of("share(-0.2, 1)").value));
	assert_true(isnan(value_of("share(0.7, 0.5)").value));
	assert_true(isnan(value_of("share(0.25, 38)").value));
}

static void bad_calls_are_refused(void)
{
	struct evfit_metric_inputs inputs = { .size = 0 };
	struct evfit_metric_value value;
	struct evfit_metrics *metrics;

	assert_refused(evfit_metric_evaluate("1", &inputs, &value), EVFIT_EINVALID, "inputs");
	inputs.size = sizeof(inputs);
	assert_refused(evfit_metric_evaluate(NULL, &inputs, &value), EVFIT_EINVALID, "formula");
	assert_refused(evfit_metric_evaluate("1 +", &inputs, &value), EVFIT_EINVALID, "ends");
	assert_refused(evfit_metrics_new("ipc,topdwon", NULL, &metrics), EVFIT_EUNKNOWN, "topdwon");
	assert_refused(evfit_metrics_new(" , ", NULL, &metrics), EVFIT_EINVALID, "empty");
}

#define ADVICE(...) advice((const struct evfit_metric_result[]){ __VA_ARGS__, { NULL, 0 } })

static const char *advice(const struct evfit_metric_result *results)
{
	static char text[512];
	size_t count = 0;

	while (results[count].name)
		count++;
	if (!evfit_metric_advice(results, count, "./app", EVFIT_MEASURED_PROGRAM, text,
				 sizeof(text)))
		return "none";
	return text;
}

static void advice_names_the_largest_bound_and_its_part(void)
{
	assert_string_equal(
		ADVICE({ "frontend_bound", 10 }, { "bad_speculation", 5 }, { "backend_bound", 60 },
		       { "memory_bound", 48 }, { "core_bound", 12 }, { "retiring", 25 }),
		"The largest bound is the back end (60% of the slots), mostly memory (48% "
		"of the slots); to find the data that it waits for, run `evfit mem -o samples -- "
		"./app`.");
	assert_contains(
		ADVICE({ "frontend_bound", 2 }, { "bad_speculation", 15 }, { "backend_bound", 3 },
		       { "retiring", 80 }),
		"80% of the slots do useful work, and the largest bound is bad speculation");
	assert_contains(ADVICE({ "dispatch_stall_cpi", 0.05 }, { "execution_stall_cpi", 0.48 }),
			"execution (0.48 cycles per instruction)");
}

// With SMT on Skylake, an ordinary user has only these two.
static void advice_does_not_guess_at_what_is_missing(void)
{
	assert_string_equal(ADVICE({ "frontend_bound", 10 }, { "retiring", 30 }), "none");
	assert_contains(ADVICE({ "frontend_bound", 50 }, { "retiring", 30 }), "the front end");
	assert_string_equal(ADVICE({ "ipc", 1 }, { "backend_bound", NAN }), "none");
}

static const struct test_case cases[] = {
	TEST(counts_and_times_go_in_by_name, AS_CALLER),
	TEST(only_a_value_from_an_estimate_is_marked, AS_CALLER),
	TEST(what_was_not_measured_gives_no_number, AS_CALLER),
	TEST(a_share_stays_in_its_range_or_has_no_value, AS_CALLER),
	TEST(bad_calls_are_refused, AS_CALLER),
	TEST(advice_names_the_largest_bound_and_its_part, AS_CALLER),
	TEST(advice_does_not_guess_at_what_is_missing, AS_CALLER),
};

TEST_MAIN(cases)
