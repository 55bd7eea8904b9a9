// SPDX-License-Identifier: BSD-3-Clause
// Definitions, and their expansion into events and one formula.
#include "preset/recipe.h"
#include "unit.h"

#define define(name, postfix, ...) \
	define_as(name, postfix, false, (const char *const[]){ __VA_ARGS__, NULL })

static void define_as(const char *name, const char *postfix, bool is_signed,
		      const char *const terms[])
{
	struct evfit_definition definition = { .size = sizeof(definition),
					       .name = name,
					       .postfix = postfix,
					       .terms = terms,
					       .is_signed = is_signed };

	while (terms[definition.term_count])
		definition.term_count++;
	assert_done(evfit_define(&definition));
}

static const char *expanded(const char *name)
{
	static char text[512];
	const char *names[EVFIT_TERMS_MAX] = { NULL };
	struct recipe *recipe;

	assert_done(recipe_new(name, &recipe));
	for (size_t i = 0; i < recipe->term_count; i++)
		names[i] = recipe->terms[i]->name;
	if (recipe->formula)
		formula_print(recipe->formula, names, text, sizeof(text));
	else
		snprintf(text, sizeof(text), "just %s", names[0]);
	recipe_free(recipe);
	return text;
}

static int64_t value_of(const char *name, uint64_t a, uint64_t b)
{
	struct recipe *recipe;
	int64_t value;

	assert_done(recipe_new(name, &recipe));
	assert_int_equal(recipe->term_count, 2);
	value = formula_evaluate(recipe->formula, (const uint64_t[]){ a, b });
	recipe_free(recipe);
	return value;
}

static void assert_no_recipe(const char *name, int status, const char *part)
{
	struct recipe *recipe;

	assert_refused(recipe_new(name, &recipe), status, part);
}

static void definitions_nest_and_share_their_terms(void)
{
	define("ALIAS", NULL, "faults");
	define("SUM", "N0|N1|+|", "alias", "cs");
	define("MORE", "N0|2|*|N1|+|", "SUM", "faults");
	assert_string_equal(expanded(" alias "), "just faults");
	assert_string_equal(expanded("MORE"), "(faults + cs) * 2 + faults");
	assert_int_equal(value_of("MORE", 10, 1), 32);
}

static void a_difference_of_counts_is_never_negative(void)
{
	define("HITS", "N0|N1|-|", "faults", "cs");
	define("OUTER", "N0|5|+|", "HITS");
	define_as("BALANCE", "N0|N1|-|", true, (const char *const[]){ "faults", "cs", NULL });
	assert_string_equal(expanded("HITS"), "max(0, faults - cs)");
	assert_int_equal(value_of("HITS", 0, 40), 0);
	assert_int_equal(value_of("HITS", 100, 40), 60);
	assert_int_equal(value_of("OUTER", 0, 40), 5);
	assert_true(value_of("BALANCE", 0, 40) == -40);
}

static void a_modifier_reaches_every_term(void)
{
	define("SUM", "N0|N1|+|", "faults", "software/config=6/");
	assert_string_equal(expanded("SUM:k"), "faults:k + software/config=6/:k");
	assert_no_recipe("SUM:bogus", EVFIT_EINVALID, "faults:bogus");
}

// Joined with the term's own, the modifier would count more than it says.
static void a_modifier_cannot_narrow_a_terms_domain(void)
{
	define("IN_KERNEL", NULL, "faults:k");
	assert_string_equal(expanded("IN_KERNEL:k:pinned"), "just faults:k:k:pinned");
	assert_no_recipe("IN_KERNEL:u", EVFIT_EINVALID, "own domain");
}

static void the_newest_definition_holds(void)
{
	define("MINE", NULL, "faults");
	define("mine", NULL, "cs");
	assert_string_equal(expanded("MINE"), "just cs");
	assert_string_equal(evfit_user_event(0)->name, "mine");
	assert_null(evfit_user_event(1));
}

static void broken_definitions_are_refused(void)
{
	define("PING", NULL, "PONG");
	define("PONG", NULL, "PING");
	define("CONSTANT", "7|", "faults");
	define("TYPO", "N0|N1|+|", "faults", "fualts");
	assert_done(evfit_define(&(struct evfit_definition){
		.size = sizeof(struct evfit_definition), .name = "NONE", .note = "line 3" }));
	assert_no_recipe("PING", EVFIT_EINVALID, "circle");
	assert_no_recipe("CONSTANT", EVFIT_EINVALID, "counts no event");
	assert_no_recipe("TYPO", EVFIT_EUNKNOWN, "fualts: no such event");
	assert_no_recipe("NONE", EVFIT_EUNKNOWN, "line 3");
	assert_refused(
		evfit_define(&(struct evfit_definition){
			.size = sizeof(struct evfit_definition), .name = "X", .postfix = "N0|" }),
		EVFIT_EINVALID, "more events");
}

static void a_name_may_carry_its_component(void)
{
	assert_string_equal(expanded("perf_event:::faults"), "just faults");
	assert_no_recipe("rapl:::PACKAGE_ENERGY:PACKAGE0", EVFIT_EUNSUPPORTED, "component rapl");
	assert_no_recipe("MEM_FAULTS", EVFIT_EUNSUPPORTED, "gives samples");
}

static void smi_cycles_are_what_aperf_counts_beyond_cycles(void)
{
	fake_intel();
	assert_string_equal(expanded("smi_count"), "just msr/smi/");
	assert_string_equal(expanded("SMI_CYCLES"),
			    "max(0, msr/aperf/uk - cycles:ukh:pinned if any msr/smi/uk)");
	assert_no_recipe("SMI_CYCLES:u", EVFIT_EINVALID, "own domain");
}

static void smi_cycles_need_every_core_type_to_freeze(void)
{
	fake_hybrid();
	assert_no_recipe("SMI_CYCLES", EVFIT_EUNSUPPORTED, "freeze_on_smi is 0");
}

static const struct test_case cases[] = {
	TEST(definitions_nest_and_share_their_terms, AS_CALLER),
	TEST(a_difference_of_counts_is_never_negative, AS_CALLER),
	TEST(a_modifier_reaches_every_term, AS_CALLER),
	TEST(a_modifier_cannot_narrow_a_terms_domain, AS_CALLER),
	TEST(the_newest_definition_holds, AS_CALLER),
	TEST(broken_definitions_are_refused, AS_CALLER),
	TEST(a_name_may_carry_its_component, AS_CALLER),
	TEST(smi_cycles_are_what_aperf_counts_beyond_cycles, AS_CALLER),
	TEST(smi_cycles_need_every_core_type_to_freeze, AS_CALLER),
};

TEST_MAIN(cases)
