/* SPDX-License-Identifier: BSD-3-Clause */
/* Expands a name into events and the formula that joins them. */
#include "preset/recipe.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "event/memory_names.h"
#include "event/modifiers.h"
#include "preset/lookup.h"
#include "preset/user_files.h"

#define NESTING_MAX 6

struct expansion {
	const struct event *terms[EVFIT_TERMS_MAX];
	size_t term_count;
	const char *description;
	const char *note;
	bool approximate;
	const char *unit;   /* that a definition gives */
	bool changes_units; /* a formula does more than add and subtract */
	struct formula formula;
};

/* Values are whole numbers, so these units are counted in smaller ones. */
static const struct {
	const char *unit;
	double parts;
} large_units[] = { { "Joules", 1e9 }, { "MiB", 1 << 20 } };

/* The file that could not be read may be the one that defines the name. */
static int resolve(const char *name, const struct event **event)
{
	const int status = event_resolve(name, event);
	const struct user_files *files = user_files();

	if (status == EVFIT_EUNKNOWN && files && files->unreadable[0])
		return evfit_refuse(EVFIT_EUNKNOWN, "check the spelling, and that variable",
				    "no such event, and %s", files->unreadable);
	return status;
}

static int add_term(struct expansion *expansion, const char *name)
{
	const struct event *event;
	int status = resolve(name, &event);
	size_t index = 0;

	if (status != EVFIT_OK)
		return status;
	while (index < expansion->term_count && expansion->terms[index] != event)
		index++;
	if (index == EVFIT_TERMS_MAX)
		return evfit_refuse(EVFIT_EINVALID, "split the formula",
				    "the formula needs more than %d events", EVFIT_TERMS_MAX);
	if (index == expansion->term_count)
		expansion->terms[expansion->term_count++] = event;
	status = formula_append_term(&expansion->formula, index);
	return status == EVFIT_OK ? formula_scale(&expansion->formula, event->scale) : status;
}

/* A definition's modifiers join each term's own: :u on a term with :k would count both. */
static int check_domain(const struct expansion *expansion, char *words)
{
	struct modifiers modifiers = { .precise = 0 };
	struct request asked = { .pins = 0 };

	while (words)
		modifiers_take(&modifiers, text_trim(strsep(&words, ":")));
	if (modifiers_apply(&modifiers, &asked) != EVFIT_OK || !(asked.pins & PIN_DOMAIN))
		return EVFIT_OK;
	for (size_t i = 0; i < expansion->term_count; i++) {
		const struct perf_event_attr *attr = &expansion->terms[i]->parts[0].attr;

		if (attr->exclude_user != asked.attr.exclude_user ||
		    attr->exclude_kernel != asked.attr.exclude_kernel)
			return evfit_refuse(EVFIT_EINVALID, "leave out the modifiers u and k",
					    "its definition gives a term its own domain: %.100s",
					    expansion->terms[i]->name);
	}
	return EVFIT_OK;
}

static int expand(struct expansion *expansion, const char *name, int depth);

/* The depth is at most NESTING_MAX. NOLINTNEXTLINE(misc-no-recursion) */
static int expand_definition(struct expansion *expansion, const struct evfit_definition *definition,
			     const char *modifiers, int depth)
{
	const char *postfix = definition->postfix ? definition->postfix : "N0";
	const bool has_floor = !definition->is_signed && strchr(postfix, OP_SUBTRACT);
	struct formula formula;
	int status = formula_parse(postfix, definition->term_count, &formula);

	if (status == EVFIT_OK && has_floor)
		status = formula_append_number(&expansion->formula, 0);
	if (depth == 0) {
		expansion->description = definition->description;
		expansion->unit = definition->unit;
	}
	if (!expansion->note || (definition->approximate && !expansion->approximate))
		expansion->note = definition->note;
	expansion->approximate |= definition->approximate;
	expansion->changes_units |= strpbrk(postfix, "*/") != NULL;
	for (size_t i = 0; status == EVFIT_OK && i < formula.length; i++) {
		const struct step step = formula.steps[i];
		char term[EVFIT_NAME_MAX + 2]; /* so that one too long stays too long */

		if (step.operation != OP_TERM) {
			status = formula_append(&expansion->formula, step);
			continue;
		}
		snprintf(term, sizeof(term), "%s%s", definition->terms[step.term], modifiers);
		status = expand(expansion, term, depth + 1);
		if (status != EVFIT_OK)
			refusal_about(term);
	}
	if (status == EVFIT_OK && has_floor)
		status = formula_append_operation(&expansion->formula, OP_MAX);
	return status;
}

