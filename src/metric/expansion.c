/* SPDX-License-Identifier: BSD-3-Clause */
/* Turns a metric into one formula over events that this user can count on this CPU. */
#include "metric/expansion.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "machine/pmu.h"
#include "metric/table.h"
#include "preset/lookup.h"
#include "preset/user_files.h"

#define NESTING_MAX 8

struct walk {
	struct expansion *expansion;
	struct terms *terms;
	size_t core_type;
	unsigned int depth; /* of the user's definitions */
};

static bool is_hybrid(void)
{
	return evfit_core_pmu_count() > 1;
}

static const struct row *find_row(size_t core_type, const char *name)
{
	const struct core_kind kind = core_kind_here(core_type);

	return table_find(&kind, name);
}

static void add_note(struct expansion *expansion, const char *note)
{
	if (note && !strstr(expansion->note, note))
		text_append(expansion->note, sizeof(expansion->note), "%s%s",
			    expansion->note[0] ? "; " : "", note);
}

static int append_term(const struct walk *walk, int term, double factor)
{
	struct formula *formula = &walk->expansion->formula;
	const int status = term < 0 ? term : formula_append_term(formula, (size_t)term);

	if (status != EVFIT_OK)
		return status;
	return formula_scale(formula, walk->terms->term[term].scale * factor);
}

/* The name is evfit's own, so no advice on spelling can help. */
static int append_own_event(const struct walk *walk, const char *event, const char *label,
			    double factor)
{
	const int term = terms_add_event(walk->terms, event, label);

	if (term != EVFIT_EUNKNOWN && term != EVFIT_EINVALID && term != EVFIT_ENOPMU)
		return append_term(walk, term, factor);
	return evfit_refuse(
		EVFIT_EUNSUPPORTED,
		"if the CPU has it, run outside a virtual machine, on a kernel with its driver",
		"the kernel does not offer %s here", event);
}

/* An event that the kernel names keeps that name. */
static const char *label_of(const struct row *row)
{
	return strchr(row->text, '=') ? row->name : row->text;
}

static int append_core_event(const struct walk *walk, const struct row *row)
{
	const int status = evfit_require_core_pmu();
	const struct pmu *pmu = pmu_core(walk->core_type);
	const char *pmu_name = pmu ? pmu->id.name : "cpu";
	char event[EVFIT_NAME_MAX + 1];
	char label[EVFIT_NAME_MAX + 1];

	if (status != EVFIT_OK)
		return status;
	if (row->kind == ROW_GENERIC && !is_hybrid())
		snprintf(event, sizeof(event), "%s", row->text);
	else
		snprintf(event, sizeof(event), "%s/%s/", pmu_name, row->text);
	if (is_hybrid())
		snprintf(label, sizeof(label), "%s.%s", pmu_name, label_of(row));
	else
		snprintf(label, sizeof(label), "%s", label_of(row));
	return append_own_event(walk, event, label, 1);
}

/* Without a PMU, that is the cause, whatever the tables say of this CPU. */
static int refuse_lacking(const char *cause, const char *fix)
{
	const int status = evfit_require_core_pmu();

	return status == EVFIT_OK ? evfit_refuse(EVFIT_EUNSUPPORTED, fix, "%s", cause) : status;
}

/* In the spelling that formulas are stored in; NULL for any other name. */
static const char *time_named(const char *name)
{
	static const char *const times[] = { "seconds", "cpu_seconds", "user_seconds" };

	for (size_t i = 0; i < ARRAY_SIZE(times); i++)
		if (text_equal(name, times[i]))
			return times[i];
	return NULL;
}

/* The cycles of one mode, over the time of both, are no clock rate. */
static int append_counted_seconds(struct walk *walk, formula_resolver *resolve)
{
	const int cycles = terms_add_event(walk->terms, "cycles", "cycles");
	const char *time = "cpu_seconds";

	if (cycles < 0)
		return cycles;
	if (!walk->terms->term[cycles].in_kernel_mode)
		time = "user_seconds";
	else if (!walk->terms->term[cycles].in_user_mode)
		time = "cpu_seconds - user_seconds";
	return formula_append_infix(&walk->expansion->formula, time, resolve, walk);
}

/* The tables have no circles. NOLINTBEGIN(misc-no-recursion) */
static int append_row(const char *name, struct formula *formula, void *argument);

static int append_sum(const struct walk *walk, const char *text)
{
	struct formula *formula = &walk->expansion->formula;
	struct walk part = *walk;
	int status;

	part.core_type = 0;
	status = formula_append_infix(formula, text, append_row, &part);
	while (status == EVFIT_OK && ++part.core_type < evfit_core_pmu_count()) {
		status = formula_append_infix(formula, text, append_row, &part);
		if (status == EVFIT_OK)
			status = formula_append_operation(formula, OP_ADD);
	}
	return status;
}

