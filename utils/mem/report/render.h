/* SPDX-License-Identifier: BSD-3-Clause */
/* A report as text, JSON or HTML. */
#ifndef MEM_RENDER_H
#define MEM_RENDER_H

#include <stdio.h>

#include "counts_output.h"
#include "mem/labels.h"
#include "ranking.h"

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

/* Of the samples that have one; check `weighed.timed` first. */
static inline double mean_latency(const struct object *object)
{
	return object->weighed.cycles / object->weighed.timed;
}

static inline bool has_tlb_results(const struct object *object)
{
	return object->weighed.tlb_hits + object->weighed.tlb_misses > 0;
}

/* Of the samples that have a result. */
static inline double tlb_miss_percent(const struct object *object)
{
	return percent(object->weighed.tlb_misses,
		       object->weighed.tlb_hits + object->weighed.tlb_misses);
}

/* People are shown a weight as a number of samples, unless those have different periods. */
static inline const char *weight_unit(const struct profile *profile)
{
	return profile->mixes_periods ? "event" : "sample";
}

static inline struct label weight_label(const struct profile *profile, double weight)
{
	const double amount = profile->mixes_periods ? weight : weight / (double)profile->period;

	return count_label(amount < 0x1p63 ? (uint64_t)(amount + 0.5) : UINT64_MAX);
}

#endif