/* PAPI's users may write the component before a name. */
static int skip_component(const char **name)
{
	const char *rest = text_after(*name, "perf_event:::");
	const char *colons = strstr(*name, ":::");

	if (is_memory_event(*name))
		return evfit_refuse(EVFIT_EUNSUPPORTED, "use only counted events in a definition",
				    "this event gives samples");
	if (rest)
		*name = rest;
	else if (colons && colons > *name)
		return evfit_refuse(EVFIT_EUNSUPPORTED,
				    "use it through PAPI; papi_native_avail lists what there is",
				    "this is for PAPI's component %.*s, which evfit does not count",
				    (int)(colons - *name), *name);
	return EVFIT_OK;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static int expand(struct expansion *expansion, const char *name, int depth)
{
	const struct definition *definition = NULL;
	char base[EVFIT_NAME_MAX + 2];
	int status = skip_component(&name);
	const size_t length = strcspn(name, ":");

	snprintf(base, sizeof(base), "%.*s", (int)length, name);
	if (status == EVFIT_OK)
		status = definition_find(text_trim(base), &definition);
	if (status == EVFIT_OK && definition)
		status = definition_check(definition);
	if (status != EVFIT_OK)
		return status;
	if (!definition)
		return add_term(expansion, name);
	if (depth == NESTING_MAX)
		return evfit_refuse(EVFIT_EINVALID, "define it by native events",
				    "definitions nest more than %d deep, or in a circle",
				    NESTING_MAX);
	status = expand_definition(expansion, &definition->shown, name + length, depth);
	if (status != EVFIT_OK && depth == 0 && definition->origin)
		return evfit_refuse(status, evfit_last_refusal()->fix, "%s: %s", definition->origin,
				    evfit_last_refusal()->cause);
	if (status != EVFIT_OK || depth > 0 || name[length] == '\0')
		return status;
	snprintf(base, sizeof(base), "%s", name + length + 1);
	return check_domain(expansion, base);
}

static const char *common_unit(const struct expansion *expansion)
{
	const char *unit = expansion->terms[0]->unit;

	for (size_t i = 1; i < expansion->term_count; i++)
		if (strcmp(expansion->terms[i]->unit, unit) != 0)
			return NULL;
	return unit[0] && !expansion->changes_units ? unit : NULL;
}

static double parts_of_unit(const char *unit)
{
	for (size_t i = 0; unit && i < ARRAY_SIZE(large_units); i++)
		if (strcmp(unit, large_units[i].unit) == 0)
			return large_units[i].parts;
	return 1;
}

/* The formula has applied the terms' scales. This keeps the value's fraction from being lost. */
static int choose_scale(struct expansion *expansion, struct recipe *recipe)
{
	struct formula *formula = &expansion->formula;
	const double own_scale = expansion->terms[0]->scale;
	const double parts = parts_of_unit(recipe->unit);
	const double factor = own_scale * parts;

	recipe->scale = 1 / parts;
	if (expansion->changes_units || formula->length != (own_scale == 1 ? 1 : 3))
		return formula_scale(formula, parts);
	formula->length = 1;
	if (parts > 1 || (factor < 0x1p32 && factor == (double)(int64_t)factor))
		return formula_scale(formula, factor);
	recipe->scale = own_scale; /* a fraction of an unknown unit is left to the reader */
	return EVFIT_OK;
}

static int fill(struct recipe *recipe, const char *name, struct expansion *expansion)
{
	int status;

	recipe->description = expansion->description;
	recipe->note = expansion->note;
	recipe->approximate = expansion->approximate;
	recipe->unit = expansion->unit ? expansion->unit : common_unit(expansion);
	recipe->term_count = expansion->term_count;
	for (size_t i = 0; i < expansion->term_count; i++)
		recipe->terms[i] = expansion->terms[i];
	status = choose_scale(expansion, recipe);
	if (status != EVFIT_OK)
		return status;
	if (expansion->formula.length > 1) {
		recipe->formula = malloc(sizeof(*recipe->formula));
		if (!recipe->formula)
			return refuse_memory();
		*recipe->formula = expansion->formula;
	}
	recipe->name = strdup(name);
	return recipe->name ? EVFIT_OK : refuse_memory();
}

int recipe_new(const char *name, struct recipe **recipe)
{
	char clean[EVFIT_NAME_MAX + 1];
	struct expansion expansion = { .term_count = 0 };
	int status = name_clean(name, clean);
	struct recipe *fresh;

	if (status == EVFIT_OK)
		status = expand(&expansion, clean, 0);
	if (status != EVFIT_OK)
		return status;
	if (expansion.term_count == 0)
		return evfit_refuse(EVFIT_EINVALID, "use an event in it, such as N0",
				    "the formula counts no event");
	fresh = calloc(1, sizeof(*fresh) + expansion.term_count * sizeof(const struct event *));
	status = fresh ? fill(fresh, clean, &expansion) : refuse_memory();
	if (status != EVFIT_OK) {
		recipe_free(fresh);
		return status;
	}
	*recipe = fresh;
	return EVFIT_OK;
}

void recipe_free(struct recipe *recipe)
{
	if (!recipe)
		return;
	free(recipe->name);
	free(recipe->formula);
	free(recipe);
}
