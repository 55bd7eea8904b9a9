/* SPDX-License-Identifier: BSD-3-Clause */
/* The table of objects, which text and HTML share. */
#include "columns.h"

#include <math.h>

#include "base/text.h"

enum {
	/* With this many, no share is in doubt by more than half a point. */
	PLENTY_OF_SAMPLES = 40000
};

double share_of(const struct profile *profile, const struct tally *tally)
{
	return percent(tally->weight, profile->tally.weight);
}

bool is_ranking(const struct profile *profile)
{
	return profile->measure != MEASURE_FAULTS;
}

bool shows_first_touches(const struct profile *profile)
{
	return profile->tally.first_touches > 0;
}

static uint64_t rounded(double weight)
{
	return weight < 0x1p63 ? (uint64_t)(weight + 0.5) : UINT64_MAX;
}

struct label weight_label(const struct profile *profile, double weight)
{
	static const char *const units[MEASURES] = {
		[MEASURE_FAULTS] = "faults",   [MEASURE_REARMED_FAULTS] = "faults",
		[MEASURE_STORES] = "stores",   [MEASURE_LOADS] = "loads",
		[MEASURE_ACCESSES] = "events",
	};

	if (profile->measure == MEASURE_TIME)
		return duration_label(rounded(weight));
	return format_label("%s %s", count_label(rounded(weight)).text, units[profile->measure]);
}

double mean_latency(const struct object *object)
{
	return object->weighed.cycles / object->weighed.timed;
}

static double known_percent(double part, double whole)
{
	return whole > 0 ? percent(part, whole) : NAN;
}

double tlb_miss_percent(const struct object *object)
{
	return known_percent(object->weighed.tlb_misses,
			     object->weighed.tlb_hits + object->weighed.tlb_misses);
}

double remote_percent(const struct object *object)
{
	return known_percent(object->remote_weight, object->local_weight + object->remote_weight);
}

double level_percent(const struct object *object, enum evfit_level level)
{
	double whole = 0;

	for (size_t i = 0; i < LEVELS; i++)
		whole += object->weighed.levels[i];
	return known_percent(object->weighed.levels[level], whole);
}

static const struct label unknown = { "" };

static struct label percent_cell(double share)
{
	return isnan(share) ? unknown : format_label("%.1f%%", share);
}

static struct label share_cell(const struct row *row)
{
	return percent_cell(share_of(row->profile, &row->object->tally));
}

static bool has_few_samples(const struct profile *profile)
{
	return is_ranking(profile) && profile->tally.samples < PLENTY_OF_SAMPLES;
}

static struct label error_cell(const struct row *row)
{
	const double error = tally_error(&row->object->tally, &row->profile->tally);

	return format_label("+-%.1f", percent(error, row->profile->tally.weight));
}

static bool has_time(const struct profile *profile)
{
	return profile->measure == MEASURE_TIME;
}

static struct label time_cell(const struct row *row)
{
	return weight_label(row->profile, row->object->tally.weight);
}

/* Where faults are all there is, they are as a rule the first touches over again. */
static bool has_other_samples(const struct profile *profile)
{
	return !has_time(profile) && (is_ranking(profile) || rounded(profile->tally.weight) !=
								     profile->tally.first_touches);
}

static struct label samples_cell(const struct row *row)
{
	return count_label(row->object->tally.samples);
}

static bool has_stores_apart(const struct profile *profile)
{
	return profile->measure == MEASURE_LOADS && profile->store_events > 0;
}

static struct label stores_cell(const struct row *row)
{
	return percent_cell(percent(row->object->store_events, row->profile->store_events));
}

static struct label first_touches_cell(const struct row *row)
{
	const struct object *object = row->object;
	const uint64_t touches = object->tally.first_touches;
	const uint64_t most_pages = object->size / 4096 + 2;

	/* A lone sample may stand for more pages than the object that it fell on has. */
	if (object->seen[MEASURE_FAULTS] == 1 && object->size && touches > most_pages)
		return (struct label){ "some" };
	return touches ? count_label(touches) : unknown;
}

static bool has_latency(const struct profile *profile)
{
	return profile->has_latency;
}

static struct label latency_cell(const struct row *row)
{
	return row->object->weighed.timed > 0 ? format_label("%.0f", mean_latency(row->object))
					      : unknown;
}

static bool has_levels(const struct profile *profile)
{
	return profile->has_levels;
}

static struct label level_cell(const struct row *row)
{
	enum evfit_level most = EVFIT_LEVEL_UNKNOWN;

	for (int level = 0; level < LEVELS; level++) {
		if (row->object->weighed.levels[level] > row->object->weighed.levels[most])
			most = (enum evfit_level)level;
	}
	return format_label("%s", most == EVFIT_LEVEL_UNKNOWN ? "" : evfit_level_name(most));
}

static bool has_tlb_results(const struct profile *profile)
{
	return profile->has_tlb_results;
}

static struct label tlb_cell(const struct row *row)
{
	return percent_cell(tlb_miss_percent(row->object));
}

static bool has_nodes(const struct profile *profile)
{
	return profile->has_nodes;
}

static struct label remote_cell(const struct row *row)
{
	return percent_cell(remote_percent(row->object));
}

static struct label size_cell(const struct row *row)
{
	return row->object->size ? size_label(row->object->size) : unknown;
}

size_t choose_columns(const struct profile *profile, const struct column *chosen[MOST_COLUMNS])
{
	static const struct column columns[] = {
		{ "share", is_ranking, share_cell },
		{ "error", has_few_samples, error_cell },
		{ "time", has_time, time_cell },
		{ "samples", has_other_samples, samples_cell },
		{ "stores", has_stores_apart, stores_cell },
		{ "latency", has_latency, latency_cell },
		{ "level", has_levels, level_cell },
		{ "TLB miss", has_tlb_results, tlb_cell },
		{ "remote", has_nodes, remote_cell },
		{ "first touch", shows_first_touches, first_touches_cell },
		{ "size", NULL, size_cell },
	};
	size_t count = 0;

	for (size_t i = 0; i < ARRAY_SIZE(columns); i++) {
		if (!columns[i].is_shown || columns[i].is_shown(profile))
			chosen[count++] = &columns[i];
	}
	return count;
}

struct object unexplained_row(const struct profile *profile)
{
	return (struct object){ .tally = profile->unexplained,
				.label = "time that no access explains" };
}
