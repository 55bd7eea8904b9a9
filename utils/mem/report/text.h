/* SPDX-License-Identifier: BSD-3-Clause */
/* Lines of a text report: at most 120 columns, and harmless whatever the names in a file hold. */
#ifndef MEM_TEXT_H
#define MEM_TEXT_H

#include <stdio.h>

/* The bytes in the character at `text`; 0 for a control character, or if it is not UTF-8. */
size_t printable_length(const char *text);
/* A copy with '?' for all that is not printable. The caller frees it. */
char *harmless(const char *text);

/* These three end a line that has reached `column`. The first folds long text back to there. */
void finish_line(FILE *out, int column, const char *text);
/* This one leaves out the middle of long text. */
void finish_row(FILE *out, int column, const char *text);
/* And this one first does without the functions in an object's name, and folds between callers. */
void finish_name(FILE *out, int column, const char *name);
void print_heading(FILE *out, const char *text);

#endif
