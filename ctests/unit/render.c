// SPDX-License-Identifier: BSD-3-Clause
// A decision, built once and rendered as text and as JSON.
#include "decision/record.h"
#include "unit.h"

static const struct pmu core = { .id = { "cpu", 4, true }, .kind = PMU_OTHER };

static char *rendered(void (*render)(FILE *, const struct evfit_decision *))
{
	const struct request request = { .sampled = true };
	const struct fit fit = {
		.attr = { .type = 4, .config = 0x1cd, .config1 = UINT64_MAX, .exclude_kernel = 1 },
		.pmu = &core,
		.cpu = 3,
		.helper = HELPER_MEM_LOADS_AUX,
	};
	struct record *record = record_new();
	struct evfit_decision *decision;
	char *text;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	record_fit(record, "loads", &request, &fit);
	record_move("a-rule", "first", record);
	record_move("a-rule", "again", record);
	assert_done(record_finish(record, &decision));
	evfit_decision_amend(decision, "my \"loads\"", "approximate", "approximate: roughly");
	render(out, decision);
	fclose(out);
	evfit_decision_free(decision);
	return text;
}

static void text_has_a_line_for_each_fact(void)
{
	char *text = rendered(print_decision);

	assert_string_equal(
		text, "  leader  loads on cpu: type=4 config=0x8203 exclude_kernel cpu=3\n"
		      "  opened  loads on cpu: type=4 config=0x1cd config1=0xffffffffffffffff "
		      "exclude_kernel cpu=3\n"
		      "  moved   first [a-rule]\n"
		      "  note    approximate: roughly [approximate]\n");
	free(text);
}

static void as_json(FILE *out, const struct evfit_decision *decision)
{
	struct json json = json_fragment(out);

	json_decision(&json, decision);
}

static void json_keeps_names_and_all_64_bits(void)
{
	char *json = rendered(as_json);

	assert_contains(json, "\"name\": \"my \\\"loads\\\"\", \"description\": null");
	assert_contains(json, "\"helper\": true, \"type\": 4, \"config\": \"0x8203\"");
	assert_contains(json, "\"config1\": \"0xffffffffffffffff\"");
	assert_contains(json, "\"moves\": [{\"rule\": \"a-rule\", \"reason\": \"first\"}]");
	free(json);
}

static const struct test_case cases[] = {
	TEST(text_has_a_line_for_each_fact, AS_CALLER),
	TEST(json_keeps_names_and_all_64_bits, AS_CALLER),
};

TEST_MAIN(cases)
