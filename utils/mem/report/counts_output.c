/* SPDX-License-Identifier: BSD-3-Clause */
/* The regions and PAPI events of run reports, as text, HTML and JSON. */
#include "counts_output.h"

#include <inttypes.h>

#include "html.h"
#include "mem/labels.h"
#include "region_data.h"
#include "region_grids.h"
#include "terminal.h"
#include "text.h"

static void print_event(FILE *out, const struct counted_event *event)
{
	finish_line(out, fprintf(out, "  "), event->name);
	if (!event->processes) {
		fprintf(out, "    %s\n", event->refused ? "refused" : "never started");
	} else {
		fprintf(out, "    %s", group_digits(event->lowest).text);
		if (event->highest != event->lowest)
			fprintf(out, " to %s", group_digits(event->highest).text);
		if (event->processes > 1)
			fprintf(out, " in each of %" PRIu64 " processes", event->processes);
		if (event->coverage < 100)
			fprintf(out, "; on a counter for as little as %.1f%% of the time",
				event->coverage);
		if (event->lost_samples)
			fprintf(out, "; %s samples lost", count_label(event->lost_samples).text);
		fputs("\n", out);
	}
	for (size_t i = 0; i < event->remarks.count; i++)
		finish_line(out, fprintf(out, "    - "), event->remarks.items[i]);
}

static bool has_events_to_show(const struct counts *counts)
{
	return counts->events.count || !counts->regions.tables.count;
}

void print_counts_text(FILE *out, const struct counts *counts)
{
	print_region_grids(out, &counts->regions, print_grid_text);
	if (!has_events_to_show(counts))
		return;
	fprintf(out,
		"PAPI events, from %zu run report%s. Counts are of whole runs, from start to "
		"stop.\n",
		counts->documents.count, counts->documents.count == 1 ? "" : "s");
	for (size_t i = 0; i < counts->events.count; i++) {
		const struct counted_event *event = counts->events.items[i];

		if (i == 0 || event->command != counts->events.items[i - 1]->command) {
			fputs("\n", out);
			print_heading(out, event->command);
		}
		print_event(out, event);
	}
}

static void print_event_row(FILE *out, const struct counted_event *event)
{
	html_put(out, "<tr><td><code>", event->command, "</code></td>");
	html_put(out, "<td class=\"wide\"><code>", event->name, "</code>");
	for (size_t i = 0; i < event->remarks.count; i++)
		html_put(out, "<p class=\"faint\">", event->remarks.items[i], "</p>");
	fputs("</td>", out);
	if (event->processes) {
		html_number_cell(out, count_label(event->processes).text);
		html_number_cell(out, group_digits(event->lowest).text);
		html_number_cell(out, group_digits(event->highest).text);
		html_percent_cell(out, event->coverage);
		html_number_cell(out, count_label(event->lost_samples).text);
	} else {
		html_put(out, "<td colspan=\"5\">", event->refused ? "refused" : "never started",
			 "</td>");
	}
	fputs("</tr>\n", out);
}

void print_counts_html(FILE *out, const struct counts *counts)
{
	print_region_grids(out, &counts->regions, print_grid_html);
	if (!has_events_to_show(counts))
		return;
	fputs("<section><table><thead><tr><th>Command</th><th>PAPI event</th>"
	      "<th class=\"n\">Processes</th><th class=\"n\">Lowest</th><th "
	      "class=\"n\">Highest</th>"
	      "<th class=\"n\">Least coverage</th><th class=\"n\">Lost "
	      "samples</th></tr></thead><tbody>\n",
	      out);
	for (size_t i = 0; i < counts->events.count; i++)
		print_event_row(out, counts->events.items[i]);
	fputs("</tbody></table></section>\n", out);
}

void print_counts_json(struct json *json, const struct counts *counts)
{
	print_regions_json(json, &counts->regions);
	json_open(json, "run_reports", '[');
	for (size_t i = 0; i < counts->documents.count; i++)
		json_raw(json, NULL, counts->documents.items[i]);
	json_close(json, ']');
}
