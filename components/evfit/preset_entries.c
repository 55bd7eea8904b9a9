/* SPDX-License-Identifier: BSD-3-Clause */
/* Core's tables of presets and user events. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "natives.h"
#include "presets.h"

#define FIRST_TERM "N0|"

extern hwi_presets_t user_defined_events[PAPI_MAX_USER_EVENTS];
extern int user_defined_events_count;

/* A preset's own descriptions, while a table's stand in; core would never free those. */
static struct {
	char *short_descr;
	char *long_descr;
} original[PAPI_MAX_PRESET_EVENTS];

const hwi_presets_t *presets_find(int event_code)
{
	const int preset = event_code & (int)PAPI_PRESET_AND_MASK;
	const int user_event = event_code & (int)PAPI_UE_AND_MASK;

	if (IS_PRESET(event_code) && preset < PAPI_MAX_PRESET_EVENTS)
		return &_papi_hwi_presets[preset];
	if (IS_USER_DEFINED(event_code) && user_event < user_defined_events_count)
		return &user_defined_events[user_event];
	return NULL;
}

bool presets_is_formula(const char *postfix)
{
	return postfix && strcmp(postfix, FIRST_TERM) == 0;
}

int preset_index(const char *name)
{
	for (int i = 0; i < PAPI_MAX_PRESET_EVENTS && _papi_hwi_presets[i].symbol; i++)
		if (strcasecmp(name, _papi_hwi_presets[i].symbol) == 0)
			return i;
	return -1;
}

static char *copy_for_core(const char *text)
{
	return text ? papi_strdup(text) : NULL;
}

static bool add_term(hwi_presets_t *entry, const char *name, bool is_preset)
{
	const struct native *native = native_intern(CPU_COMPONENT, name);
	const unsigned int term = entry->count;

	if (!native)
		return false;
	entry->code[term] = (unsigned int)native->papi_code;
	entry->code[++entry->count] = (unsigned int)PAPI_NULL;
#ifdef PAPI_MAX_COMP_QUALS
	/* From PAPI 7.2, each lookup of a preset resolves its terms again, from these. */
	if (is_preset) {
		entry->name[term] = strdup(name);
		entry->base_name[term] = strdup(name);
		entry->default_name[term] = strdup(name);
		entry->default_code[term] = entry->code[term];
		return entry->name[term] && entry->base_name[term] && entry->default_name[term];
	}
#endif
	(void)is_preset;
	entry->name[term] = copy_for_core(name);
	return entry->name[term] != NULL;
}

/* Core's evaluator has a stack of eight, and reads numbers as int. */
static bool fits_cores_evaluator(const char *postfix)
{
	int depth = 0;

	while (*postfix) {
		const size_t digits = strspn(postfix, "0123456789");

		depth += digits ? 1 : -(*postfix == '+' || *postfix == '*');
		if (digits > 9 || depth > PAPI_EVENTS_IN_DERIVED_EVENT)
			return false;
		postfix += digits ? digits : 1;
	}
	return true;
}

/*
 * Core may add and multiply, but it would let an estimated difference go negative, or divide by
 * zero. When a user event is removed, it releases all its terms but the last more than once.
 */
static bool core_can_evaluate(const struct table_row *row, bool is_preset)
{
	return row->kind == TABLE_PLAIN ||
	       (is_preset && row->term_count <= PAPI_EVENTS_IN_DERIVED_EVENT &&
		!strpbrk(row->postfix, "-/?") && fits_cores_evaluator(row->postfix));
}

static bool add_terms(hwi_presets_t *entry, const struct table_row *row, bool is_preset)
{
	size_t shown = row->kind == TABLE_PLAIN ? 1 : row->term_count;

	if (core_can_evaluate(row, is_preset)) {
		entry->derived_int = row->kind == TABLE_SUM ? DERIVED_ADD : NOT_DERIVED;
		if (row->kind == TABLE_FORMULA) {
			entry->derived_int = DERIVED_POSTFIX;
			entry->postfix = copy_for_core(row->postfix);
		}
	} else {
		/* The real terms follow the formula, so that tools see that the event is derived.
		 */
		const size_t room = is_preset ? PAPI_EVENTS_IN_DERIVED_EVENT - 1 : 1;

		entry->derived_int = DERIVED_POSTFIX;
		entry->postfix = copy_for_core(FIRST_TERM);
		shown = shown < room ? shown : room;
		if (!add_term(entry, entry->symbol, is_preset))
			return false;
	}
	for (size_t i = 0; i < shown; i++)
		if (!add_term(entry, row->terms[i], is_preset))
			return false;
	return entry->derived_int != DERIVED_POSTFIX || entry->postfix;
}

static void replace_description(char **description, char **saved, const char *text)
{
	char *copy = text ? strdup(text) : NULL;

	if (!copy)
		return;
	*saved = *description;
	*description = copy;
}

static void restore_description(char **description, char **saved)
{
	if (!*saved)
		return;
	free(*description);
	*description = *saved;
	*saved = NULL;
}

static void set_note(hwi_presets_t *entry, const char *note)
{
	if (entry->note)
		papi_free(entry->note);
	entry->note = copy_for_core(note);
}

int preset_publish(const struct table_row *row)
{
	const int index = preset_index(row->name);
	hwi_presets_t *entry;

	if (index < 0 && user_defined_events_count == PAPI_MAX_USER_EVENTS)
		return evfit_refuse(EVFIT_EINVALID, "define fewer",
				    "PAPI has room for %d user events", PAPI_MAX_USER_EVENTS);
	if (index < 0) {
		entry = &user_defined_events[user_defined_events_count++];
		entry->symbol = copy_for_core(row->name);
		entry->short_descr = copy_for_core(row->short_description);
		entry->long_descr =
			copy_for_core(row->long_description ? row->long_description : row->name);
	} else {
		entry = &_papi_hwi_presets[index];
		replace_description(&entry->short_descr, &original[index].short_descr,
				    row->short_description);
		replace_description(&entry->long_descr, &original[index].long_descr,
				    row->long_description);
		_perf_event_vector.cmp_info.num_preset_events++;
	}
	set_note(entry, row->note);
	if (entry->symbol && add_terms(entry, row, index >= 0))
		return EVFIT_OK;
	entry->count = 0;
	return evfit_refuse(EVFIT_ENOMEM, "free some memory", "out of memory");
}

void preset_withhold(int index, const char *reason)
{
	set_note(&_papi_hwi_presets[index], reason);
}

void presets_clear(bool freed_by_core)
{
#ifdef PAPI_MAX_COMP_QUALS
	/* Core adds to this at every init, which would shift the codes of presets found by name. */
	extern int num_all_presets;

	num_all_presets = 0;
#endif
	if (!freed_by_core)
		_papi_hwi_cleanup_all_presets();
	for (int i = 0; i < PAPI_MAX_PRESET_EVENTS; i++) {
		hwi_presets_t *entry = &_papi_hwi_presets[i];

		restore_description(&entry->short_descr, &original[i].short_descr);
		restore_description(&entry->long_descr, &original[i].long_descr);
		if (entry->count == 0)
			continue;
		entry->count = 0;
		entry->derived_int = NOT_DERIVED;
		memset(entry->code, 0, sizeof(entry->code));
		memset(entry->name, 0, sizeof(entry->name));
	}
	memset(user_defined_events, 0, (size_t)user_defined_events_count * sizeof(hwi_presets_t));
	user_defined_events_count = 0;
	_perf_event_vector.cmp_info.num_preset_events = 0;
	evfit_forget_definitions();
}
