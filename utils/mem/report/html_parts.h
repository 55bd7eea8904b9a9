/* SPDX-License-Identifier: BSD-3-Clause */
/* The style sheet and the pictures of the HTML report. */
#ifndef MEM_HTML_PARTS_H
#define MEM_HTML_PARTS_H

#include <stdio.h>

#include "profile.h"

extern const char html_style[];

void print_heat_map(FILE *out, const struct profile *profile, const struct object *object);
/* A column for each input. */
void print_rank_chart(FILE *out, const struct profile *profile, const struct object *object);

#endif
