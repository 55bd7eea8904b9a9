/* SPDX-License-Identifier: BSD-3-Clause */
/* Expands a name into events and the formula that joins them. */
#include "event/recipe.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "event/definition.h"
#include "event/modifiers.h"

#define NESTING_MAX 6

struct expansion {
	const struct event *terms[EVFIT_TERMS_MAX];
	size_t term_count;
	const char *description;
	const char *note;
	struct formula formula;
};

static int add_term(struct expansion *expansion, const char *name)
{
	const struct event *event;
	const int status = event_resolve(name, &event);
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
	return formula_append_term(&expansion->formula, index);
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
	if (!expansion->description)
		expansion->description = definition->description;
	if (!expansion->note)
		expansion->note = definition->note;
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

/* NOLINTNEXTLINE(misc-no-recursion) */
static int expand(struct expansion *expansion, const char *name, int depth)
{
	const struct evfit_definition *definition;
	const size_t length = strcspn(name, ":");
	char base[EVFIT_NAME_MAX + 2];
	int status;

	snprintf(base, sizeof(base), "%.*s", (int)length, name);
	status = definition_find(text_trim(base), &definition);
	if (status != EVFIT_OK)
		return status;
	if (!definition)
		return add_term(expansion, name);
	if (depth == NESTING_MAX)
		return evfit_refuse(EVFIT_EINVALID, "define it by native events",
				    "definitions nest more than %d deep, or in a circle",
				    NESTING_MAX);
	status = expand_definition(expansion, definition, name + length, depth);
	if (status != EVFIT_OK || depth > 0 || name[length] == '\0')
		return status;
	snprintf(base, sizeof(base), "%s", name + length + 1);
	return check_domain(expansion, base);
}

static bool copy_text(char **copy, const char *text)
{
	*copy = text ? strdup(text) : NULL;
	return *copy || !text;
}

static struct recipe *build(const char *name, const struct expansion *expansion)
{
	const size_t terms_size = expansion->term_count * sizeof(const struct event *);
	struct recipe *recipe = calloc(1, sizeof(*recipe) + terms_size);
	const bool plain = expansion->formula.length == 1 && expansion->term_count == 1;

	if (!recipe)
		return NULL;
	recipe->term_count = expansion->term_count;
	memcpy(recipe->terms, expansion->terms, terms_size);
	if (!plain)
		recipe->formula = malloc(sizeof(*recipe->formula));
	if (recipe->formula)
		*recipe->formula = expansion->formula;
	if ((plain || recipe->formula) && copy_text(&recipe->name, name) &&
	    copy_text(&recipe->description, expansion->description) &&
	    copy_text(&recipe->note, expansion->note))
		return recipe;
	recipe_free(recipe);
	return NULL;
}

int recipe_new(const char *name, struct recipe **recipe)
{
	char clean[EVFIT_NAME_MAX + 1];
	struct expansion expansion = { .term_count = 0 };
	int status = name_clean(name, clean);

	if (status == EVFIT_OK)
		status = expand(&expansion, clean, 0);
	if (status != EVFIT_OK)
		return status;
	if (expansion.term_count == 0)
		return evfit_refuse(EVFIT_EINVALID, "use an event in it, such as N0",
				    "the formula counts no event");
	*recipe = build(clean, &expansion);
	return *recipe ? EVFIT_OK : refuse_memory();
}

void recipe_free(struct recipe *recipe)
{
	if (!recipe)
		return;
	free(recipe->name);
	free(recipe->description);
	free(recipe->note);
	free(recipe->formula);
	free(recipe);
}
