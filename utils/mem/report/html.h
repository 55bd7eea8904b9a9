/* SPDX-License-Identifier: BSD-3-Clause */
/* The frame of an HTML page that has no script and loads nothing, and safe text within it. */
#ifndef MEM_HTML_H
#define MEM_HTML_H

#include <stdio.h>

/* Up to and from the body. */
void html_begin(FILE *out, const char *title);
void html_end(FILE *out);

/* Writes `text` as valid UTF-8 without markup, between two pieces of markup. */
void html_put(FILE *out, const char *before, const char *text, const char *after);
void html_number_cell(FILE *out, const char *text);
/* With a bar. */
void html_percent_cell(FILE *out, double share);

#endif
