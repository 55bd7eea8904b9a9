/* SPDX-License-Identifier: BSD-3-Clause */
/* A report as one HTML page: the finding, the table, and then the details. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "columns.h"
#include "details.h"
#include "html.h"
#include "html_parts.h"
#include "message.h"
#include "render.h"
#include "summary.h"

enum {
	ENTRIES_SHOWN = 8
};

static void print_title(FILE *out, const struct profile *profile)
{
	const struct run_record *run = &profile->inputs.items[0].run;
	char *sampling = describe_sampling(profile);

	html_put(out, "<header><p class=\"faint\">evfit memory report</p><h1>", run->command,
		 "</h1>\n");
	html_put(out, "<p class=\"faint\">", sampling, " &middot; ");
	html_put(out, "", run->host, " &middot; ");
	fprintf(out, "%s</p></header>\n", date_label(run->started).text);
	free(sampling);
}

/* Of "variable: site", the variable stands out. */
static void print_name(FILE *out, const char *before, const char *name, const char *after)
{
	const char *site = strstr(name, ": ");
	char *variable = must(strndup(name, site ? (size_t)(site - name) : strlen(name)));

	html_put(out, before, variable, "");
	if (site)
		html_put(out, "<span class=\"site\">", site, "</span>");
	fputs(after, out);
	free(variable);
}

static void print_cell(FILE *out, const char *text)
{
	if (strncmp(text, "+-", 2) == 0)
		html_put(out, "<td class=\"n faint\">&plusmn;", text + 2, "</td>");
	else
		html_number_cell(out, text);
}

/* `anchor` is 0 for a row without details. */
static void print_row(FILE *out, const struct row *row, const char *kind, size_t anchor)
{
	const struct column *columns[MOST_COLUMNS];
	const size_t count = choose_columns(row->profile, columns);
	size_t first = 0;

	fputs("<tr>", out);
	if (is_ranking(row->profile)) {
		html_percent_cell(out,
				  percent(row->object->tally.weight, row->profile->tally.weight));
		first++;
	}
	if (anchor) {
		fprintf(out, "<td><a href=\"#object%zu\">", anchor);
		print_name(out, "<code>", row->object->label, "</code></a></td>");
	} else {
		print_name(out, "<td><code>", row->object->label, "</code></td>");
	}
	html_put(out, "<td>", kind, "</td>");
	for (size_t i = first; i < count; i++)
		print_cell(out, columns[i]->cell(row).text);
	fputs("</tr>\n", out);
}

static void print_table(FILE *out, const struct profile *profile, size_t shown)
{
	const struct column *columns[MOST_COLUMNS];
	const size_t count = choose_columns(profile, columns);
	const struct object unexplained = unexplained_row(profile);

	fprintf(out, "<table><thead><tr>%s<th class=\"wide\">Object</th><th>Kind</th>",
		is_ranking(profile) ? "<th class=\"n\">Share</th>" : "");
	for (size_t i = is_ranking(profile); i < count; i++)
		html_put(out, "<th class=\"n\">", columns[i]->title, "</th>");
	fputs("</tr></thead><tbody>\n", out);
	for (size_t i = 0; i < shown; i++) {
		const struct object *object = profile->objects.items[i];

		print_row(out, &(struct row){ profile, object }, kind_label(object->kind),
			  deserves_details(profile, i) ? i + 1 : 0);
	}
	if (shown < profile->objects.count) {
		char *rest = describe_rest(profile, shown);

		fprintf(out, "<tr>%s<td class=\"faint\" colspan=\"%d\">%s</td></tr>\n",
			is_ranking(profile) ? "<td></td>" : "", MOST_COLUMNS, rest);
		free(rest);
	}
	if (unexplained.tally.samples)
		print_row(out, &(struct row){ profile, &unexplained }, "", 0);
	fputs("</tbody></table>", out);
}

