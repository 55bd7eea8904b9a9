// SPDX-License-Identifier: BSD-3-Clause
// Reads machine descriptions and writes them out as a tree of files.
#include "description.h"

#include <ctype.h>
#include <err.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "../tree.h"

enum {
	MAX_ENTRIES = 1024,
	MAX_LINE = 512
};

/* A key is a setting (no slash), a PMU's file (cpu/type) or a file of /proc (/proc/cpuinfo). */
static struct entry {
	char *key;
	char *value;
} entries[MAX_ENTRIES];
static size_t entry_count;

static char *joined(const char *first, const char *between, const char *second)
{
	char *text;

	if (asprintf(&text, "%s%s%s", first, between, second) < 0)
		err(SIM_FAILED, "asprintf");
	return text;
}

static struct entry *find(const char *key, size_t length)
{
	for (size_t i = 0; i < entry_count; i++)
		if (strlen(entries[i].key) == length && !strncmp(entries[i].key, key, length))
			return &entries[i];
	return NULL;
}

static void assign(const char *key, const char *value, bool append)
{
	struct entry *entry = find(key, strlen(key));
	char *old;

	if (!entry) {
		if (entry_count == MAX_ENTRIES)
			errx(SIM_FAILED, "a machine has at most %d entries", MAX_ENTRIES);
		entry = &entries[entry_count++];
		entry->key = joined(key, "", "");
	}
	old = entry->value;
	entry->value = append && old ? joined(old, "\n", value) : joined(value, "", "");
	free(old);
}

void description_define(const char *key, const char *value)
{
	assign(key, value, false);
}

static char *trimmed(char *text)
{
	char *end = text + strlen(text);

	while (end > text && isspace((unsigned char)end[-1]))
		*--end = '\0';
	return text + strspn(text, " \t");
}

static void parse_assignment(char *line, char *equals, const char *pmu)
{
	const bool append = equals > line && equals[-1] == '+';
	char *key;

	equals[append ? -1 : 0] = '\0';
	key = joined(pmu, *pmu ? "/" : "", trimmed(line));
	assign(key, trimmed(equals + 1), append);
	free(key);
}

/* An included file starts in its includer's section, so one part can describe several PMUs. */
static void load(const char *name, const char *outer_pmu) // NOLINT(misc-no-recursion)
{
	char *path = joined(SIM_MACHINES, "/", name);
	FILE *file = fopen(path, "re");
	char buffer[MAX_LINE], pmu[MAX_LINE];

	if (!file)
		err(SIM_FAILED, "%s", path);
	snprintf(pmu, sizeof(pmu), "%s", outer_pmu);
	while (fgets(buffer, sizeof(buffer), file)) {
		char *line = trimmed(buffer);
		char *equals = strchr(line, '=');

		if (!*line || *line == '#')
			continue;
		if (*line == '[')
			snprintf(pmu, sizeof(pmu), "%.*s", (int)strcspn(line + 1, "]"), line + 1);
		else if (equals)
			parse_assignment(line, equals, pmu);
		else if (!strncmp(line, "include ", strlen("include ")))
			load(strchr(line, ' ') + 1, pmu);
		else
			errx(SIM_FAILED, "%s: cannot read \"%s\"", path, line);
	}
	fclose(file);
	free(path);
}

void description_load(const char *machine)
{
	load("parts/linux", "");
	load(machine, "");
}

void description_override(const char *assignment)
{
	const size_t length = strcspn(assignment, "=");
	char key[MAX_LINE];

	snprintf(key, sizeof(key), "%.*s", (int)length, assignment);
	if (!assignment[length] || (!strchr(key, '/') && !find(assignment, length)))
		errx(SIM_FAILED, "\"%s\" sets nothing that this machine has", assignment);
	assign(key, assignment + length + 1, false);
}

static void write_expanded(FILE *file, const char *text)
{
	for (const char *mark; (mark = strstr(text, "${"));) {
		const size_t length = strcspn(mark + 2, "}");
		const struct entry *setting = find(mark + 2, length);

		if (!setting || !mark[2 + length])
			errx(SIM_FAILED, "no such setting in \"%s\"", mark);
		fprintf(file, "%.*s%s", (int)(mark - text), text, setting->value);
		text = mark + length + 3;
	}
	fprintf(file, "%s\n", text);
}

static const char *directory_of(const char *key)
{
	if (*key == '/')
		return SIM_ROOT;
	return strchr(key, '/') ? SIM_DEVICES "/" : SIM_SETTINGS "/";
}

static void write_entry(const struct entry *entry)
{
	char *path = joined(directory_of(entry->key), "", entry->key);
	FILE *file;

	for (char *slash = path + strlen(SIM_ROOT); (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		mkdir(path, 0755);
		*slash = '/';
	}
	file = fopen(path, "we");
	if (!file)
		err(SIM_FAILED, "%s", path);
	write_expanded(file, entry->value);
	if (fclose(file))
		err(SIM_FAILED, "%s", path);
	free(path);
}

/* The kernel gives every PMU this file, and libpfm4 knows a PMU's directory by it. */
static void define_mux_interval(const char *key)
{
	const char *slash = strchr(key, '/');
	char path[MAX_LINE];

	if (!slash || strcmp(slash, "/type") != 0)
		return;
	snprintf(path, sizeof(path), "%.*s/perf_event_mux_interval_ms", (int)(slash - key), key);
	assign(path, "4", false);
}

void description_write_tree(void)
{
	for (size_t i = 0; i < entry_count; i++) {
		/* An empty value takes away a file that an included description gave. */
		if (!*entries[i].value)
			continue;
		write_entry(&entries[i]);
		define_mux_interval(entries[i].key);
	}
}
