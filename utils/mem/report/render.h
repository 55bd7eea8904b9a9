/* SPDX-License-Identifier: BSD-3-Clause */
/* A report as text, JSON or HTML. */
#ifndef MEM_RENDER_H
#define MEM_RENDER_H

#include <stdio.h>

#include "counts.h"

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

static inline size_t at_most(size_t limit, size_t count)
{
	return count < limit ? count : limit;
}

/* Whether first touches are counted apart from the samples. */
static inline bool shows_first_touches(const struct profile *profile)
{
	return profile->tally.first_touches && !profile->counts_first_touches;
}

/* Of the samples that have one; check `timed_samples` first. */
static inline double mean_latency(const struct object *object)
{
	return (double)object->cycles / (double)object->timed_samples;
}

#endif