static void print_finding(FILE *out, const struct profile *profile, size_t shown)
{
	char *finding = describe_finding(profile);

	html_put(out, "<section><p class=\"finding\">",
		 is_ranking(profile) ? finding
				     : "Only page faults were sampled, so this is no ranking.",
		 "</p>\n");
	print_table(out, profile, shown);
	fputs("</section>\n", out);
	free(finding);
}

static void print_items(FILE *out, const struct entry *entry)
{
	fputs("<table class=\"items\">\n", out);
	for (size_t i = 0; i < entry->items.count; i++) {
		const struct item *item = &entry->items.items[i];

		html_put(out, "<tr><th>", topic_at(entry, i), "</th>");
		if (isnan(item->share)) {
			html_put(out, "<td colspan=\"2\">", item->text, "</td></tr>\n");
			continue;
		}
		html_percent_cell(out, item->share);
		print_name(out, "<td>", item->text, "</td></tr>\n");
	}
	fputs("</table>\n", out);
}

static void print_code(FILE *out, const struct entry *entry)
{
	if (*entry->code)
		html_put(out, "<pre>", entry->code, "</pre>");
}

/* Frees it too. */
static void print_section(FILE *out, struct section *section)
{
	if (section->entries.count)
		html_put(out, "<section><h3>", section->title, "</h3><table class=\"entries\">\n");
	for (size_t i = 0; i < section->entries.count; i++) {
		const struct entry *entry = &section->entries.items[i];

		fputs("<tr>", out);
		html_percent_cell(out, entry->share);
		html_put(out, "<td><code>", entry->title, "</code>");
		print_code(out, entry);
		print_items(out, entry);
		fputs("</td></tr>\n", out);
	}
	if (section->entries.count)
		fputs("</table></section>\n", out);
	section_free(section);
}

static void print_object(FILE *out, const struct profile *profile, size_t index)
{
	const struct object *object = profile->objects.items[index];
	struct entry entry = describe_object(profile, object);

	fprintf(out, "<section class=\"object\" id=\"object%zu\"><div>", index + 1);
	html_put(out, "<h2 title=\"", object->name, "\">");
	print_name(out, "", entry.title, "</h2>\n<p class=\"faint\">");
	if (is_ranking(profile))
		fprintf(out, "%.1f%% &middot; ", entry.share);
	fprintf(out, "%s &middot; %s", weight_label(profile, object->tally.weight).text,
		kind_label(object->kind));
	if (object->size)
		html_put(out, " &middot; ", size_label(object->size).text, "");
	fputs("</p>\n", out);
	print_code(out, &entry);
	if (object->heat_map)
		print_heat_map(out, profile, object);
	fputs("</div><div>\n", out);
	print_items(out, &entry);
	if (profile->inputs.count > 1)
		print_rank_chart(out, profile, object);
	fputs("</div></section>\n", out);
	entry_free(&entry);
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

static void print_details(FILE *out, const struct profile *profile, size_t top)
{
	struct section sections[SECTIONS];

	describe_sections(profile, MIN(top, ENTRIES_SHOWN), sections);
	for (size_t i = 0; i < SECTIONS; i++)
		print_section(out, &sections[i]);
	for (size_t i = 0; i < MIN(top, profile->objects.count); i++) {
		if (deserves_details(profile, i))
			print_object(out, profile, i);
	}
	print_sources(out, profile);
}

void print_html(FILE *out, const struct profile *profile, const struct counts *counts, size_t top)
{
	html_begin(out, profile->inputs.count ? profile->inputs.items[0].run.command : "counts");
	if (profile->inputs.count)
		print_title(out, profile);
	else
		fputs("<header><h1>Counts</h1></header>\n", out);
	if (profile->problems.count)
		print_damage(out, profile);
	if (profile->inputs.count)
		print_finding(out, profile, MIN(top, profile->objects.count));
	if (counts->documents.count)
		print_counts_html(out, counts);
	if (profile->inputs.count)
		print_details(out, profile, top);
	html_end(out);
}
