/* SPDX-License-Identifier: BSD-3-Clause */
/* A report as text. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "columns.h"
#include "details.h"
#include "message.h"
#include "render.h"
#include "summary.h"
#include "terminal.h"
#include "text.h"

enum {
	ENTRIES_IN_DETAIL = 5,
	SHARE_WIDTH = 8,
	TOPIC_WIDTH = 13,
};

/* Each column is as narrow as it can be, to leave room for the names. */
struct table_form {
	const struct column *columns[MOST_COLUMNS];
	int widths[MOST_COLUMNS];
	size_t count;
	int kind_width;
};

static void make_room_for(struct table_form *form, const struct row *row)
{
	for (size_t i = 0; i < form->count; i++) {
		RAISE(form->widths[i], (int)strlen(form->columns[i]->title));
		RAISE(form->widths[i], (int)strlen(form->columns[i]->cell(row).text));
	}
}

static struct table_form form_of(const struct profile *profile, size_t shown)
{
	const struct object unexplained = unexplained_row(profile);
	struct table_form form = { .kind_width = strlen("kind") };

	form.count = choose_columns(profile, form.columns);
	make_room_for(&form, &(struct row){ profile, &unexplained });
	for (size_t i = 0; i < shown; i++) {
		const struct object *object = profile->objects.items[i];

		make_room_for(&form, &(struct row){ profile, object });
		RAISE(form.kind_width, (int)strlen(kind_label(object->kind)));
	}
	return form;
}

static void print_row(FILE *out, const struct table_form *form, const struct row *row,
		      const char *kind)
{
	int column = 0;

	for (size_t i = 0; i < form->count; i++) {
		const struct label cell = form->columns[i]->cell(row);

		column += fprintf(out, "  %*s", form->widths[i], *cell.text ? cell.text : "-");
	}
	column += fprintf(out, "  %-*s  ", form->kind_width, kind);
	finish_name(out, column, row->object->label);
}

static void print_table(FILE *out, const struct profile *profile, size_t shown)
{
	const struct table_form form = form_of(profile, shown);
	const struct object unexplained = unexplained_row(profile);

	fprintf(out, "\n%s", style_on(out, STYLE_FAINT));
	for (size_t i = 0; i < form.count; i++)
		fprintf(out, "  %*s", form.widths[i], form.columns[i]->title);
	fprintf(out, "  %-*s  object%s\n", form.kind_width, "kind", style_off(out));
	for (size_t i = 0; i < shown; i++) {
		const struct object *object = profile->objects.items[i];

		print_row(out, &form, &(struct row){ profile, object }, kind_label(object->kind));
	}
	if (shown < profile->objects.count) {
		char *rest = describe_rest(profile, shown);

		fprintf(out, "  %s\n", rest);
		free(rest);
	}
	if (unexplained.tally.samples)
		print_row(out, &form, &(struct row){ profile, &unexplained }, "-");
}

void print_overview(FILE *out, const struct profile *profile, size_t top)
{
	char *sampling = describe_sampling(profile), *finding = describe_finding(profile);

	print_heading(out, profile->inputs.items[0].run.command);
	finish_line(out, 0, sampling);
	if (*finding)
		fputs("\n", out);
	for (char *rest = finding; rest && *rest;)
		finish_line(out, 0, strsep(&rest, "\n"));
	if (profile->objects.count || profile->unexplained.samples)
		print_table(out, profile, MIN(top, profile->objects.count));
	free(sampling);
	free(finding);
}

static int print_share(FILE *out, double share)
{
	return isnan(share) ? 0 : fprintf(out, "%5.1f%%  ", share);
}

static void print_entry(FILE *out, const struct entry *entry)
{
	const int indent = isnan(entry->share) ? 2 : SHARE_WIDTH;

	finish_name(out, print_share(out, entry->share), entry->title);
	if (*entry->code)
		finish_row(out, fprintf(out, "%*s| ", indent, ""), entry->code);
	for (size_t i = 0; i < entry->items.count; i++) {
		const struct item *item = &entry->items.items[i];
		const int width = *item->topic ? TOPIC_WIDTH : 0;

		fprintf(out, "%*s%s%-*s%s", indent, "", style_on(out, STYLE_FAINT), width,
			topic_at(entry, i), style_off(out));
		finish_name(out, indent + width + print_share(out, item->share), item->text);
	}
}

/* Frees it too. */
static void print_section(FILE *out, struct section *section)
{
	if (section->entries.count) {
		fputs("\n", out);
		print_heading(out, section->title);
	}
	for (size_t i = 0; i < section->entries.count; i++) {
		fputs("\n", out);
		print_entry(out, &section->entries.items[i]);
	}
	section_free(section);
}

static void print_details(FILE *out, const struct profile *profile, size_t top)
{
	struct section objects = { .title = "Objects" }, sections[SECTIONS];

	for (size_t i = 0; i < MIN(top, profile->objects.count); i++) {
		if (deserves_details(profile, i))
			*APPEND(&objects.entries) =
				describe_object(profile, profile->objects.items[i]);
	}
	print_section(out, &objects);
	describe_sections(profile, top, sections);
	for (size_t i = 0; i < SECTIONS; i++)
		print_section(out, &sections[i]);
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
		/* Who asks for more than the usual table wants their details too. */
		print_details(out, profile, top > DEFAULT_TOP ? top : MIN(top, ENTRIES_IN_DETAIL));
		print_caveats(out, profile);
	}
	if (profile->inputs.count && counts->documents.count)
		fputs("\n", out);
	if (counts->documents.count)
		print_counts_text(out, counts);
}
