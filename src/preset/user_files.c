/* SPDX-License-Identifier: BSD-3-Clause */
/* The user's presets, events and metrics, from the files that the environment names. */
#include "preset/user_files.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "event/event.h"
#include "event/memory_names.h"
#include "preset/csv.h"
#include "preset/presets.h"

#define FILE_SIZE_MAX (4U << 20)
#define DEFINITIONS_MAX 1000
#define FILE_COUNT 3

/* Only the first may replace a preset that the built-in tables define. */
static const char *const variables[FILE_COUNT] = { "PAPI_CSV_EVENT_FILE", "PAPI_USER_EVENTS_FILE",
						   "EVFIT_METRICS_FILE" };

struct reading {
	struct user_files files;
	char *paths[FILE_COUNT];
	char *texts[FILE_COUNT];
	struct reading *earlier;

	size_t file; /* that is being read */
	struct definition **start_of_file;
	size_t rows_in_file;
	size_t definition_count;
	bool out_of_memory;
};

static _Atomic(struct reading *) current;

static void free_reading(struct reading *reading)
{
	while (reading->files.definitions) {
		struct definition *definition = reading->files.definitions;

		reading->files.definitions = definition->next;
		free(definition);
	}
	for (size_t i = 0; i < FILE_COUNT; i++) {
		free(reading->paths[i]);
		free(reading->texts[i]);
	}
	free(reading);
}

/* Returns the fault, or NULL. */
static const char *read_text(const char *path, char **text)
{
	FILE *file = fopen(path, "re");
	char *buffer = file ? malloc(FILE_SIZE_MAX + 1) : NULL;
	const size_t length = buffer ? fread(buffer, 1, FILE_SIZE_MAX + 1, file) : 0;
	const char *fault = NULL;

	if (!buffer || ferror(file))
		fault = strerror(errno);
	else if (length > FILE_SIZE_MAX)
		fault = "the file is larger than 4 MiB";
	else if (memchr(buffer, '\0', length))
		fault = "the file is UTF-16, or no text at all";
	else if (!(*text = strndup(buffer, length)))
		fault = strerror(ENOMEM);
	if (file)
		fclose(file);
	free(buffer);
	return fault;
}

static void read_texts(struct reading *reading)
{
	for (size_t i = 0; i < FILE_COUNT; i++) {
		const char *path = getenv(variables[i]);
		const char *fault;

		if (!path || !*path)
			continue;
		reading->paths[i] = strdup(path);
		reading->out_of_memory |= !reading->paths[i];
		fault = read_text(path, &reading->texts[i]);
		if (fault && !reading->files.unreadable[0])
			snprintf(reading->files.unreadable, sizeof(reading->files.unreadable),
				 "%s=%.300s: %s", variables[i], path, fault);
	}
}

static void note_fault(struct reading *reading, const char *fault)
{
	evfit_refuse(EVFIT_EINVALID, "correct that line", "%s", fault);
	evfit_log_refusal();
	if (reading->files.faults++ == 0)
		snprintf(reading->files.first_fault, sizeof(reading->files.first_fault), "%s",
			 evfit_last_refusal()->cause);
}

static bool is_same_name(const struct definition *one, const struct definition *other)
{
	return !one->metric_formula == !other->metric_formula &&
	       text_equal(one->shown.name, other->shown.name);
}

static bool is_in_earlier_file(const struct reading *reading, const struct definition *definition)
{
	for (const struct definition *other = reading->files.definitions;
	     other != *reading->start_of_file; other = other->next)
		if (is_same_name(other, definition))
			return true;
	return false;
}

/* A user event of that name would take the other's place in every definition that uses it. */
static bool is_another_events_name(const char *name)
{
	const struct definition *builtin;
	const struct event *event;

	for (size_t i = 0; (builtin = definition_builtin(i)); i++)
		if (text_equal(name, builtin->shown.name))
			return true;
	return is_memory_event(name) || event_resolve(name, &event) != EVFIT_EUNKNOWN;
}

/* Why the row must leave its name as it is, or NULL. */
static const char *name_fault(const struct reading *reading, const struct definition *definition)
{
	const struct preset *preset = preset_named(definition->shown.name);
	const struct definition *builtin;

	if (reading->definition_count == DEFINITIONS_MAX)
		return "the files have more than 1000 definitions";
	if (definition->metric_formula || !preset) {
		if (is_in_earlier_file(reading, definition) ||
		    (!definition->metric_formula && is_another_events_name(definition->shown.name)))
			return "its name is another event's, or is spelled as one";
		return NULL;
	}
	builtin = reading->file > 0 ? preset_definition(preset) : NULL;
	if (is_in_earlier_file(reading, definition) || (builtin && builtin->shown.term_count > 0))
		return "the preset is defined; only PAPI_CSV_EVENT_FILE can replace that";
	return NULL;
}

