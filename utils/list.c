/* SPDX-License-Identifier: BSD-3-Clause */
/* evfit list: the events that work here and, on request, why the others do not. */
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "catalog.h"
#include "commands.h"
#include "decision/render.h"
#include "message.h"
#include "refusal.h"
#include "terminal.h"

static const char help[] =
	"Usage: evfit list [--all] [--json] [PATTERN]\n"
	"Lists the events that you can count here. PATTERN, in any letter case, is part of a\n"
	"name or description, or a shell pattern for the name. The whole name of a native event\n"
	"also shows its unit masks and attributes.\n\n"
	"  -a, --all   add the events that do not work, each with the reason, and libpfm4's\n"
	"              second names for the generic events\n"
	"      --json  write JSON\n"
	"  -h, --help  show this help\n\n"
	"Exits with 1 if nothing is listed.\n\n"
	"Example: evfit list --all 'PAPI_L?_DCM'\n";

enum {
	NAME_WIDTH = 34,
	PIPED_WIDTH = 120,
};

static const struct {
	const char *key, *heading;
} kinds[KIND_COUNT] = {
	[KIND_PRESET] = { "preset", "PAPI presets" },
	[KIND_USER] = { "user", "User-defined events" },
	[KIND_GENERIC] = { "generic", "Generic events" },
	[KIND_BUILTIN] = { "builtin", "Events that evfit derives" },
	[KIND_MEMORY] = { "memory", "Memory samples, for PAPI programs" },
	[KIND_SYSFS] = { "sysfs", "Events that the kernel's PMUs name" },
	[KIND_NATIVE] = { "native", "Native events of this CPU" },
	[KIND_ALIAS] = { "alias", "libpfm4's names for the generic events" },
};

struct row {
	char *name;
	char *description;
	enum event_kind kind;
	struct evfit_refusal refusal;
};

struct listing {
	const char *pattern;
	bool all;
	struct row *rows;
	size_t count;
	size_t hidden; /* matches that --all would show */
};

static bool matches(const struct catalog_entry *entry, const char *pattern)
{
	if (strpbrk(pattern, "*?["))
		return fnmatch(pattern, entry->name, FNM_CASEFOLD) == 0 ||
		       fnmatch(pattern, without_table(entry->name), FNM_CASEFOLD) == 0;
	return strcasestr(entry->name, pattern) || strcasestr(entry->description, pattern);
}

static void add_row(const struct catalog_entry *entry, void *argument)
{
	struct listing *listing = argument;
	struct row row = {
		.name = must(strdup(entry->name)),
		.description = must(strdup(entry->description)),
		.kind = entry->kind,
	};

	if (!entry->works)
		row.refusal = keep_refusal(entry->name);
	listing->rows = must(reallocarray(listing->rows, listing->count + 1, sizeof(row)));
	listing->rows[listing->count++] = row;
}

static void select_row(const struct catalog_entry *entry, void *argument)
{
	struct listing *listing = argument;

	if (!matches(entry, listing->pattern))
		return;
	if (listing->all || (entry->works && entry->kind != KIND_ALIAS))
		add_row(entry, listing);
	else
		listing->hidden++;
}

static void add_qualifiers(struct listing *listing)
{
	for (size_t i = 0, events = listing->count; i < events; i++) {
		const char *name = listing->rows[i].name;

		if (listing->rows[i].kind == KIND_NATIVE &&
		    (strcasecmp(name, listing->pattern) == 0 ||
		     strcasecmp(without_table(name), listing->pattern) == 0))
			catalog_each_qualifier(name, add_row, listing);
	}
}

/* One line each: 'evfit explain' and the JSON have the whole description. */
static void print_row(const struct row *row)
{
	int width = terminal_width(stdout) ? terminal_width(stdout) : PIPED_WIDTH;
	int length = (int)strcspn(row->description, "\n");

	if (row->refusal.status != EVFIT_OK) {
		printf("  %s%-*s unavailable: %s%s\n", style_on(stdout, STYLE_FAINT), NAME_WIDTH,
		       row->name, row->refusal.cause, style_off(stdout));
		return;
	}

	int room = width - printf("  %-*s", length ? NAME_WIDTH : 0, row->name) - 1;

	if (length && length <= room)
		printf(" %.*s", length, row->description);
	else if (length && room > 3)
		printf(" %.*s...", room - 3, row->description);
	putchar('\n');
}

static void print_text(const struct listing *listing)
{
	const char *gap = "";

	for (enum event_kind kind = 0; kind < KIND_COUNT; kind++) {
		bool headed = false;

		for (size_t i = 0; i < listing->count; i++) {
			if (listing->rows[i].kind != kind)
				continue;
			if (!headed)
				printf("%s%s%s%s\n", gap, style_on(stdout, STYLE_HEADING),
				       kinds[kind].heading, style_off(stdout));
			headed = true;
			gap = "\n";
			print_row(&listing->rows[i]);
		}
	}
}

static void print_json(const struct listing *listing)
{
	struct json json = json_begin(stdout, "evfit-list", 1);

	json_open(&json, "events", '[');
	for (size_t i = 0; i < listing->count; i++) {
		const struct row *row = &listing->rows[i];

		json_open(&json, NULL, '{');
		json_string(&json, "name", row->name);
		json_string(&json, "kind", kinds[row->kind].key);
		json_string(&json, "description", row->description);
		json_refusal(&json, "refusal", &row->refusal);
		json_close(&json, '}');
	}
	json_close(&json, ']');
	json_end(&json);
}

static int explain_emptiness(const struct listing *listing)
{
	if (!*listing->pattern)
		return failure("no event works here; 'evfit doctor' says why");
	if (listing->hidden)
		return failure("'%s' matches only events that --all shows", listing->pattern);
	return failure("no event matches '%s'", listing->pattern);
}

static int list(struct listing *listing, bool as_json)
{
	int status = catalog_each(select_row, listing);

	if (status == STATUS_OK) {
		add_qualifiers(listing);
		(as_json ? print_json : print_text)(listing);
		if (!listing->count)
			status = explain_emptiness(listing);
	}
	for (size_t i = 0; i < listing->count; i++) {
		free(listing->rows[i].name);
		free(listing->rows[i].description);
		free_refusal(&listing->rows[i].refusal);
	}
	free(listing->rows);
	return status;
}

int command_list(int argc, char **argv)
{
	static const struct option options[] = {
		{ "all", no_argument, NULL, 'a' },
		{ "json", no_argument, NULL, OPTION_JSON },
		{ "help", no_argument, NULL, 'h' },
		{ 0 },
	};
	struct listing listing = { .pattern = "" };
	bool as_json = false;

	for (int option; (option = next_option(argc, argv, ":ah", options)) != -1;) {
		if (option == 'a')
			listing.all = true;
		else if (option == OPTION_JSON)
			as_json = true;
		else
			return help_or_usage(option, help);
	}
	if (argc - optind > 1)
		return usage_error("give one pattern at most, in quotes if it has wildcards");
	if (optind < argc)
		listing.pattern = argv[optind];
	return catalog_open() == STATUS_OK ? list(&listing, as_json) : STATUS_FAILED;
}
