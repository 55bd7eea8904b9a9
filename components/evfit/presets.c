/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Chooses each preset's definition: from the user's files, PAPI's table, or evfit's own. Core
 * never asks the component about a preset, so every one is probed now.
 */
#include "presets.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "preset_tables.h"
#include "refusals.h"

#define FILE_SIZE_MAX (4U << 20)

enum standing {
	UNDEFINED,
	FAILED,	 /* a later table may do better */
	SETTLED, /* published, or as the user wrote it */
};

struct loading {
	enum standing standings[PAPI_MAX_PRESET_EVENTS];
	const char *file;  /* NULL for a built-in table */
	char problem[640]; /* the first fault in the user's files */
	/* The line that defines each name in this table: the last one that does. */
	struct chosen {
		char *name;
		unsigned int line;
	} chosen[PAPI_MAX_PRESET_EVENTS + 2 * PAPI_MAX_USER_EVENTS];
	size_t chosen_count;
	size_t rows; /* for this machine, in this table */
};

static bool names_libpfm_table(const char *name, const char *qualifier, void *argument)
{
	const struct loading *loading = argument;
	const struct evfit_table *table;
	char id[16];

	for (size_t i = 0; (table = evfit_table(i)); i++) {
		if ((!table->main && !loading->file) || strcasecmp(name, table->name) != 0)
			continue;
		snprintf(id, sizeof(id), "%d", table->id);
		if (!qualifier || strcmp(qualifier, id) == 0)
			return true;
	}
	return loading->file && strcasecmp(name, "perf") == 0;
}

static bool names_this_cpu(const char *name, const char *qualifier, void *argument)
{
	(void)qualifier;
	(void)argument;
	return preset_section_applies(name, evfit_cpu());
}

static struct chosen *find_chosen(struct loading *loading, const char *name)
{
	for (size_t i = 0; i < loading->chosen_count; i++)
		if (strcasecmp(loading->chosen[i].name, name) == 0)
			return &loading->chosen[i];
	return NULL;
}

static bool is_open_to_definition(const struct loading *loading, const char *name)
{
	const int index = preset_index(name);

	return index < 0 ? loading->file != NULL : loading->standings[index] != SETTLED;
}

/* Puts the line before the last refusal's cause, and keeps the first of these for the caller. */
static void blame_line(struct loading *loading, unsigned int line)
{
	const struct evfit_refusal *refusal = evfit_last_refusal();

	evfit_refuse(refusal->status, refusal->fix, "%.200s, line %u: %.400s", loading->file, line,
		     refusal->cause);
	evfit_log_refusal();
	if (!loading->problem[0])
		snprintf(loading->problem, sizeof(loading->problem), "%s", refusal->cause);
}

/* What the user wrote is not replaced by another table's idea: the name then says what is wrong. */
static void reject_line(struct loading *loading, const struct table_row *row, const char *fault)
{
	const int index = row->name ? preset_index(row->name) : -1;
	struct chosen *earlier = row->name ? find_chosen(loading, row->name) : NULL;
	char reason[sizeof(loading->problem)];

	if (!loading->file)
		return;
	evfit_refuse(EVFIT_EINVALID, "correct that line", "%s", fault);
	blame_line(loading, row->line);
	snprintf(reason, sizeof(reason), "%s", evfit_last_refusal()->cause);
	refused(row->name ? row->name : "", EVFIT_EINVALID);
	if (!row->name || !is_open_to_definition(loading, row->name))
		return;
	if (earlier)
		earlier->line = 0;
	evfit_define(&(struct evfit_definition){ .name = row->name, .note = reason });
	if (index >= 0)
		preset_withhold(index, reason);
}

static int define(const struct table_row *row)
{
	const int index = preset_index(row->name);
	const char *description = index < 0 ? row->name : _papi_hwi_presets[index].long_descr;

	return evfit_define(&(struct evfit_definition){
		.name = row->name,
		.description = row->long_description ? row->long_description : description,
		.postfix = row->postfix,
		.terms = row->terms,
		.term_count = row->term_count,
		.note = row->note,
		.is_signed = index <
			     0, /* a preset counts something; a user's difference may be negative */
	});
}

/* A user event of that name would take the other's place in every definition that uses it. */
static bool is_taken(const char *name)
{
	return preset_index(name) < 0 && evfit_check(name, NULL) != EVFIT_EUNKNOWN;
}

/* The first pass defines all names, since a row may use one that comes later. */
static void define_row(const struct table_row *row, void *argument)
{
	struct loading *loading = argument;
	struct chosen *chosen;

	loading->rows++;
	if (row->name && !is_open_to_definition(loading, row->name)) {
		reject_line(loading, row,
			    "the preset is defined; only PAPI_CSV_EVENT_FILE can replace that");
		return;
	}
	chosen = row->name ? find_chosen(loading, row->name) : NULL;
	if (row->name && !chosen && is_taken(row->name)) {
		reject_line(loading, &(struct table_row){ .line = row->line },
			    "its name is another event's, or is spelled as one");
		return;
	}
	if (row->name && !chosen &&
	    loading->chosen_count < sizeof(loading->chosen) / sizeof(loading->chosen[0]) &&
	    (loading->chosen[loading->chosen_count].name = strdup(row->name)))
		chosen = &loading->chosen[loading->chosen_count++];
	if (row->fault || !chosen)
		reject_line(loading, row,
			    row->fault ? row->fault : "the file defines too many events");
	else if (define(row) != EVFIT_OK)
		reject_line(loading, row, evfit_last_refusal()->cause);
	else
		chosen->line = row->line;
}

