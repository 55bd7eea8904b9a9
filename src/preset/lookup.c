/* SPDX-License-Identifier: BSD-3-Clause */
/* Finds a name's definition: the program's, the user's, a preset's or evfit's own. */
#include "preset/lookup.h"

#include <stdatomic.h>

#include "base/error.h"
#include "base/process.h"
#include "base/text.h"
#include "event/formula.h"
#include "preset/presets.h"
#include "preset/recipe.h"
#include "preset/user_files.h"

/* The newest comes first, and so hides an older one that a reader may still hold. */
static _Atomic(struct definition *) by_program;

int definition_find(const char *name, const struct definition **definition)
{
	const struct user_files *files = user_files();
	const struct preset *preset = preset_named(name);
	const struct definition *builtin;

	*definition = definition_named(by_program, name);
	if (*definition)
		return EVFIT_OK;
	/* The file that could not be read may define the preset otherwise. */
	if (!files || (preset && files->unreadable[0]))
		return user_files_check(files);
	*definition = definition_named(files->definitions, name);
	if (!*definition && preset) {
		*definition = preset_definition(preset);
		return *definition ? EVFIT_OK : refuse_memory();
	}
	for (size_t i = 0; !*definition && (builtin = definition_builtin(i)); i++)
		if (text_equal(name, builtin->shown.name))
			*definition = builtin;
	return EVFIT_OK;
}

const struct evfit_definition *evfit_definition_find(const char *name)
{
	const struct definition *definition = NULL;

	if (!name || definition_find(name, &definition) != EVFIT_OK || !definition)
		return NULL;
	return &definition->shown;
}

/* Counts `index` down over the user events of a list that nothing hides. */
static const struct evfit_definition *user_event_at(const struct definition *list, size_t *index)
{
	for (; list; list = list->next) {
		const struct definition *hiding = definition_named(by_program, list->shown.name);

		if (list->shown.is_preset || list->metric_formula || (hiding && hiding != list))
			continue;
		if ((*index)-- == 0)
			return &list->shown;
	}
	return NULL;
}

const struct evfit_definition *evfit_user_event(size_t index)
{
	const struct user_files *files = user_files();
	const struct evfit_definition *found =
		user_event_at(files ? files->definitions : NULL, &index);

	return found ? found : user_event_at(by_program, &index);
}

static int check_fields(const struct evfit_definition *definition)
{
	struct formula formula;

	if (!definition || definition->size < sizeof(*definition) || !definition->name ||
	    !definition->name[0])
		return evfit_refuse(EVFIT_EINVALID, "zero the struct, then set its size and name",
				    "the definition has no size or no name");
	if (definition->term_count > EVFIT_TERMS_MAX)
		return evfit_refuse(EVFIT_EINVALID, "split the formula",
				    "the formula has more than %d events", EVFIT_TERMS_MAX);
	for (size_t i = 0; i < definition->term_count; i++)
		if (!definition->terms || !definition->terms[i])
			return evfit_refuse(EVFIT_EINVALID, "give term_count names in terms",
					    "term %zu of the definition is NULL", i);
	if (!definition->postfix)
		return EVFIT_OK;
	return formula_parse(definition->postfix, definition->term_count, &formula);
}

int evfit_define(const struct evfit_definition *definition)
{
	const int status = check_fields(definition);
	struct definition *copy;

	if (status != EVFIT_OK)
		return status;
	copy = definition_copy(&(struct definition){ .shown = *definition });
	if (!copy)
		return refuse_memory();
	copy->shown.is_preset = preset_named(copy->shown.name) != NULL;
	library_lock();
	copy->next = by_program;
	by_program = copy;
	library_unlock();
	return EVFIT_OK;
}

/* A sound line may still name an event that does not exist. */
static bool has_unknown_term(const struct definition *definition)
{
	struct recipe *recipe = NULL;
	int status;

	if (definition->shown.term_count == 0)
		return false;
	status = recipe_new(definition->shown.name, &recipe);
	recipe_free(recipe);
	return status == EVFIT_EUNKNOWN || status == EVFIT_EINVALID;
}

int evfit_definitions_load(void)
{
	const struct user_files *files = user_files_refresh();
	const int status = user_files_check(files);
	char first[sizeof(files->first_fault)];
	int faults;

	if (status != EVFIT_OK)
		return status;
	faults = files->faults;
	snprintf(first, sizeof(first), "%s", files->first_fault);
	for (const struct definition *each = files->definitions; each; each = each->next) {
		if (!has_unknown_term(each))
			continue;
		refusal_about(each->shown.name);
		evfit_log_refusal();
		if (faults++ == 0)
			snprintf(first, sizeof(first), "%s", evfit_last_refusal()->cause);
	}
	evfit_clear_refusal();
	if (faults > 0)
		evfit_refuse(EVFIT_EINVALID, "correct that line", "%s", first);
	return faults;
}
