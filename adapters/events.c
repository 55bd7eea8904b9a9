/* SPDX-License-Identifier: BSD-3-Clause */
/* Listing and describing events. PAPI 7.2 renumbered the modifiers, and lengthened the description.
 */
#include <assert.h>
#include <stddef.h>
#include <string.h>

#include "component_info.h"
#include "version.h"

/* As they were up to 7.1. */
enum {
	OLD_PRESET_ENUM_AVAIL = 2,
	OLD_NTV_ENUM_UMASKS = 15,
	OLD_PRESET_BIT_MSC = 1 << 3,
	OLD_EVENT_INFO_SIZE = 6680,
};

/* Older descriptions are the start of today's. */
static_assert(offsetof(PAPI_event_info_t, event_type) == 2212, "the description's layout");
static_assert(offsetof(PAPI_event_info_t, note) + PAPI_HUGE_STR_LEN == OLD_EVENT_INFO_SIZE,
	      "the description's layout");

#if PAPI_VER_CURRENT >= MINOR_VERSION(7, 2)

static_assert(sizeof(PAPI_event_info_t) == 23068, "this PAPI has a new layout: add it to enum abi");
static_assert(PAPI_PRESET_ENUM_AVAIL == OLD_PRESET_ENUM_AVAIL + 1 &&
		      PAPI_PRESET_ENUM_FP + 3 == PAPI_NTV_ENUM_UMASKS &&
		      PAPI_NTV_ENUM_UMASKS == OLD_NTV_ENUM_UMASKS + 3 &&
		      PAPI_PRESET_BIT_MSC == OLD_PRESET_BIT_MSC << 1,
	      "this PAPI has new constants: add it to enum abi");

static int core_modifier(int code, int modifier)
{
	if (modifier == PAPI_ENUM_FIRST)
		return modifier;
	/* Only the CPU had presets, and one bit chose the available ones. */
	if (IS_PRESET(code) && (modifier & OLD_PRESET_ENUM_AVAIL))
		return PAPI_PRESET_ENUM_CPU_AVAIL;
	if (IS_PRESET(code))
		return PAPI_PRESET_ENUM_CPU;
	if (modifier >= OLD_NTV_ENUM_UMASKS)
		return modifier + 3;
	if (modifier >= OLD_PRESET_ENUM_AVAIL)
		return modifier + 1;
	return modifier;
}

int PAPI_enum_event(int *code, int modifier)
{
	if (program_abi() != CORE_ABI)
		modifier = core_modifier(*code, modifier);
	return evfit_core_calls.enum_event(code, modifier);
}

int PAPI_enum_cmp_event(int *code, int modifier, int component)
{
	int result;

	if (program_abi() == CORE_ABI)
		return evfit_core_calls.enum_cmp_event(code, modifier, component);
	if (IS_PRESET(*code) && component != 0)
		return PAPI_ENOCMP;
	if (IS_PRESET(*code))
		return PAPI_enum_event(code, modifier);
	result = evfit_core_calls.enum_cmp_event(code, core_modifier(*code, modifier), component);
	if (modifier == PAPI_ENUM_FIRST)
		refresh_component_infos();
	return result;
}

int PAPI_get_event_info(int code, PAPI_event_info_t *info)
{
	PAPI_event_info_t whole;
	int result;

	if (!info || program_abi() == CORE_ABI)
		return evfit_core_calls.get_event_info(code, info);
	memset(&whole, 0, OLD_EVENT_INFO_SIZE);
	result = evfit_core_calls.get_event_info(code, &whole);
	whole.event_type >>= 1;
	if (result == PAPI_OK)
		memcpy(info, &whole, OLD_EVENT_INFO_SIZE);
	return result;
}

FORTRAN(papif_enum_event, PAPIF_ENUM_EVENT, (int *code, const int *modifier, int *result))
{
	*result = PAPI_enum_event(code, *modifier);
}

#endif
