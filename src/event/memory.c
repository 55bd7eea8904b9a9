/* SPDX-License-Identifier: BSD-3-Clause */
/* Memory events, such as MEM_LOADS:ldlat=64:u. They take the modifiers of any other event. */
#include "event/memory.h"

#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "event/event.h"

static int take_ldlat(const char *value, struct memory_event *event)
{
	if (event->kind != MEMORY_LOADS && event->kind != MEMORY_SAMPLES)
		return evfit_refuse(EVFIT_EINVALID, "leave it out, or use MEM_LOADS",
				    "only loads that hardware samples have a latency for :ldlat");
	if (event->ldlat)
		return evfit_refuse(EVFIT_EINVALID, "give it once", ":ldlat is given twice");
	if (!text_to_number(value, &event->ldlat) || event->ldlat == 0 || event->ldlat > UINT16_MAX)
		return evfit_refuse(EVFIT_EINVALID, "write a whole number after '='",
				    ":ldlat needs a value from 1 to %d", UINT16_MAX);
	return EVFIT_OK;
}

static int take_word(const char *word, struct memory_event *event)
{
	const char *ldlat = text_after(word, "ldlat=");
	const int taken = ldlat ? 0 : modifiers_take(&event->modifiers, word);

	if (ldlat)
		return take_ldlat(ldlat, event);
	if (taken != 0)
		return taken < 0 ? taken : EVFIT_OK;
	return evfit_refuse(EVFIT_EINVALID,
			    "use :period=N, :ldlat=CYCLES or a modifier such as :u; "
			    "MEM_TIME finds the data that is used most",
			    "'%.60s' is no qualifier of a memory event", word);
}

int memory_event_parse(const char *name, struct memory_event *event)
{
	char clean[EVFIT_NAME_MAX + 1];
	int status = name_clean(name ? name : "", clean);

	if (status != EVFIT_OK)
		return status;

	char *words = clean + (without_memory_prefix(clean) - clean);

	*event = (struct memory_event){ .kind = memory_kind_of(strsep(&words, ":")) };
	if (event->kind == MEMORY_KINDS)
		return evfit_refuse(
			EVFIT_EUNKNOWN,
			"use MEM_TIME, MEM_LOADS, MEM_STORES, MEM_FAULTS or MEM_SAMPLES",
			"this is no memory event");
	while (status == EVFIT_OK && words)
		status = take_word(text_trim(strsep(&words, ":")), event);
	if (status == EVFIT_OK && (event->modifiers.frequency || event->modifiers.has_cpu))
		return evfit_refuse(EVFIT_EUNSUPPORTED,
				    "give :period=N, and choose CPUs in the options",
				    "a memory event takes neither :freq nor :cpu");
	return status;
}
