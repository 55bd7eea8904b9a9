/* SPDX-License-Identifier: BSD-3-Clause */
/* evfit list: the events and metrics that work here and, on request, why the others do not. */
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "catalog.h"
#include "commands.h"
#include "decision/render.h"
#include "message.h"
#include "metric_view.h"
#include "refusal.h"
#include "terminal.h"

static const char help[] =
	"Usage: evfit list [--all] [--metrics] [--json] [PATTERN]\n"
	"Lists the events and metrics that you can count here. PATTERN, in any letter case, is\n"
	"part of a name or description, a shell pattern for the name, or a group of metrics. The\n"
	"whole name of a native event also shows its unit masks and attributes.\n\n"
	"  -a, --all      add what does not work, each with the reason, and libpfm4's second\n"
	"                 names for the generic events\n"
	"  -M, --metrics  list only the metrics, with their formulas\n"
	"      --json     write JSON\n"
	"  -h, --help     show this help\n\n"
	"Exits with 1 if nothing is listed.\n\n"
	"Example: evfit list --all 'PAPI_L?_DCM'\n";

enum {
	NAME_WIDTH = 34,
	PIPED_WIDTH = 120,
};

/* In the order of the sections. */
static const struct kind {
	enum evfit_origin origin;
	const char *key, *heading;
} kinds[] = {
	{ EVFIT_ORIGIN_PRESET, "preset", "PAPI presets" },
	{ EVFIT_ORIGIN_USER, "user", "User-defined events" },
	{ EVFIT_ORIGIN_GENERIC, "generic", "Generic events" },
	{ EVFIT_ORIGIN_BUILTIN, "builtin", "Events that evfit derives" },
	{ EVFIT_ORIGIN_MEMORY, "memory", "Memory samples, for evfit mem and PAPI programs" },
	{ EVFIT_ORIGIN_SYSFS, "sysfs", "Events that the kernel's PMUs name" },
	{ EVFIT_ORIGIN_LIBPFM, "native", "Native events of this CPU" },
	{ EVFIT_ORIGIN_LIBPFM_ALIAS, "alias", "libpfm4's names for the generic events" },
};

struct row {
	char *name;
	char *description;
	enum evfit_origin origin;
	struct evfit_refusal refusal;
};

/* Each metric is expanded alone, so that its formula shows no other metric's groups. */
struct metric_row {
	struct evfit_metrics *alone;
	const struct evfit_metric *metric;
};

struct listing {
	const char *pattern;
	bool all;
	bool only_metrics;
	struct row *rows;
	size_t count;
	struct metric_row *metrics;
	size_t metric_count;
	size_t hidden; /* matches that --all would show */
};

static bool matches(const char *name, const char *description, const char *pattern)
{
	if (strpbrk(pattern, "*?["))
		return fnmatch(pattern, name, FNM_CASEFOLD) == 0 ||
		       fnmatch(pattern, without_table(name), FNM_CASEFOLD) == 0;
	return strcasestr(name, pattern) || strcasestr(description, pattern);
}

static int add_row(const struct evfit_listed *event, void *argument)
{
	struct listing *listing = argument;
	struct row row = {
		.name = must(strdup(event->name)),
		.description = must(strdup(event->description)),
		.origin = event->origin,
	};

	if (event->status != EVFIT_OK)
		row.refusal = keep_refusal(event->name);
	listing->rows = must(reallocarray(listing->rows, listing->count + 1, sizeof(row)));
	listing->rows[listing->count++] = row;
	return 0;
}

static int select_row(const struct evfit_listed *event, void *argument)
{
	struct listing *listing = argument;

	if (!matches(event->name, event->description, listing->pattern))
		return 0;
	if (listing->all ||
	    (event->status == EVFIT_OK && event->origin != EVFIT_ORIGIN_LIBPFM_ALIAS))
		return add_row(event, listing);
	listing->hidden++;
	return 0;
}

static int add_metric(struct listing *listing, const struct evfit_metric *wanted)
{
	struct metric_row row;
	size_t index = 0;

	if (evfit_metrics_new(wanted->name, NULL, &row.alone) != EVFIT_OK)
		return refused("cannot list the metrics");
	do
		row.metric = evfit_metrics_get(row.alone, index++);
	while (evfit_metrics_get(row.alone, index) &&
	       (row.metric->core_type != wanted->core_type ||
		row.metric->refusal.status != wanted->refusal.status));
	listing->metrics =
		must(reallocarray(listing->metrics, listing->metric_count + 1, sizeof(row)));
	listing->metrics[listing->metric_count++] = row;
	return STATUS_OK;
}

static int select_metrics(struct listing *listing)
{
	const struct evfit_metric *metric;
	struct evfit_metrics *every;
	int status = STATUS_OK;

	if (evfit_metrics_new(NULL, NULL, &every) != EVFIT_OK)
		return refused("cannot list the metrics");
	for (size_t i = 0; status == STATUS_OK && (metric = evfit_metrics_get(every, i)); i++) {
		if (!matches(metric->name, metric->description, listing->pattern) &&
		    !(metric->group && strcasecmp(metric->group, listing->pattern) == 0))
			continue;
		if (listing->all || metric->formula)
			status = add_metric(listing, metric);
		else
			listing->hidden++;
	}
	evfit_metrics_free(every);
	return status;
}

static void add_qualifiers(struct listing *listing)
{
	for (size_t i = 0, events = listing->count; i < events; i++) {
		const char *name = listing->rows[i].name;

		if (listing->rows[i].origin == EVFIT_ORIGIN_LIBPFM &&
		    (strcasecmp(name, listing->pattern) == 0 ||
		     strcasecmp(without_table(name), listing->pattern) == 0))
			evfit_list_qualifiers(name, NULL, add_row, listing);
	}
}

