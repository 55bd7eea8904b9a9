/* SPDX-License-Identifier: BSD-3-Clause */
/* The difference between two runs, as text, HTML and JSON. */
#include "difference_output.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "html.h"
#include "mem/labels.h"
#include "message.h"
#include "summary.h"
#include "terminal.h"
#include "text.h"

static double seconds(double nanoseconds)
{
	return round(nanoseconds) / 1e9;
}

static const char *remark_on(const struct change *change)
{
	if (is_within_noise(change))
		return "noise";
	if (change->old && !change->new)
		return "gone";
	return change->new && !change->old ? "new" : "";
}

static char *describe_run(const struct profile *profile)
{
	char *sampling = describe_sampling(profile);
	char *text = format_text("%s: %s", profile->inputs.items[0].run.command, sampling);

	free(sampling);
	return text;
}

static char *describe_difference(const struct difference *difference)
{
	const struct change *total = &difference->total;
	const double change = total->after - total->before;

	if (is_within_noise(total))
		return format_text("The sampled time is the same, within noise.");
	return format_text("The sampled time %s by %.3f s, or %.0f%%.",
			   change < 0 ? "fell" : "rose", seconds(fabs(change)),
			   percent(fabs(change), total->before));
}

static void print_rows(FILE *out, const struct difference *difference, size_t top,
		       void (*print)(FILE *out, const struct change *change))
{
	for (size_t i = 0; i < MIN(top, difference->objects.count); i++)
		print(out, &difference->objects.items[i]);
	print(out, &difference->unexplained);
	print(out, &difference->total);
	if (difference->kernel.name)
		print(out, &difference->kernel);
}

static void print_text_row(FILE *out, const struct change *change)
{
	const int column = fprintf(out, "%9.3f s %9.3f s %+9.3f s  %-5s  ", seconds(change->before),
				   seconds(change->after), seconds(change->after - change->before),
				   remark_on(change));

	finish_name(out, column, change->label);
}

void print_difference_text(FILE *out, const struct difference *difference, size_t top)
{
	char *old = describe_run(difference->old), *new = describe_run(difference->new);
	char *finding = describe_difference(difference);

	finish_line(out, fprintf(out, "Old: "), old);
	finish_line(out, fprintf(out, "New: "), new);
	fprintf(out, "\n%s\n\n%s%11s %11s %11s  %-5s  object%s\n", finding,
		style_on(out, STYLE_FAINT), "old", "new", "change", "", style_off(out));
	print_rows(out, difference, top, print_text_row);
	free(old);
	free(new);
	free(finding);
}

static void print_html_row(FILE *out, const struct change *change)
{
	fputs(is_within_noise(change) ? "<tr class=\"faint\">" : "<tr>", out);
	html_number_cell(out, format_label("%.3f s", seconds(change->before)).text);
	html_number_cell(out, format_label("%.3f s", seconds(change->after)).text);
	html_number_cell(out,
			 format_label("%+.3f s", seconds(change->after - change->before)).text);
	html_number_cell(out, remark_on(change));
	html_put(out, "<td><code>", change->label, "</code></td></tr>\n");
}

void print_difference_html(FILE *out, const struct difference *difference, size_t top)
{
	char *old = describe_run(difference->old), *new = describe_run(difference->new);
	char *finding = describe_difference(difference);

	html_put(out, "<section><p class=\"finding\">", finding, "</p>\n");
	fputs("<table><thead><tr><th class=\"n\">Old</th><th class=\"n\">New</th>"
	      "<th class=\"n\">Change</th><th></th><th>Object</th></tr></thead><tbody>\n",
	      out);
	print_rows(out, difference, top, print_html_row);
	html_put(out, "</tbody></table>\n<p class=\"faint\">Old: ", old, "</p>\n");
	html_put(out, "<p class=\"faint\">New: ", new, "</p></section>\n");
	free(old);
	free(new);
	free(finding);
}

static void open_change(struct json *json, const char *key, const struct change *change)
{
	json_open(json, key, '{');
	json_string(json, "name", change->name);
	json_number(json, "old", seconds(change->before));
	json_number(json, "new", seconds(change->after));
	json_number(json, "change", seconds(change->after - change->before));
	json_number(json, "noise", seconds(change->noise));
	json_boolean(json, "within_noise", is_within_noise(change));
}

static void put_change(struct json *json, const char *key, const struct change *change)
{
	if (!change->name) {
		json_null(json, key);
		return;
	}
	open_change(json, key, change);
	json_close(json, '}');
}

void print_difference_json(struct json *json, const struct difference *difference, size_t top)
{
	put_change(json, "total", &difference->total);
	put_change(json, "unexplained", &difference->unexplained);
	put_change(json, "kernel", &difference->kernel);
	json_open(json, "objects", '[');
	for (size_t i = 0; i < MIN(top, difference->objects.count); i++) {
		const struct change *change = &difference->objects.items[i];

		open_change(json, NULL, change);
		json_string(json, "old_name", change->old ? change->old->name : NULL);
		json_string(json, "new_name", change->new ? change->new->name : NULL);
		json_close(json, '}');
	}
	json_close(json, ']');
}
