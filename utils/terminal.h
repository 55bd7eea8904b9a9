/* SPDX-License-Identifier: BSD-3-Clause */
/* Text for people: colour, line width and long numbers. */
#ifndef UTILS_TERMINAL_H
#define UTILS_TERMINAL_H

#include <stdint.h>
#include <stdio.h>

enum style {
	STYLE_HEADING,
	STYLE_FAINT,
	STYLE_GOOD,
	STYLE_WARNING,
	STYLE_BAD,
};

/* Both are empty unless `out` is a terminal with colours and NO_COLOR is unset or empty. */
const char *style_on(FILE *out, enum style style);
const char *style_off(FILE *out);

/* 0 if `out` is no terminal. */
int terminal_width(FILE *out);
/* Ends the line, which has reached `column`. On a terminal, long text is folded back to there. */
void print_folded(FILE *out, int column, const char *text);

struct digits {
	char text[32];
};

/* As 1,234,567, in any locale. */
struct digits group_digits(int64_t number);

#endif