/* The last row of a name in a file holds. */
static void keep(struct reading *reading, const struct definition *definition)
{
	struct definition *copy = definition_copy(definition);
	struct definition **link = reading->start_of_file;

	if (!copy) {
		reading->out_of_memory = true;
		return;
	}
	while (*link && !is_same_name(*link, copy))
		link = &(*link)->next;
	reading->definition_count++;
	copy->next = *link ? (*link)->next : NULL;
	free(*link);
	*link = copy;
}

static void describe(struct definition *definition)
{
	struct evfit_definition *shown = &definition->shown;
	const struct preset *preset = definition->metric_formula ? NULL : preset_named(shown->name);

	shown->is_preset = preset != NULL;
	shown->is_signed = !preset; /* a preset counts something; a user's difference may not */
	if (preset)
		shown->name = preset->name;
	if (!shown->description)
		shown->description = preset ? preset->description : shown->name;
}

/* What the user wrote is not replaced by another table's idea: the name then says what is wrong. */
static void add_row(const struct csv_row *row, void *argument)
{
	struct reading *reading = argument;
	struct definition definition = row->definition;
	char origin[256];
	char fault[sizeof(reading->files.first_fault)] = "";
	const char *taken;

	snprintf(origin, sizeof(origin), "%.200s, line %u", reading->paths[reading->file],
		 row->line);
	if (row->fault)
		snprintf(fault, sizeof(fault), "%s: %.360s", origin, row->fault);
	taken = definition.shown.name ? name_fault(reading, &definition) : NULL;
	if (taken)
		snprintf(fault, sizeof(fault), "%s: %s", origin, taken);
	if (fault[0])
		note_fault(reading, fault);
	reading->rows_in_file++;
	if (taken || !definition.shown.name)
		return;
	definition.origin = origin;
	if (fault[0]) {
		definition.shown =
			(struct evfit_definition){ .name = definition.shown.name, .note = fault };
		definition.fix = "correct that line";
		if (definition.metric_formula)
			definition.metric_formula = "";
	}
	describe(&definition);
	keep(reading, &definition);
}

static bool is_for_this_machine(const char *name, const char *qualifier, void *unused)
{
	(void)unused;
	return text_equal(name, "perf") || names_libpfm_table(name, qualifier, false);
}

static void parse_file(struct reading *reading, size_t file)
{
	char fault[sizeof(reading->files.first_fault)];

	reading->file = file;
	reading->rows_in_file = 0;
	while (*reading->start_of_file)
		reading->start_of_file = &(*reading->start_of_file)->next;
	csv_read(reading->texts[file],
		 &(struct csv_reader){ is_for_this_machine, add_row, reading, cpu_hertz });
	if (reading->rows_in_file > 0)
		return;
	snprintf(fault, sizeof(fault),
		 "%.200s: no CPU line with definitions names this machine, as CPU,perf would",
		 reading->paths[file]);
	note_fault(reading, fault);
}

static bool is_same_text(const char *one, const char *other)
{
	return one && other ? strcmp(one, other) == 0 : one == other;
}

static bool has_same_files(const struct reading *one, const struct reading *other)
{
	for (size_t i = 0; i < FILE_COUNT; i++)
		if (!is_same_text(one->paths[i], other->paths[i]) ||
		    !is_same_text(one->texts[i], other->texts[i]))
			return false;
	return true;
}

/* Threads that meet here each read the files, since a lock would have to be held across opens. */
const struct user_files *user_files_refresh(void)
{
	struct reading *reading = calloc(1, sizeof(*reading));
	struct reading *earlier = current;

	if (!reading)
		return NULL;
	read_texts(reading);
	if (earlier && has_same_files(earlier, reading)) {
		free_reading(reading);
		return &earlier->files;
	}
	reading->start_of_file = &reading->files.definitions;
	for (size_t i = 0; i < FILE_COUNT && !reading->out_of_memory; i++)
		if (reading->texts[i])
			parse_file(reading, i);
	if (reading->out_of_memory) {
		free_reading(reading);
		return NULL;
	}
	evfit_clear_refusal();
	reading->earlier = atomic_exchange(&current, reading);
	return &reading->files;
}

const struct user_files *user_files(void)
{
	const struct reading *reading = current;

	return reading ? &reading->files : user_files_refresh();
}

int user_files_check(const struct user_files *files)
{
	if (!files)
		return refuse_memory();
	if (!files->unreadable[0])
		return EVFIT_OK;
	return evfit_refuse(EVFIT_EINVALID, "name a UTF-8 text file, or unset the variable", "%s",
			    files->unreadable);
}
