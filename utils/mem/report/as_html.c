/* SPDX-License-Identifier: BSD-3-Clause */
/* A report as one HTML page, which has no script and loads nothing. */
#include <inttypes.h>

#include "html.h"
#include "html_parts.h"
#include "mem/labels.h"
#include "ranking.h"
#include "render.h"
#include "terminal.h"

enum {
	USES_SHOWN = 6
};

static void print_title(FILE *out, const struct profile *profile)
{
	const struct run_record *run = &profile->inputs.items[0].run;

	html_put(out, "<header><p class=\"faint\">evfit memory report</p><h1>", run->command,
		 "</h1>\n");
	fprintf(out, "<p class=\"faint\">%s samples in %s",
		count_label(profile->tally.samples).text, duration_label(profile->duration).text);
	if (profile->inputs.count > 1)
		fprintf(out, " &middot; %zu %s", profile->inputs.count,
			run->rank == MISSING ? "files" : "ranks");
	html_put(out, " &middot; ", run->host, " &middot; ");
	fprintf(out, "%s</p></header>\n", date_label(run->started).text);
}

static void print_table(FILE *out, const struct profile *profile, size_t shown)
{
	fprintf(out,
		"<section><table><thead><tr><th class=\"n\">Share</th><th "
		"class=\"wide\">Object</th>"
		"<th>Kind</th><th class=\"n\">Size</th><th "
		"class=\"n\">Samples</th>%s%s%s</tr></thead><tbody>\n",
		profile->mixes_periods ? "<th class=\"n\">Events</th>" : "",
		shows_first_touches(profile) ? "<th class=\"n\">First touches</th>" : "",
		profile->has_latency ? "<th class=\"n\">Mean latency</th>" : "");
	for (size_t i = 0; i < shown; i++) {
		const struct object *object = profile->objects.items[i];

		fputs("<tr>", out);
		html_percent_cell(out, percent(object->tally.weight, profile->tally.weight));
		fprintf(out, "<td><a href=\"#object%zu\">", i + 1);
		html_put(out, "", object->name, "</a></td>");
		html_put(out, "<td>", kind_label(object->kind), "</td>");
		html_number_cell(out, object->size ? size_label(object->size).text : "");
		html_number_cell(out, count_label(object->tally.samples).text);
		if (profile->mixes_periods)
			html_number_cell(out, weight_label(profile, object->tally.weight).text);
		if (shows_first_touches(profile))
			html_number_cell(out, count_label(object->tally.first_touches).text);
		if (object->weighed.timed > 0)
			fprintf(out, "<td class=\"n\">%.0f cycles</td>", mean_latency(object));
		else if (profile->has_latency)
			html_number_cell(out, "");
		fputs("</tr>\n", out);
	}
	fputs("</tbody></table>", out);
	if (shown < profile->objects.count)
		fprintf(out, "<p class=\"faint\">and %s more</p>",
			count_label(profile->objects.count - shown).text);
	fputs("</section>\n", out);
}

static void print_uses(FILE *out, const struct object *object)
{
	fputs("<h3>Touched by</h3><table>\n", out);
	for (size_t i = 0; i < at_most(USES_SHOWN, object->uses.count); i++) {
		const struct use *use = &object->uses.items[i];

		fputs("<tr>", out);
		if (use->tally.samples)
			html_percent_cell(out, percent(use->tally.weight, object->tally.weight));
		else
			fputs("<td class=\"n faint\">first touch</td>", out);
		html_put(out, "<td><code>", use->place->name, "</code></td></tr>\n");
	}
	fputs("</table>\n", out);
}

static void print_levels(FILE *out, const struct object *object)
{
	const char *opening = "<h3>Served by</h3><table>\n";

	for (unsigned int level = 0; level < LEVELS; level++) {
		if (object->weighed.levels[level] == 0)
			continue;
		fprintf(out, "%s<tr>", opening);
		html_percent_cell(out,
				  percent(object->weighed.levels[level], object->tally.weight));
		html_put(out, "<td>", evfit_level_name(level), "</td></tr>\n");
		opening = "";
	}
	if (!*opening)
		fputs("</table>\n", out);
}

static void print_object(FILE *out, const struct profile *profile, size_t index)
{
	const struct object *object = profile->objects.items[index];

	fprintf(out, "<section class=\"object\" id=\"object%zu\"><div>", index + 1);
	html_put(out, "<h2>", object->name, "</h2>\n");
	fprintf(out, "<p class=\"faint\">%.1f%% of the %ss &middot; %s",
		percent(object->tally.weight, profile->tally.weight), weight_unit(profile),
		kind_label(object->kind));
	if (object->size)
		html_put(out, " &middot; ", size_label(object->size).text, "");
	if (has_tlb_results(object))
		fprintf(out, " &middot; %.1f%% TLB misses", tlb_miss_percent(object));
	fputs("</p>\n", out);
	print_heat_map(out, profile, object);
	fputs("</div><div>\n", out);
	print_uses(out, object);
	print_levels(out, object);
	if (*object->callers)
		html_put(out, "<h3>Allocation called from</h3><code>", object->callers,
			 "</code>\n");
	if (profile->inputs.count > 1) {
		const struct spread spread = spread_of(profile, object);

		fprintf(out, "<h3>Ranks</h3><p>%s to %s %ss; most in %s</p>\n",
			weight_label(profile, spread.lowest).text,
			weight_label(profile, spread.highest).text, weight_unit(profile),
			rank_label(&spread.busiest->run).text);
		print_rank_chart(out, profile, object);
	}
	fputs("</div></section>\n", out);
}

static void print_sources(FILE *out, const struct profile *profile)
{
	fputs("<section><h3>What the samples can and cannot show</h3>\n", out);
	for (size_t i = 0; i < profile->sources.count; i++) {
		html_put(out, "<p><b>", profile->sources.items[i].description, "</b></p>\n");
		html_put(out, "<p>", profile->sources.items[i].sight, "</p>\n");
	}
	for (size_t i = 0; i < profile->notes.count; i++)
		html_put(out, "<p class=\"faint\">", profile->notes.items[i], "</p>\n");
	fputs("</section>\n", out);
}

static void print_damage(FILE *out, const struct profile *profile)
{
	fputs("<section class=\"problems\"><h3>Files that could not be read in full</h3><ul>\n",
	      out);
	for (size_t i = 0; i < profile->problems.count; i++) {
		html_put(out, "<li><code>", profile->problems.items[i].path, "</code>: ");
		html_put(out, "", profile->problems.items[i].text, "</li>\n");
	}
	fputs("</ul></section>\n", out);
}

void print_html(FILE *out, const struct profile *profile, const struct counts *counts, size_t top)
{
	const size_t shown = at_most(top, profile->objects.count);

	html_begin(out,
		   profile->inputs.count ? profile->inputs.items[0].run.command : "PAPI events");
	if (profile->inputs.count)
		print_title(out, profile);
	else
		fputs("<header><h1>PAPI events</h1></header>\n", out);
	if (profile->problems.count)
		print_damage(out, profile);
	if (shown)
		print_table(out, profile, shown);
	if (profile->inputs.count)
		print_sources(out, profile);
	for (size_t i = 0; i < shown; i++)
		print_object(out, profile, i);
	if (counts->documents.count)
		print_counts_html(out, counts);
	html_end(out);
}
