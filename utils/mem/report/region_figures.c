/* SPDX-License-Identifier: BSD-3-Clause */
/* A region's calls, time, metrics and events as one list, and the pairs of two runs' lists. */
#include "region_figures.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "message.h"

enum {
	FIRST_METRIC = 2
};

const char *figure_kind_name(enum figure_kind kind)
{
	static const char *const names[] = { "calls", "time", "metric", "event" };

	return names[kind];
}

size_t figure_count(const struct region_table *table)
{
	return FIRST_METRIC + table->metrics.count + table->events.count;
}

struct named_figure event_figure(const struct region_table *table,
				 const struct region_summary *summary, size_t index)
{
	const struct region_event *event = &table->events.items[index];
	struct figure figure = summary->events[index];

	figure.value *= event->scale;
	figure.min *= event->scale;
	figure.max *= event->scale;
	return (struct named_figure){
		FIGURE_EVENT, event->label, "", event->unit, is_shown_event(table, event), figure
	};
}

struct named_figure metric_figure(const struct region_table *table,
				  const struct region_summary *summary, size_t index)
{
	const struct region_metric *metric = &table->metrics.items[index];

	return (struct named_figure){ .kind = FIGURE_METRIC,
				      .name = metric->name,
				      .core_type = metric->core_type,
				      .unit = metric->unit,
				      .shown = *metric->formula != '\0',
				      .figure = summary->metrics[index] };
}

struct named_figure figure_at(const struct region_table *table,
			      const struct region_summary *summary, size_t index)
{
	if (index == FIGURE_CALLS)
		return (struct named_figure){ FIGURE_CALLS, "calls", "", "", true, summary->calls };
	if (index == FIGURE_TIME)
		return (struct named_figure){
			FIGURE_TIME, "time", "", "s", true, summary->seconds
		};
	index -= FIRST_METRIC;
	if (index >= table->metrics.count)
		return event_figure(table, summary, index - table->metrics.count);
	return metric_figure(table, summary, index);
}

struct comparison {
	figure_changes changes;
	struct table places; /* of the changes, by region and figure */
};

static struct figure_change *change_of(struct comparison *comparison, size_t table,
				       const struct timed_region *region, struct named_figure named)
{
	char *key = format_text("%zu\n%s\n%d\n%s\n%s", table, region->path, named.kind, named.name,
				named.core_type);
	bool added;
	size_t *place = table_get(&comparison->places, key, strlen(key), sizeof(*place), &added);

	free(key);
	if (added) {
		named.figure = (struct figure){ NAN, NAN, NAN, NAN, false };
		*place = comparison->changes.count;
		*APPEND(&comparison->changes) = (struct figure_change){ region, named, named, NAN };
	}
	return &comparison->changes.items[*place];
}

/* The programs may have other names in the two runs, so their tables are paired in order. */
static void add_run(struct comparison *comparison, const struct region_tables *tables, bool is_old)
{
	for (size_t t = 0; t < tables->tables.count; t++) {
		const struct region_table *table = tables->tables.items[t];

		for (size_t r = 0; r < table->regions.count; r++) {
			const struct timed_region *region = table->regions.items[r];

			for (size_t i = 0; i < figure_count(table); i++) {
				const struct named_figure named =
					figure_at(table, &region->summary, i);
				struct figure_change *change =
					change_of(comparison, t, region, named);

				*(is_old ? &change->old : &change->new) = named;
			}
		}
	}
}

figure_changes compare_regions(const struct region_tables *old, const struct region_tables *new)
{
	struct comparison comparison = { 0 };

	add_run(&comparison, new, false);
	add_run(&comparison, old, true);
	for (size_t i = 0; i < comparison.changes.count; i++) {
		struct figure_change *change = &comparison.changes.items[i];
		const double before = change->old.figure.value, after = change->new.figure.value;

		if (before == after)
			change->percent = 0;
		else if (before != 0)
			change->percent = 100 * (after - before) / fabs(before);
	}
	table_free(&comparison.places);
	return comparison.changes;
}