static void probe_row(const struct table_row *row, void *argument)
{
	struct loading *loading = argument;
	const struct chosen *chosen = row->name ? find_chosen(loading, row->name) : NULL;
	const struct evfit_options options = default_options();
	int index;
	int status;

	if (!chosen || chosen->line != row->line)
		return;
	index = preset_index(row->name);
	status = evfit_check(row->name, &options);
	if (status == EVFIT_OK)
		status = preset_publish(row);
	if (status != EVFIT_OK && loading->file)
		blame_line(loading, row->line);
	if (index < 0)
		return;
	if (status != EVFIT_OK)
		preset_withhold(index, evfit_last_error());
	loading->standings[index] = status == EVFIT_OK ? SETTLED : FAILED;
}

static void load_table(struct loading *loading, const char *text,
		       bool (*applies)(const char *, const char *, void *))
{
	const int mhz = _papi_hwi_system_info.hw_info.cpu_max_mhz;
	struct table_reader reader = { applies, define_row, loading,
				       mhz > 0 ? (uint64_t)mhz * 1000000 : 0 };

	table_read(text, &reader);
	reader.visit = probe_row;
	table_read(text, &reader);
	while (loading->chosen_count > 0) {
		struct chosen *chosen = &loading->chosen[--loading->chosen_count];
		const int index = preset_index(chosen->name);

		if (index >= 0 && loading->file)
			loading->standings[index] = SETTLED;
		free(chosen->name);
		chosen->line = 0;
	}
}

static int refuse_file(const char *variable, const char *path, const char *fault)
{
	return evfit_refuse(EVFIT_EINVALID, "name a UTF-8 text file, or unset the variable",
			    "%s=%.300s: %s", variable, path, fault);
}

static int load_file(struct loading *loading, const char *variable)
{
	const char *path = getenv(variable);
	char *text = path && *path ? malloc(FILE_SIZE_MAX + 1) : NULL;
	FILE *file = text ? fopen(path, "re") : NULL;
	const size_t length = file ? fread(text, 1, FILE_SIZE_MAX + 1, file) : 0;
	const char *fault = NULL;

	if (!path || !*path)
		return EVFIT_OK;
	if (!file || ferror(file))
		fault = strerror(errno);
	else if (length > FILE_SIZE_MAX)
		fault = "the file is larger than 4 MiB";
	else if (memchr(text, '\0', length))
		fault = "the file is UTF-16, or no text at all";
	if (file)
		fclose(file);
	if (!fault && text) {
		text[length] = '\0';
		loading->file = path;
		loading->rows = 0;
		load_table(loading, text, names_libpfm_table);
		if (loading->rows == 0 && !loading->problem[0])
			snprintf(loading->problem, sizeof(loading->problem),
				 "%.200s: no CPU line with definitions names this machine, as "
				 "CPU,perf would",
				 path);
		loading->file = NULL;
	}
	free(text);
	return fault ? refuse_file(variable, path, fault) : EVFIT_OK;
}

static void load_builtin_tables(struct loading *loading)
{
	if (evfit_cpu()->vendor == EVFIT_VENDOR_S390) {
		load_table(loading, s390_preset_table, names_this_cpu);
		return;
	}
	/* PAPI's table describes one core type; the generic events count on all. */
	if (evfit_core_pmu_count() <= 1)
		load_table(loading, papi_preset_table(), names_libpfm_table);
	load_table(loading, generic_preset_table, names_this_cpu);
}

/* So that asking libevfit for any preset gives the reason, and not "no such event". */
static void define_the_rest(const struct loading *loading, bool has_pmu)
{
	for (int i = 0; i < PAPI_MAX_PRESET_EVENTS && _papi_hwi_presets[i].symbol; i++) {
		const bool is_basic = i == (int)(PAPI_TOT_CYC & PAPI_PRESET_AND_MASK) ||
				      i == (int)(PAPI_TOT_INS & PAPI_PRESET_AND_MASK);

		if (loading->standings[i] != UNDEFINED)
			continue;
		evfit_define(&(struct evfit_definition){ .name = _papi_hwi_presets[i].symbol });
		if (!has_pmu && is_basic && evfit_require_core_pmu() != EVFIT_OK)
			preset_withhold(i, evfit_last_error());
		else if (!has_pmu)
			preset_withhold(i, "no hardware PMU");
	}
}

int presets_load(void)
{
	struct loading loading = { .file = NULL };
	const bool has_pmu = evfit_require_core_pmu() == EVFIT_OK;
	int status;

	presets_clear(false);
	status = load_file(&loading, "PAPI_CSV_EVENT_FILE");
	if (status != EVFIT_OK)
		return status;
	if (has_pmu)
		load_builtin_tables(&loading);
	define_the_rest(&loading, has_pmu);
	/* Last, since user events may build on any preset. */
	status = load_file(&loading, "PAPI_USER_EVENTS_FILE");
	if (status != EVFIT_OK)
		return status;
	evfit_clear_refusal();
	if (loading.problem[0])
		evfit_refuse(EVFIT_EINVALID, "correct that line", "%s", loading.problem);
	return EVFIT_OK;
}
