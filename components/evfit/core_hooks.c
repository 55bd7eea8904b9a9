/* SPDX-License-Identifier: BSD-3-Clause */
/* What the patches in patches/ make PAPI's core call, where the vector would hear nothing. */
#include "core_hooks.h"

#include <ctype.h>
#include <string.h>

#include "deferred.h"
#include "names.h"
#include "presets.h"
#include "refusals.h"

static _Thread_local bool in_query;

static void explain_missing_preset(const hwi_presets_t *preset)
{
	const struct evfit_options options = default_options();

	if (evfit_permitted_domains() > 0 && evfit_check(preset->symbol, &options) == EVFIT_OK)
		evfit_refuse(EVFIT_EUNKNOWN, "call PAPI_shutdown and PAPI_library_init again",
			     "%s could not be counted when PAPI was initialised", preset->symbol);
	evfit_log_refusal();
	refused(preset->symbol, EVFIT_EUNKNOWN);
}

static void explain_cores_refusal(const EventSetInfo_t *event_set, int event_code, int result)
{
	const int owner = _papi_hwi_component_index(event_code);

	if (owner < 0 || event_set->CmpIdx < 0)
		return;
	if (owner != event_set->CmpIdx)
		evfit_refuse(EVFIT_EINVALID, "make a set for each component",
			     "the event belongs to the component %s, and the set to %s",
			     _papi_hwd[owner]->cmp_info.name,
			     _papi_hwd[event_set->CmpIdx]->cmp_info.name);
	else if (_papi_hwi_lookup_EventCodeIndex(event_set, (unsigned int)event_code) >= 0)
		evfit_refuse(EVFIT_ECONFLICT, "add each event once",
			     "the set has this event already");
	else if (result == PAPI_ECOUNT ||
		 event_set->NumberOfEvents == _papi_hwd[owner]->cmp_info.num_mpx_cntrs)
		evfit_refuse(EVFIT_ECONFLICT, "use fewer events",
			     "the set is full: PAPI takes %d events in it",
			     _papi_hwd[owner]->cmp_info.num_mpx_cntrs);
	evfit_log_refusal();
}

/* Core refuses some adds by itself, which would leave evfit_last_error() telling of another. */
int evfit_hook_add_event(EventSetInfo_t *event_set, int event_code)
{
	const hwi_presets_t *preset = presets_find(event_code);
	int result;

	evfit_clear_refusal();
	result = _papi_hwi_add_event(event_set, event_code);
	if (result < PAPI_OK && preset && preset->symbol && preset->count == 0)
		explain_missing_preset(preset);
	else if (result < PAPI_OK && evfit_last_refusal()->status == EVFIT_OK)
		explain_cores_refusal(event_set, event_code, result);
	if (result < PAPI_OK)
		refusals_announce();
	return result;
}

/* Core matches "table::" and "component:::" letter for letter, and all of those are lower case. */
static const char *with_plain_prefix(const char *name, char copy[EVFIT_NAME_MAX + 1])
{
	const char *start = name + strspn(name, " \t\r\n");
	const char *end = strstr(start, "::");

	if (!end || strlen(name) > EVFIT_NAME_MAX)
		return name;
	snprintf(copy, EVFIT_NAME_MAX + 1, "%s", start);
	for (char *c = copy; c < copy + (end - start); c++)
		*c = (char)tolower((unsigned char)*c);
	return copy;
}

static bool has_owner(const char *name)
{
	const char *end = strstr(name, "::");
	const size_t length = end ? (size_t)(end - name) : 0;

	for (int component = 0; end && component < papi_num_components; component++) {
		const PAPI_component_info_t *info = &_papi_hwd[component]->cmp_info;

		if (end[2] == ':' && strncmp(info->name, name, length) == 0 && !info->name[length])
			return true;
		for (int i = 0;
		     end[2] != ':' && !info->disabled && i < PAPI_PMU_MAX && info->pmu_names[i];
		     i++)
			if (strncmp(info->pmu_names[i], name, length) == 0 &&
			    !info->pmu_names[i][length])
				return true;
	}
	return !end;
}

static int look_up(const char *name, int *event_code)
{
	const char *prefix_end = strstr(name, ":::");
	const char *event = prefix_end ? prefix_end + strlen(":::") : name;
	unsigned int unused;
	int result;

	/* The stock uncore component would copy it into a fixed buffer on its stack. */
	if (strnlen(event, EVFIT_NAME_MAX + 1) > EVFIT_NAME_MAX)
		return names_lookup(event, &unused);
	start_components_for(name);
	result = _papi_hwi_native_name_to_code(name, event_code);
	/* Core offers a name with no prefix to every component, and returns the last one's error.
	 */
	if (result != PAPI_OK && !strstr(name, "::"))
		return names_last_refusal();
	return result;
}

static int name_to_code(const char *name, int *event_code)
{
	char copy[EVFIT_NAME_MAX + 1];

	if (!has_owner(name))
		name = with_plain_prefix(name, copy);
	if (has_owner(name) || _perf_event_vector.cmp_info.disabled)
		return look_up(name, event_code);
	evfit_refuse(EVFIT_EUNKNOWN, "leave the prefix out, or take one from papi_component_avail",
		     "%.100s: this machine has no table or component of that name", name);
	evfit_log_refusal();
	return refused(name, EVFIT_EUNKNOWN);
}

/*
 * Tools probe with this call, so a name that is no event gets no message. An event that is refused
 * does: the tool will never come to add it.
 */
int evfit_hook_name_to_code(const char *name, int *event_code)
{
	int result;
	int status;

	evfit_clear_refusal();
	result = name_to_code(name, event_code);
	if (result == PAPI_OK)
		return result;
	if (evfit_last_refusal()->status == EVFIT_OK && _perf_event_vector.cmp_info.disabled &&
	    !strstr(name, ":::"))
		evfit_permitted_domains(); /* core asked nobody; this says why */
	status = evfit_last_refusal()->status;
	if (!in_query && status != EVFIT_EUNKNOWN && status != EVFIT_EINVALID)
		refusals_announce();
	return result;
}

int evfit_hook_name_to_add(const char *name, int *event_code)
{
	int result;

	evfit_clear_refusal();
	result = PAPI_event_name_to_code(name, event_code);
	if (result != PAPI_OK)
		refusals_announce();
	return result;
}

int evfit_hook_name_to_query(const char *name, int *event_code)
{
	int result;

	in_query = true;
	result = PAPI_event_name_to_code(name, event_code);
	in_query = false;
	return result;
}

int evfit_hook_describe(int result, int event_code, PAPI_event_info_t *info)
{
	return result == PAPI_OK ? presets_describe(event_code, info) : result;
}

int evfit_hook_check_qualifiers(const char *name, int qualifier_count)
{
	int given = 0;
	bool fits = true;

	for (const char *colon = strchr(name, ':'); colon; colon = strchr(colon + 1, ':')) {
		given++;
		fits = fits && strcspn(colon + 1, ":") < PAPI_MAX_STR_LEN;
	}
	if (fits && given <= qualifier_count)
		return PAPI_OK;
	evfit_refuse(EVFIT_EINVALID, "see papi_component_avail and papi_avail -d",
		     "%.100s: the preset takes no such qualifiers, or its component is disabled",
		     name);
	evfit_log_refusal();
	return refused(name, EVFIT_EINVALID);
}
