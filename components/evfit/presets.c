/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Shows libevfit's presets and user events to PAPI's core. To core, each is one native event of its
 * own name, so libevfit alone works out values. Core never asks the component whether a preset is
 * available, so every one is probed at the start.
 */
#include "presets.h"

#include <stdlib.h>
#include <string.h>

#include "natives.h"
#include "refusals.h"

extern hwi_presets_t user_defined_events[PAPI_MAX_USER_EVENTS];
extern int user_defined_events_count;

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

static char *copy_for_core(const char *text)
{
	return text ? papi_strdup(text) : NULL;
}

static void set_note(hwi_presets_t *entry, const char *note)
{
	if (entry->note)
		papi_free(entry->note);
	entry->note = copy_for_core(note);
}

/* Core refuses to let a derived event overflow, and a sum of one term is that term. */
static bool publish(hwi_presets_t *entry, const struct evfit_definition *definition)
{
	const struct native *native = native_intern(CPU_COMPONENT, entry->symbol);

	entry->name[0] = native ? copy_for_core(entry->symbol) : NULL;
	if (!native || !entry->name[0])
		return false;
	entry->count = 1;
	entry->code[0] = (unsigned int)native->papi_code;
	entry->code[1] = (unsigned int)PAPI_NULL;
	entry->derived_int = definition->postfix ? DERIVED_ADD : NOT_DERIVED;
	set_note(entry, definition->note);
	return true;
}

/* Whether there is a free counter tells of the moment, so the add decides that. */
static bool is_countable(const struct evfit_definition *definition)
{
	const struct evfit_options options = default_options();
	const int status = evfit_check(definition->name, &options);

	return status == EVFIT_OK || status == EVFIT_ECONFLICT;
}

static void load_preset(hwi_presets_t *entry, bool has_pmu)
{
	const struct evfit_definition *definition = evfit_definition_find(entry->symbol);
	const bool is_basic = strncmp(entry->symbol, "PAPI_TOT_", strlen("PAPI_TOT_")) == 0;

	if (!definition)
		return;
	if (definition->term_count == 0 && !definition->note && (has_pmu || !is_basic))
		set_note(entry, has_pmu ? NULL : "no hardware PMU");
	else if (is_countable(definition) && publish(entry, definition))
		_perf_event_vector.cmp_info.num_preset_events++;
	else
		set_note(entry, evfit_last_error());
}

/* One for which core has no room is still found by its name, as a native event. */
static void load_user_event(const struct evfit_definition *definition)
{
	hwi_presets_t *entry = &user_defined_events[user_defined_events_count];

	if (user_defined_events_count == PAPI_MAX_USER_EVENTS || !is_countable(definition))
		return;
	entry->symbol = copy_for_core(definition->name);
	if (entry->symbol && publish(entry, definition))
		user_defined_events_count++;
}

int presets_load(void)
{
	const struct evfit_definition *definition;
	const int faults = evfit_definitions_load();
	char *first_fault;
	bool has_pmu;

	presets_clear(false);
	if (faults < 0)
		return faults;
	first_fault = faults > 0 ? strdup(evfit_last_refusal()->cause) : NULL;
	has_pmu = evfit_require_core_pmu() == EVFIT_OK;
	for (int i = 0; i < PAPI_MAX_PRESET_EVENTS && _papi_hwi_presets[i].symbol; i++)
		load_preset(&_papi_hwi_presets[i], has_pmu);
	for (size_t i = 0; (definition = evfit_user_event(i)); i++)
		load_user_event(definition);
	evfit_clear_refusal();
	if (first_fault)
		refused("", evfit_refuse(EVFIT_EINVALID, "correct that line", "%s", first_fault));
	free(first_fault);
	return EVFIT_OK;
}

static bool is_plain_sum(const struct evfit_definition *definition)
{
	char sum[EVFIT_TERMS_MAX * sizeof("N31|+|")] = "N0|";

	for (size_t i = 1; i < definition->term_count; i++)
		snprintf(sum + strlen(sum), sizeof(sum) - strlen(sum), "N%zu|+|", i);
	return strcmp(sum, definition->postfix) == 0;
}

static void copy_text(char *field, size_t size, const char *text)
{
	if (text)
		snprintf(field, size, "%s", text);
}

int presets_describe(int event_code, PAPI_event_info_t *info)
{
	const hwi_presets_t *entry = presets_find(event_code);
	const struct evfit_definition *definition =
		entry && entry->count > 0 ? evfit_definition_find(entry->symbol) : NULL;

	if (!definition)
		return PAPI_OK;
	copy_text(info->long_descr, sizeof(info->long_descr), definition->description);
	copy_text(info->short_descr, sizeof(info->short_descr), definition->short_description);
	copy_text(info->units, sizeof(info->units), definition->unit);
	if (definition->postfix && !is_plain_sum(definition)) {
		copy_text(info->derived, sizeof(info->derived), "DERIVED_POSTFIX");
		copy_text(info->postfix, sizeof(info->postfix), definition->postfix);
	}
	for (info->count = 0;
	     info->count < definition->term_count && info->count < PAPI_MAX_INFO_TERMS;
	     info->count++) {
		const char *term = definition->terms[info->count];
		const struct native *native = native_intern(CPU_COMPONENT, term);

		if (!native)
			return PAPI_ENOMEM;
		info->code[info->count] = (unsigned int)native->papi_code;
		copy_text(info->name[info->count], sizeof(info->name[0]), term);
	}
	return PAPI_OK;
}

void presets_clear(bool freed_by_core)
{
	if (!freed_by_core)
		_papi_hwi_cleanup_all_presets();
	for (int i = 0; i < PAPI_MAX_PRESET_EVENTS; i++) {
		hwi_presets_t *entry = &_papi_hwi_presets[i];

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
}
