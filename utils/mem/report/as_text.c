/* SPDX-License-Identifier: BSD-3-Clause */
/* A report as text. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "mem/labels.h"
#include "message.h"
#include "ranking.h"
#include "render.h"
#include "terminal.h"
#include "text.h"

enum {
	OBJECTS_IN_DETAIL = 5,
	USES_SHOWN = 4,
	DETAIL_INDENT = 16,
};

static void print_row(FILE *out, const struct profile *profile, const struct object *object)
{
	int column =
		fprintf(out, "%6.1f%% %11s", percent(object->tally.weight, profile->tally.weight),
			count_label(object->tally.samples).text);

	if (profile->mixes_periods)
		column += fprintf(out, " %17s", weight_label(profile, object->tally.weight).text);
	if (shows_first_touches(profile))
		column += fprintf(out, " %12s", count_label(object->tally.first_touches).text);
	if (profile->has_latency)
		column += object->weighed.timed > 0 ? fprintf(out, " %8.0f", mean_latency(object))
						    : fprintf(out, " %8s", "-");
	column += fprintf(out, " %9s  %-9s  ", object->size ? size_label(object->size).text : "-",
			  kind_label(object->kind));
	finish_line(out, column, object->name);
}

void print_overview(FILE *out, const struct profile *profile, size_t top)
{
	const size_t shown = at_most(top, profile->objects.count);

	print_heading(out, profile->inputs.items[0].run.command);
	fprintf(out, "%s samples", count_label(profile->tally.samples).text);
	if (shows_first_touches(profile))
		fprintf(out, " and %s first touches",
			count_label(profile->tally.first_touches).text);
	fprintf(out, " in %s", duration_label(profile->duration).text);
	if (profile->inputs.count > 1)
		fprintf(out, ", from %zu files", profile->inputs.count);
	else if (profile->inputs.items[0].run.rank != MISSING)
		fprintf(out, ", from %s", rank_label(&profile->inputs.items[0].run).text);
	fputs("\n", out);
	if (!shown)
		return;

	fprintf(out, "\n%s  share     samples%s%s%s      size  kind       object%s\n",
		style_on(out, STYLE_FAINT), profile->mixes_periods ? "            events" : "",
		shows_first_touches(profile) ? "  first touch" : "",
		profile->has_latency ? "  latency" : "", style_off(out));
	for (size_t i = 0; i < shown; i++)
		print_row(out, profile, profile->objects.items[i]);
	if (shown < profile->objects.count)
		fprintf(out, "  and %s more\n", count_label(profile->objects.count - shown).text);
}

static void print_topic(FILE *out, const char *topic)
{
	fprintf(out, "  %s%-*s%s", style_on(out, STYLE_FAINT), DETAIL_INDENT - 2, topic,
		style_off(out));
}

static void print_callers(FILE *out, const struct object *object)
{
	char *callers = format_text("%s", object->callers), *rest = callers;
	const char *topic = "called from";

	for (const char *line; (line = strsep(&rest, "\n")) && *line; topic = "") {
		print_topic(out, topic);
		finish_line(out, DETAIL_INDENT, line);
	}
	free(callers);
}

static void print_uses(FILE *out, const struct object *object)
{
	for (size_t i = 0; i < at_most(USES_SHOWN, object->uses.count); i++) {
		const struct use *use = &object->uses.items[i];
		int column = DETAIL_INDENT;

		print_topic(out, i ? "" : "touched by");
		if (use->tally.samples)
			column += fprintf(out, "%5.1f%%  ",
					  percent(use->tally.weight, object->tally.weight));
		else
			column += fprintf(out, " first  ");
		finish_line(out, column, use->place->name);
	}
}

static void print_hardware(FILE *out, const struct profile *profile, const struct object *object)
{
	const double whole = object->tally.weight;
	bool has_level = false;

	for (unsigned int level = 0; level < LEVELS; level++) {
		if (object->weighed.levels[level] == 0)
			continue;
		if (!has_level)
			print_topic(out, "served by");
		fprintf(out, "%s%s %.1f%%", has_level ? ", " : "", evfit_level_name(level),
			percent(object->weighed.levels[level], whole));
		has_level = true;
	}
	if (has_level)
		fputs("\n", out);
	if (profile->has_levels && (object->weighed.loads + object->weighed.stores > 0)) {
		print_topic(out, "accesses");
		fprintf(out, "loads %.1f%%, stores %.1f%%\n", percent(object->weighed.loads, whole),
			percent(object->weighed.stores, whole));
	}
	if (has_tlb_results(object)) {
		print_topic(out, "TLB misses");
		fprintf(out, "%.1f%%\n", tlb_miss_percent(object));
	}
}

static void print_details(FILE *out, const struct profile *profile, const struct object *object)
{
	fputs("\n", out);
	print_heading(out, object->name);
	print_callers(out, object);
	print_uses(out, object);
	print_hardware(out, profile, object);
	if (profile->inputs.count > 1) {
		const struct spread spread = spread_of(profile, object);

		print_topic(out, "ranks");
		fprintf(out, "%zu of %zu, with %s to %s %ss; most in %s\n", object->shares.count,
			profile->inputs.count, weight_label(profile, spread.lowest).text,
			weight_label(profile, spread.highest).text, weight_unit(profile),
			rank_label(&spread.busiest->run).text);
	}
}

void print_caveats(FILE *out, const struct profile *profile)
{
	fputs("\n", out);
	for (size_t i = 0; i < profile->sources.count; i++) {
		finish_line(out, fprintf(out, "Source: "), profile->sources.items[i].description);
		finish_line(out, fprintf(out, "        "), profile->sources.items[i].sight);
	}
	for (size_t i = 0; i < profile->notes.count; i++)
		finish_line(out, fprintf(out, "Note:   "), profile->notes.items[i]);
}

void print_problems(const struct profile *profile)
{
	for (size_t i = 0; i < profile->problems.count; i++) {
		char *path = harmless(profile->problems.items[i].path);
		char *text = harmless(profile->problems.items[i].text);

		warning("%s: %s", path, text);
		free(path);
		free(text);
	}
}

void print_text(FILE *out, const struct profile *profile, const struct counts *counts, size_t top)
{
	if (profile->inputs.count) {
		print_overview(out, profile, top);
		for (size_t i = 0;
		     i < at_most(at_most(OBJECTS_IN_DETAIL, top), profile->objects.count); i++)
			print_details(out, profile, profile->objects.items[i]);
		print_caveats(out, profile);
	}
	if (profile->inputs.count && counts->documents.count)
		fputs("\n", out);
	if (counts->documents.count)
		print_counts_text(out, counts);
}
