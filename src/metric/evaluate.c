/* SPDX-License-Identifier: BSD-3-Clause */
/* The value of a stored formula, from counts that may have been taken anywhere. */
#include <math.h>
#include <string.h>

#include "event/formula.h"

struct evaluation {
	const struct evfit_metric_inputs *inputs;
	bool estimated;
};

static double input_named(struct evaluation *evaluation, const char *name)
{
	const struct evfit_metric_inputs *inputs = evaluation->inputs;

	if (strcmp(name, "seconds") == 0)
		return inputs->seconds;
	if (strcmp(name, "cpu_seconds") == 0)
		return inputs->cpu_seconds;
	if (strcmp(name, "user_seconds") == 0)
		return inputs->user_seconds;
	for (size_t i = 0; i < inputs->count; i++) {
		if (strcmp(name, inputs->counts[i].label) == 0) {
			evaluation->estimated |= inputs->counts[i].estimated;
			return inputs->counts[i].count;
		}
	}
	return NAN;
}

static int append_input(const char *name, struct formula *formula, void *evaluation)
{
	return formula_append_number(formula, input_named(evaluation, name));
}

int evfit_metric_evaluate(const char *formula, const struct evfit_metric_inputs *inputs,
			  struct evfit_metric_value *value)
{
	struct evaluation evaluation = { inputs, false };
	struct formula steps = { .length = 0 };
	int status;

	if (!formula || !inputs || inputs->size < sizeof(*inputs))
		return evfit_refuse(EVFIT_EINVALID,
				    "pass an available metric's formula, and set the inputs' size",
				    "the formula or its inputs are missing");
	status = formula_append_infix(&steps, formula, append_input, &evaluation);
	if (status != EVFIT_OK)
		return status;
	*value = (struct evfit_metric_value){ formula_evaluate_real(&steps, NULL),
					      evaluation.estimated };
	if (!isfinite(value->value))
		value->value = NAN;
	return EVFIT_OK;
}
