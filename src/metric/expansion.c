/* SPDX-License-Identifier: BSD-3-Clause */
/* Turns a metric into one formula over events that this user can count on this CPU. */
#include "metric/expansion.h"

#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "machine/pmu.h"
#include "metric/table.h"

struct walk {
	struct expansion *expansion;
	struct terms *terms;
	size_t core_type;
};

static bool is_hybrid(void)
{
	return evfit_core_pmu_count() > 1;
}

static const struct row *find_row(size_t core_type, const char *name)
{
	const struct pmu *pmu = pmu_core(core_type);
	const struct core_kind kind =
		core_kind_of(evfit_cpu(), pmu ? pmu->id.name : NULL, is_hybrid());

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

static bool is_time(const char *name)
{
	return strcmp(name, "seconds") == 0 || strcmp(name, "cpu_seconds") == 0 ||
	       strcmp(name, "user_seconds") == 0;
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

	if (is_time(name))
		return append_term(walk, terms_add_time(walk->terms, name), 1);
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

int metric_expand(const struct metric_definition *metric, size_t core_type, struct terms *terms,
		  struct expansion *expansion)
{
	struct walk walk = { expansion, terms, core_type };

	expansion->formula.length = 0;
	expansion->note[0] = '\0';
	expansion->is_for_core_type = false;
	return append_builtin(&walk, metric);
}

bool metric_applies(const struct metric_definition *metric)
{
	return metric->formula || find_row(0, metric->name);
}
