/* SPDX-License-Identifier: BSD-3-Clause */
/* Every event name here: PAPI's presets and user events, and libevfit's own. */
#include "catalog.h"

#include <evfit_private.h>
#include <papi.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "message.h"

#define MEMORY_COMPONENT "evfit:::"

struct walk {
	catalog_visitor *visit;
	void *argument;
};

int catalog_open(void)
{
	/* The run report is for the user's programs, which are forked by now, and not for evfit. */
	unsetenv("EVFIT_REPORT");

	int version = PAPI_library_init(PAPI_VER_CURRENT);

	if (version != PAPI_VER_CURRENT)
		return failure("cannot start PAPI: %s", PAPI_strerror(version));

	const PAPI_component_info_t *component = PAPI_get_component_info(0);

	/* An unreadable preset file. libevfit itself reports the other causes, event by event. */
	if (component->disabled == PAPI_EINVAL)
		return failure("%s", component->disabled_reason);
	return STATUS_OK;
}

static void each_code(int code, enum event_kind kind, const struct walk *walk)
{
	for (int step = PAPI_ENUM_FIRST; PAPI_enum_event(&code, step) == PAPI_OK;
	     step = PAPI_ENUM_EVENTS) {
		PAPI_event_info_t info;

		if (PAPI_get_event_info(code, &info) != PAPI_OK)
			continue;

		const struct catalog_entry entry = {
			.name = info.symbol,
			.description = info.long_descr,
			.kind = kind,
			.works = evfit_check(info.symbol, NULL) == EVFIT_OK,
		};

		walk->visit(&entry, walk->argument);
	}
}

void catalog_each_defined(catalog_visitor *visit, void *argument)
{
	const struct walk walk = { visit, argument };

	each_code(PAPI_PRESET_MASK, KIND_PRESET, &walk);
	each_code(PAPI_UE_MASK, KIND_USER, &walk);
}

static void each_memory_event(const struct walk *walk)
{
	static const char *const names[] = {
		MEMORY_COMPONENT "MEM_TIME",   MEMORY_COMPONENT "MEM_SAMPLES",
		MEMORY_COMPONENT "MEM_LOADS",  MEMORY_COMPONENT "MEM_STORES",
		MEMORY_COMPONENT "MEM_FAULTS",
	};

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		struct evfit_sampler *sampler = NULL;
		bool works = evfit_sampler_new(names[i], NULL, &sampler) == EVFIT_OK;
		const struct catalog_entry entry = {
			.name = names[i],
			.description = works ? evfit_sampler_source(sampler)->description : "",
			.kind = KIND_MEMORY,
			.works = works,
		};

		walk->visit(&entry, walk->argument);
		evfit_sampler_free(sampler);
	}
}

static int pass_on(const struct evfit_listed *event, void *argument)
{
	static const enum event_kind kinds[] = {
		[EVFIT_ORIGIN_GENERIC] = KIND_GENERIC,	  [EVFIT_ORIGIN_BUILTIN] = KIND_BUILTIN,
		[EVFIT_ORIGIN_SYSFS] = KIND_SYSFS,	  [EVFIT_ORIGIN_LIBPFM] = KIND_NATIVE,
		[EVFIT_ORIGIN_LIBPFM_ALIAS] = KIND_ALIAS,
	};
	const struct walk *walk = argument;
	const struct catalog_entry entry = {
		.name = event->name,
		.description = event->description ? event->description : "",
		.kind = kinds[event->origin],
		.works = event->status == EVFIT_OK,
	};

	walk->visit(&entry, walk->argument);
	return 0;
}

int catalog_each(catalog_visitor *visit, void *argument)
{
	struct walk walk = { visit, argument };

	catalog_each_defined(visit, argument);
	each_memory_event(&walk);
	if (evfit_list(NULL, true, pass_on, &walk) != EVFIT_OK)
		return refused("cannot list the events");
	return STATUS_OK;
}

void catalog_each_qualifier(const char *name, catalog_visitor *visit, void *argument)
{
	struct walk walk = { visit, argument };

	evfit_list_qualifiers(name, NULL, pass_on, &walk);
}

static void cross_off(const struct catalog_entry *entry, void *argument)
{
	const char **sought = argument;
	size_t length = strlen(entry->name);

	if (*sought && strcspn(*sought, ":") == length &&
	    strncasecmp(entry->name, *sought, length) == 0)
		*sought = NULL;
}

bool catalog_defines(const char *name)
{
	catalog_each_defined(cross_off, &name);
	return !name;
}

bool is_memory_event(const char *name)
{
	return strncmp(name, MEMORY_COMPONENT, strlen(MEMORY_COMPONENT)) == 0;
}

const char *without_table(const char *name)
{
	const char *colons = strstr(name, "::");

	return colons ? colons + strspn(colons, ":") : name;
}

const char *native_table(void)
{
	const struct evfit_table *table;

	for (size_t i = 0; (table = evfit_table(i)); i++) {
		if (table->main)
			return table->name;
	}
	return NULL;
}