static int append_row(const char *name, struct formula *formula, void *argument)
{
	struct walk *walk = argument;
	const struct row *row = find_row(walk->core_type, name);

	if (time_named(name))
		return append_term(walk, terms_add_time(walk->terms, time_named(name)), 1);
	if (strcmp(name, "counted_seconds") == 0)
		return append_counted_seconds(walk, append_row);
	if (!formula_is_word(name))
		return append_own_event(walk, name, name, 1);
	if (!row)
		return refuse_lacking("only other kinds of CPU have this metric",
				      "see what this one has with `evfit list`");
	switch (row->kind) {
	case ROW_FORMULA:
		add_note(walk->expansion, row->note);
		return formula_append_infix(formula, row->text, append_row, walk);
	case ROW_SUM:
		return append_sum(walk, row->text);
	case ROW_SOCKET:
		return append_own_event(walk, row->text, label_of(row), row->factor);
	case ROW_LACKING:
		return refuse_lacking(row->text, row->note);
	default:
		return append_core_event(walk, row);
	}
}
/* NOLINTEND(misc-no-recursion) */

static int append_builtin(struct walk *walk, const struct metric_definition *metric)
{
	struct expansion *expansion = walk->expansion;

	expansion->is_for_core_type |= !metric->all_core_types && is_hybrid();
	add_note(expansion, metric->note);
	return formula_append_infix(&expansion->formula,
				    metric->formula ? metric->formula : metric->name, append_row,
				    walk);
}

static const struct definition *user_metric_named(const char *name)
{
	const struct user_files *files = user_files();

	for (const struct definition *each = files ? files->definitions : NULL; each;
	     each = each->next)
		if (each->metric_formula && text_equal(name, each->shown.name))
			return each;
	return NULL;
}

static int append_named_event(const struct walk *walk, const char *name)
{
	const int term = terms_add_event(walk->terms, name, name);

	if (term == EVFIT_EUNKNOWN && formula_is_word(name) && !evfit_definition_find(name))
		return evfit_refuse(
			EVFIT_EUNKNOWN,
			"check the spelling, and put a name with - : or / in braces, such "
			"as {page-faults}",
			"%.100s: no such event or metric", name);
	return append_term(walk, term, 1);
}

/* The depth is at most NESTING_MAX. NOLINTBEGIN(misc-no-recursion) */
static int append_user_name(const char *name, struct formula *formula, void *argument);

/* Counted as one event, it would lose its fraction, and its ratio could not be summed. */
static int append_user_event(struct walk *walk, const struct evfit_definition *event)
{
	struct formula *formula = &walk->expansion->formula;
	struct formula *steps;
	int status;

	if (!event->postfix || !event->is_signed || strchr(event->postfix, OP_IF))
		return append_named_event(walk, event->name);
	steps = malloc(sizeof(*steps));
	if (!steps)
		return refuse_memory();
	status = formula_parse(event->postfix, event->term_count, steps);
	for (size_t i = 0; status == EVFIT_OK && i < steps->length; i++) {
		const struct step step = steps->steps[i];

		if (step.operation == OP_TERM)
			status = append_user_name(event->terms[step.term], formula, walk);
		else
			status = formula_append(formula, step);
	}
	free(steps);
	return status;
}

static int append_definition(struct walk *walk, const struct definition *definition)
{
	const char *formula = definition->metric_formula;
	int status;

	if (formula && !formula[0])
		return definition_check(definition);
	if (walk->depth == NESTING_MAX)
		return evfit_refuse(EVFIT_EINVALID, "define it by events",
				    "definitions nest more than %d deep, or in a circle",
				    NESTING_MAX);
	add_note(walk->expansion, definition->shown.note);
	walk->depth++;
	if (formula)
		status = formula_append_infix(&walk->expansion->formula, formula, append_user_name,
					      walk);
	else
		status = append_user_event(walk, &definition->shown);
	walk->depth--;
	return status;
}

static int append_user_name(const char *name, struct formula *formula, void *argument)
{
	struct walk *walk = argument;
	const struct metric_definition *builtin = metric_builtin_named(name);
	const struct definition *definition = user_metric_named(name);

	if (time_named(name))
		return append_row(name, formula, walk);
	if (builtin)
		return append_builtin(walk, builtin);
	if (!definition && definition_find(name, &definition) != EVFIT_OK)
		return evfit_last_refusal()->status;
	return definition ? append_definition(walk, definition) : append_named_event(walk, name);
}
/* NOLINTEND(misc-no-recursion) */

static int append_users_metric(struct walk *walk, const struct definition *definition)
{
	const char *name = definition->shown.name;
	int status;

	if (metric_builtin_named(name) || time_named(name))
		status = evfit_refuse(EVFIT_EINVALID, "give it another name",
				      "evfit has a metric of this name");
	else
		status = append_definition(walk, definition);
	if (status == EVFIT_OK || !definition->origin || !definition->metric_formula ||
	    !definition->metric_formula[0])
		return status;
	return evfit_refuse(status, evfit_last_refusal()->fix, "%s: %s", definition->origin,
			    evfit_last_refusal()->cause);
}

int metric_expand(const struct metric_definition *metric, size_t core_type, struct terms *terms,
		  struct expansion *expansion)
{
	struct walk walk = { expansion, terms, core_type, 0 };

	expansion->formula.length = 0;
	expansion->note[0] = '\0';
	expansion->is_for_core_type = false;
	if (metric->by_user)
		return append_users_metric(&walk, metric->by_user);
	return append_builtin(&walk, metric);
}

bool metric_applies(const struct metric_definition *metric)
{
	return metric->by_user || metric->formula || find_row(0, metric->name);
}