/* One line each: 'evfit explain' and the JSON have the whole description. */
static void print_line(const char *name, const char *description,
		       const struct evfit_refusal *refusal)
{
	int width = terminal_width(stdout) ? terminal_width(stdout) : PIPED_WIDTH;
	int length = (int)strcspn(description, "\n");

	if (refusal->status != EVFIT_OK) {
		printf("  %s%-*s unavailable: %s%s\n", style_on(stdout, STYLE_FAINT), NAME_WIDTH,
		       name, refusal->cause, style_off(stdout));
		return;
	}

	int room = width - printf("  %-*s", length ? NAME_WIDTH : 0, name) - 1;

	if (length && length <= room)
		printf(" %.*s", length, description);
	else if (length && room > 3)
		printf(" %.*s...", room - 3, description);
	putchar('\n');
}

static void print_heading(const char *heading, bool is_first)
{
	printf("%s%s%s%s\n", is_first ? "" : "\n", style_on(stdout, STYLE_HEADING), heading,
	       style_off(stdout));
}

static void print_metrics(const struct listing *listing)
{
	if (listing->metric_count > 0)
		print_heading("Metrics, for -M", listing->count == 0);
	for (size_t i = 0; i < listing->metric_count; i++) {
		const struct evfit_metric *metric = listing->metrics[i].metric;
		char *title = metric_title(metric);
		char *summary = metric_summary(metric);

		print_line(title, summary, &metric->refusal);
		if (metric->formula && (listing->only_metrics || *listing->pattern))
			print_folded(stdout, printf("    = "), metric->formula);
		free(title);
		free(summary);
	}
}

static void print_text(const struct listing *listing)
{
	size_t printed = 0;

	for (const struct kind *kind = kinds; kind < kinds + ARRAY_SIZE(kinds); kind++) {
		const size_t before = printed;

		for (size_t i = 0; i < listing->count; i++) {
			const struct row *row = &listing->rows[i];

			if (row->origin != kind->origin)
				continue;
			if (printed++ == before)
				print_heading(kind->heading, before == 0);
			print_line(row->name, row->description, &row->refusal);
		}
	}
	print_metrics(listing);
}

static const char *key_of(enum evfit_origin origin)
{
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		if (kinds[i].origin == origin)
			return kinds[i].key;
	return NULL;
}

static void print_json(const struct listing *listing)
{
	struct json json = json_begin(stdout, "evfit-list", 1);

	json_open(&json, "events", '[');
	for (size_t i = 0; i < listing->count; i++) {
		const struct row *row = &listing->rows[i];

		json_open(&json, NULL, '{');
		json_string(&json, "name", row->name);
		json_string(&json, "kind", key_of(row->origin));
		json_string(&json, "description", row->description);
		json_refusal(&json, "refusal", &row->refusal);
		json_close(&json, '}');
	}
	json_close(&json, ']');
	json_open(&json, "metrics", '[');
	for (size_t i = 0; i < listing->metric_count; i++) {
		json_open(&json, NULL, '{');
		json_metric_definition(&json, listing->metrics[i].metric);
		json_metric_events(&json, "events", listing->metrics[i].alone);
		json_close(&json, '}');
	}
	json_close(&json, ']');
	json_end(&json);
}

static int explain_emptiness(const struct listing *listing)
{
	if (!*listing->pattern && listing->only_metrics)
		return failure("no metric works here; --all says why");
	if (!*listing->pattern)
		return failure("no event works here; 'evfit doctor' says why");
	if (listing->hidden)
		return failure("'%s' matches only what --all shows", listing->pattern);
	return failure("no %s matches '%s'", listing->only_metrics ? "metric" : "event",
		       listing->pattern);
}

static int list(struct listing *listing, bool as_json)
{
	const uint32_t flags = EVFIT_LIST_REFUSED | EVFIT_LIST_DEFINED | EVFIT_LIST_SAMPLED;
	int status = STATUS_OK;

	if (!listing->only_metrics && evfit_list(NULL, flags, select_row, listing) != EVFIT_OK)
		status = refused("cannot list the events");
	/* A metric of times alone must not hide that nothing can be counted. */
	if (status == STATUS_OK &&
	    (listing->count > 0 || listing->only_metrics || *listing->pattern))
		status = select_metrics(listing);
	if (status == STATUS_OK) {
		add_qualifiers(listing);
		(as_json ? print_json : print_text)(listing);
		if (!listing->count && !listing->metric_count)
			status = explain_emptiness(listing);
	}
	for (size_t i = 0; i < listing->count; i++) {
		free(listing->rows[i].name);
		free(listing->rows[i].description);
		free_refusal(&listing->rows[i].refusal);
	}
	for (size_t i = 0; i < listing->metric_count; i++)
		evfit_metrics_free(listing->metrics[i].alone);
	free(listing->rows);
	free(listing->metrics);
	return status;
}

int command_list(int argc, char **argv)
{
	static const struct option options[] = {
		{ "all", no_argument, NULL, 'a' },
		{ "metrics", no_argument, NULL, 'M' },
		{ "json", no_argument, NULL, OPTION_JSON },
		{ "help", no_argument, NULL, 'h' },
		{ 0 },
	};
	struct listing listing = { .pattern = "" };
	bool as_json = false;

	for (int option; (option = next_option(argc, argv, ":aMh", options)) != -1;) {
		if (option == 'a')
			listing.all = true;
		else if (option == 'M')
			listing.only_metrics = true;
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
