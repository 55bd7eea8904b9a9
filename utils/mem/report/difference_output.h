/* SPDX-License-Identifier: BSD-3-Clause */
/* The difference between two runs, as text, HTML and JSON. */
#ifndef MEM_DIFFERENCE_OUTPUT_H
#define MEM_DIFFERENCE_OUTPUT_H

#include "base/json.h"
#include "difference.h"

void print_difference_text(FILE *out, const struct difference *difference, size_t top);
/* Within a page's body. */
void print_difference_html(FILE *out, const struct difference *difference, size_t top);
/* Adds members to the outermost object. */
void print_difference_json(struct json *json, const struct difference *difference, size_t top);

#endif
