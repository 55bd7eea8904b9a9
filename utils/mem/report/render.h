/* SPDX-License-Identifier: BSD-3-Clause */
/* A report as text, JSON or HTML. */
#ifndef MEM_RENDER_H
#define MEM_RENDER_H

#include <stdio.h>

#include "counts_output.h"
#include "profile.h"

enum {
	DEFAULT_TOP = 12
};

/* The summary and a table of the `top` objects. */
void print_overview(FILE *out, const struct profile *profile, size_t top);
/* The source's limits, and the notes. */
void print_caveats(FILE *out, const struct profile *profile);
/* On standard error. */
void print_problems(const struct profile *profile);

void print_text(FILE *out, const struct profile *profile, const struct counts *counts, size_t top);
void print_json(FILE *out, const struct profile *profile, const struct counts *counts, size_t top);
/* The `top` objects need their heat maps. */
void print_html(FILE *out, const struct profile *profile, const struct counts *counts, size_t top);

#endif
