/* SPDX-License-Identifier: BSD-3-Clause */
/* A table of texts, with sentences under it, that is laid out as text or as HTML. */
#ifndef MEM_GRID_H
#define MEM_GRID_H

#include <stdio.h>

#include "mem/table.h"

enum {
	BAR_SEGMENTS = 5
};

struct grid_row {
	size_t indent;
	ARRAY(char *) cells;
	double bar[BAR_SEGMENTS]; /* in percent, in the order of the legend */
};

/* Starts out zeroed. It owns the title, the cells and the sentences. */
struct grid {
	char *title;
	size_t name_columns; /* the first ones, on the left, which are repeated if the rest wraps */
	ARRAY(struct grid_row) rows;	  /* the first has the headings */
	const char *legend[BAR_SEGMENTS]; /* all NULL for no bars */
	ARRAY(char *) sentences;
};

void grid_add_row(struct grid *grid, size_t indent);
/* To the last row. */
void grid_add_cell(struct grid *grid, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

/* Each prints the grid, and frees it. */
typedef void grid_printer(FILE *out, struct grid *grid);
grid_printer print_grid_text, print_grid_html;

#endif
