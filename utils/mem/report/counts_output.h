/* SPDX-License-Identifier: BSD-3-Clause */
/* The regions and PAPI events of run reports, as text, HTML and JSON. */
#ifndef MEM_COUNTS_OUTPUT_H
#define MEM_COUNTS_OUTPUT_H

#include "base/json.h"
#include "counts.h"

/* These two need a run report. */
void print_counts_text(FILE *out, const struct counts *counts);
void print_counts_html(FILE *out, const struct counts *counts);
/* Adds members to the report's outermost object. */
void print_counts_json(struct json *json, const struct counts *counts);

#endif
