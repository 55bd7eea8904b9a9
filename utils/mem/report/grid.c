/* SPDX-License-Identifier: BSD-3-Clause */
/* A table of texts, with sentences under it, that is laid out as text or as HTML. */
#include "grid.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "html.h"
#include "message.h"
#include "terminal.h"
#include "text.h"

enum {
	WIDEST = 120,
	WIDEST_NAME = 48, /* a longer one pushes its own row to the right */
	GAP = 2,
	INDENT = 2,
};

void grid_add_row(struct grid *grid, size_t indent)
{
	APPEND(&grid->rows)->indent = indent;
}

void grid_add_cell(struct grid *grid, const char *format, ...)
{
	struct grid_row *row = &grid->rows.items[grid->rows.count - 1];
	va_list arguments;
	char *text;

	va_start(arguments, format);
	if (vasprintf(&text, format, arguments) < 0)
		text = NULL;
	va_end(arguments);
	*APPEND(&row->cells) = harmless(must(text));
	free(text);
}

static void grid_free(struct grid *grid)
{
	for (size_t i = 0; i < grid->rows.count; i++) {
		for (size_t k = 0; k < grid->rows.items[i].cells.count; k++)
			free(grid->rows.items[i].cells.items[k]);
		free(grid->rows.items[i].cells.items);
	}
	for (size_t i = 0; i < grid->sentences.count; i++)
		free(grid->sentences.items[i]);
	free(grid->rows.items);
	free(grid->sentences.items);
	free(grid->title);
}

static int cell_width(const struct grid_row *row, size_t column)
{
	int width = column == 0 ? (int)row->indent * INDENT : 0;

	for (const char *c = row->cells.items[column]; *c; c++)
		width += ((unsigned char)*c & 0xc0) != 0x80;
	return width;
}

static int column_width(const struct grid *grid, size_t column)
{
	int widest = 0;

	for (size_t i = 0; i < grid->rows.count; i++) {
		const int width = cell_width(&grid->rows.items[i], column);

		if (width > widest && (width <= WIDEST_NAME || column >= grid->name_columns))
			widest = width;
	}
	return widest;
}

static void print_line(FILE *out, const struct grid *grid, const struct grid_row *row,
		       const int *widths, size_t first, size_t end)
{
	int blanks = (int)row->indent * INDENT; /* held back, so that no line ends with any */

	for (size_t column = 0; column < end; column++) {
		const bool is_name = column < grid->name_columns;
		const int width = cell_width(row, column);
		const int padding = width < widths[column] ? widths[column] - width : 0;

		if (!is_name && column < first)
			continue;
		if (!is_name)
			blanks += padding;
		if (*row->cells.items[column]) {
			fprintf(out, "%*s%s", blanks, "", row->cells.items[column]);
			blanks = 0;
		}
		blanks += is_name ? padding + GAP : GAP;
	}
}

/* Columns that do not fit go on in another block. */
static void print_blocks(FILE *out, const struct grid *grid)
{
	const size_t columns = grid->rows.items[0].cells.count;
	int *widths = must(calloc(columns, sizeof(*widths)));
	int room = terminal_width(out) > 0 ? terminal_width(out) : WIDEST;

	for (size_t column = 0; column < columns; column++) {
		widths[column] = column_width(grid, column);
		if (column < grid->name_columns)
			room -= widths[column] + GAP;
	}
	for (size_t first = grid->name_columns, end; first < columns; first = end) {
		int used = widths[first];

		for (end = first + 1; end < columns && used + GAP + widths[end] <= room; end++)
			used += GAP + widths[end];
		if (first > grid->name_columns)
			fputs("\n", out);
		for (size_t i = 0; i < grid->rows.count; i++) {
			fputs(i == 0 ? style_on(out, STYLE_FAINT) : "", out);
			print_line(out, grid, &grid->rows.items[i], widths, first, end);
			fprintf(out, "%s\n", i == 0 ? style_off(out) : "");
		}
	}
	free(widths);
}

void print_grid_text(FILE *out, struct grid *grid)
{
	print_heading(out, grid->title);
	if (grid->rows.count)
		print_blocks(out, grid);
	for (size_t i = 0; i < grid->sentences.count; i++)
		finish_line(out, grid->rows.count ? 0 : fprintf(out, "- "),
			    grid->sentences.items[i]);
	fputs("\n", out);
	grid_free(grid);
}

static void print_bar(FILE *out, const struct grid *grid, const struct grid_row *row)
{
	fputs("<td><span class=\"stack\">", out);
	for (size_t i = 0; i < BAR_SEGMENTS; i++)
		if (grid->legend[i] && row->bar[i] > 0)
			fprintf(out,
				"<i class=\"s%zu\" style=\"width:%.1f%%\" title=\"%s %.1f%%\"></i>",
				i, row->bar[i], grid->legend[i], row->bar[i]);
	fputs("</span></td>", out);
}

static void print_legend(FILE *out, const struct grid *grid)
{
	fputs("<p class=\"faint legend\">", out);
	for (size_t i = 0; i < BAR_SEGMENTS; i++)
		if (grid->legend[i])
			fprintf(out, "<i class=\"s%zu\"></i>%s ", i, grid->legend[i]);
	fputs("</p>\n", out);
}

static void print_headings(FILE *out, const struct grid *grid)
{
	const struct grid_row *row = &grid->rows.items[0];

	fputs("<table><thead><tr>", out);
	for (size_t i = 0; i < row->cells.count; i++) {
		if (i == grid->name_columns && grid->legend[0])
			fputs("<th></th>", out);
		html_put(out, i < grid->name_columns ? "<th>" : "<th class=\"n\">",
			 row->cells.items[i], "</th>");
	}
	fputs("</tr></thead><tbody>\n", out);
}

static void print_html_row(FILE *out, const struct grid *grid, const struct grid_row *row)
{
	fprintf(out, "<tr><td style=\"padding-left:%zuem\">", row->indent);
	html_put(out, "<code>", row->cells.items[0], "</code></td>");
	for (size_t i = 1; i < row->cells.count; i++) {
		if (i == grid->name_columns && grid->legend[0])
			print_bar(out, grid, row);
		if (i < grid->name_columns)
			html_put(out, "<td>", row->cells.items[i], "</td>");
		else
			html_number_cell(out, row->cells.items[i]);
	}
	fputs("</tr>\n", out);
}

void print_grid_html(FILE *out, struct grid *grid)
{
	html_put(out, "<section class=\"regions\"><h2>", grid->title, "</h2>\n");
	if (grid->legend[0])
		print_legend(out, grid);
	if (grid->rows.count) {
		print_headings(out, grid);
		for (size_t i = 1; i < grid->rows.count; i++)
			print_html_row(out, grid, &grid->rows.items[i]);
		fputs("</tbody></table>\n", out);
	}
	for (size_t i = 0; i < grid->sentences.count; i++)
		html_put(out, "<p>", grid->sentences.items[i], "</p>\n");
	fputs("</section>\n", out);
	grid_free(grid);
}
