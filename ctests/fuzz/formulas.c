// SPDX-License-Identifier: BSD-3-Clause
// A libFuzzer target: a formula that parses can be evaluated, and prints with matching brackets.
#include "event/formula.h"
#include "fuzz.h"

enum {
	TERMS = 4
};

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	static const uint64_t counts[TERMS] = { 0, 1, 1000, UINT64_MAX };
	static const char *const names[TERMS] = { "a", "b", "c", "d" };
	char *postfix = text_of(bytes, size);
	struct formula formula;
	char whole[8192];
	char cut[7];
	int depth = 0;

	if (formula_parse(postfix, TERMS, &formula) == EVFIT_OK) {
		const int64_t value = formula_evaluate(&formula, counts);

		require(value >= 0 || strchr(postfix, '-'));
		formula_print(&formula, names, whole, sizeof(whole));
		formula_print(&formula, names, cut, sizeof(cut));
		require(whole[0] && strncmp(whole, cut, sizeof(cut) - 1) == 0);
		for (const char *c = whole; *c && depth >= 0; c++)
			depth += (*c == '(') - (*c == ')');
		require(depth == 0);
	}
	evfit_metric_evaluate(
		postfix,
		&(struct evfit_metric_inputs){ .size = sizeof(struct evfit_metric_inputs) },
		&(struct evfit_metric_value){ 0 });
	free(postfix);
	return 0;
}
