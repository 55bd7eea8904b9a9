/* SPDX-License-Identifier: BSD-3-Clause */
/* PAPI's presets, as PAPI's table and evfit's define them for this CPU. */
#include "preset/presets.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "event/event.h"
#include "machine/pmu.h"
#include "preset/core_kind.h"
#include "preset/csv.h"
#include "preset/own_presets.h"

static const struct preset presets[] = {
#include "papi/preset_names.inc"
};

static const char papi_table[] =
#include "papi/preset_table.inc"
	;

/* Cores that have the events of an earlier one, and no rows in some versions of PAPI's table. */
static const struct {
	char table[8], borrows_from[8];
} successors[] = {
	{ "emr", "spr" },	{ "gnr", "spr" },	{ "adl_glc", "spr" },
	{ "arm_n3", "arm_v2" }, { "arm_v3", "arm_v2" },
};

/* For each preset, the rows for this CPU, with the preferred one first. */
static struct definition *rows[ARRAY_SIZE(presets)];
static struct definition undefined[ARRAY_SIZE(presets)];
static bool out_of_memory;

const struct preset *preset_at(size_t index)
{
	return index < ARRAY_SIZE(presets) ? &presets[index] : NULL;
}

/* PAPI's start looks up every preset in turn, so the search begins where the last one ended. */
const struct preset *preset_named(const char *name)
{
	static _Thread_local size_t last;
	char capitals[sizeof(presets[0].name)] = "";

	if (!text_after(name, "PAPI_") || strlen(name) >= sizeof(capitals))
		return NULL;
	for (size_t i = 0; name[i]; i++)
		capitals[i] =
			(char)(name[i] >= 'a' && name[i] <= 'z' ? name[i] - 'a' + 'A' : name[i]);
	for (size_t tried = 0; tried < ARRAY_SIZE(presets); tried++) {
		if (memcmp(capitals, presets[last].name, sizeof(capitals)) == 0)
			return &presets[last];
		last = (last + 1) % ARRAY_SIZE(presets);
	}
	return NULL;
}

uint64_t cpu_hertz(void)
{
	const int32_t khz =
		file_read_int("/sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq", 0);

	if (khz > 0)
		return (uint64_t)(khz / 1000) * 1000000;
	return (uint64_t)evfit_cpu()->mhz * 1000000;
}

bool names_libpfm_table(const char *name, const char *qualifier, bool only_main)
{
	const struct evfit_table *table;
	char id[16];

	for (size_t i = 0; (table = evfit_table(i)); i++) {
		if ((only_main && !table->main) || !text_equal(name, table->name))
			continue;
		snprintf(id, sizeof(id), "%d", table->id);
		if (!qualifier || strcmp(qualifier, id) == 0)
			return true;
	}
	return false;
}

static bool is_main_table(const char *name, const char *qualifier, void *unused)
{
	(void)unused;
	return names_libpfm_table(name, qualifier, true);
}

static bool is_borrowed_table(const char *name, const char *qualifier, void *borrowed)
{
	return !qualifier && text_equal(name, borrowed);
}

static bool is_this_kind(const char *name, const char *qualifier, void *unused)
{
	const char *among_others = text_after(name, "with-");
	const size_t types = evfit_core_pmu_count();
	size_t having = 0;
	size_t type = 0;

	(void)qualifier;
	(void)unused;
	do {
		const struct core_kind kind = core_kind_here(type);

		having += core_kind_has(&kind, among_others ? among_others : name);
	} while (++type < types);
	return among_others ? having > 0 && types > 1 : having == type;
}

static void add_row(const struct csv_row *row, void *unused)
{
	const struct preset *preset = row->fault ? NULL : preset_named(row->definition.shown.name);
	struct definition definition = row->definition;
	struct definition **list;
	struct definition *copy;

	(void)unused;
	if (!preset)
		return;
	list = &rows[preset - presets];
	definition.shown.name = preset->name;
	definition.shown.is_preset = true;
	if (!definition.shown.description)
		definition.shown.description = preset->description;
	definition.next = *list;
	copy = definition_copy(&definition);
	out_of_memory |= !copy;
	if (copy)
		*list = copy;
}

static void read_table(const char *text, bool (*applies)(const char *, const char *, void *),
		       const char *argument)
{
	csv_read(text, &(struct csv_reader){ applies, add_row, (void *)argument, cpu_hertz });
}

static void read_papi_table(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(successors); i++)
		if (names_libpfm_table(successors[i].table, NULL, true))
			read_table(papi_table, is_borrowed_table, successors[i].borrows_from);
	read_table(papi_table, is_main_table, NULL);
}

/* What is read later is preferred. */
static void read_tables(void)
{
	if (evfit_cpu()->vendor == EVFIT_VENDOR_S390) {
		read_table(s390_presets, is_this_kind, NULL);
		return;
	}
	read_table(fallback_presets, is_this_kind, NULL);
	/* PAPI's table describes one core type. */
	if (evfit_core_pmu_count() <= 1)
		read_papi_table();
	read_table(preset_corrections, is_this_kind, NULL);
}

static void name_the_undefined(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(presets); i++)
		undefined[i].shown = (struct evfit_definition){
			.size = sizeof(struct evfit_definition),
			.name = presets[i].name,
			.description = presets[i].description,
			.is_preset = true,
		};
}

/*
 * A row may name an event that this libpfm4 or this core lacks. Nothing is opened to choose, so
 * that a preset means the same for every user, and on a busy PMU.
 */
static bool has_only_known_events(const struct definition *definition)
{
	for (size_t i = 0; i < definition->shown.term_count; i++) {
		const char *term = definition->shown.terms[i];
		const struct event *event;
		const int status = preset_named(term) ? EVFIT_OK : event_resolve(term, &event);

		if (status == EVFIT_EUNKNOWN || status == EVFIT_EINVALID || status == EVFIT_ENOPMU)
			return false;
	}
	return true;
}

const struct definition *preset_definition(const struct preset *preset)
{
	static pthread_once_t named = PTHREAD_ONCE_INIT;
	static pthread_once_t read = PTHREAD_ONCE_INIT;
	const struct definition *row = NULL;

	pthread_once(&named, name_the_undefined);
	/* Without sysfs there may still be a PMU. */
	if (pmu_load() == EVFIT_OK && (pmu_core(0) || pmu_count() == 0)) {
		pthread_once(&read, read_tables);
		if (out_of_memory)
			return NULL;
		row = rows[preset - presets];
	}
	if (!row)
		return &undefined[preset - presets];
	while (row->next && !has_only_known_events(row))
		row = row->next;
	evfit_clear_refusal();
	return row;
}
