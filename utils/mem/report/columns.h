/* SPDX-License-Identifier: BSD-3-Clause */
/* The table of objects, which text and HTML share. */
#ifndef MEM_COLUMNS_H
#define MEM_COLUMNS_H

#include "mem/labels.h"
#include "profile.h"

enum {
	MOST_COLUMNS = 12
};

struct row {
	const struct profile *profile;
	const struct object *object;
};

/* The figures that stand before an object's name. */
struct column {
	const char *title;
	bool (*is_shown)(const struct profile *profile);
	/* Empty if unknown. */
	struct label (*cell)(const struct row *row);
};

/* Those that this profile has figures for. Returns how many. */
size_t choose_columns(const struct profile *profile, const struct column *chosen[MOST_COLUMNS]);
/* The time that no access explains, as a last row. */
struct object unexplained_row(const struct profile *profile);

/* In percent of the whole profile. */
double share_of(const struct profile *profile, const struct tally *tally);
bool is_ranking(const struct profile *profile);
bool shows_first_touches(const struct profile *profile);
/* As "1.2 s", or "1,200 loads". */
struct label weight_label(const struct profile *profile, double weight);
/* Of the samples that have one; check `weighed.timed` first. */
double mean_latency(const struct object *object);
/* These are not a number where no sample tells. */
double tlb_miss_percent(const struct object *object);
double remote_percent(const struct object *object);
double level_percent(const struct object *object, enum evfit_level level);

#endif
