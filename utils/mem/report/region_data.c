/* SPDX-License-Identifier: BSD-3-Clause */
/* The tables of regions that programs read: JSON and CSV. */
#include "region_data.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "region_figures.h"

static bool is_whole(double value)
{
	return fabs(value) < 0x1p63 && value == round(value);
}

/* A count stays a whole number, however large. */
static void put_number(struct json *json, const char *key, double value)
{
	if (is_whole(value))
		json_integer(json, key, (int64_t)value);
	else
		json_number(json, key, value);
}

static void put_text(struct json *json, const char *key, const char *text)
{
	json_string(json, key, *text ? text : NULL);
}

static void put_spread(struct json *json, const struct figure *figure)
{
	put_number(json, "min", figure->min);
	put_number(json, "max", figure->max);
	put_number(json, "imbalance", figure->imbalance);
}

static void put_metric(struct json *json, const struct region_metric *metric,
		       const struct figure *figure)
{
	json_open_line(json, NULL, '{');
	json_string(json, "name", metric->name);
	put_number(json, "value", figure->value);
	json_string(json, "unit", metric->unit);
	json_boolean(json, "estimated", figure->estimated);
	put_text(json, "group", metric->group);
	put_text(json, "parent", metric->parent);
	put_text(json, "core_type", metric->core_type);
	if (*metric->formula) {
		json_null(json, "refusal");
	} else {
		json_open(json, "refusal", '{');
		json_string(json, "cause", metric->cause);
		json_string(json, "fix", metric->fix);
		json_close(json, '}');
	}
	json_close(json, '}');
}

static void put_event(struct json *json, struct named_figure named)
{
	json_open_line(json, NULL, '{');
	json_string(json, "name", named.name);
	put_number(json, "sum", named.figure.value);
	put_spread(json, &named.figure);
	put_text(json, "unit", named.unit);
	json_boolean(json, "estimated", named.figure.estimated);
	json_close(json, '}');
}

static void put_summary(struct json *json, const struct region_table *table,
			const struct region_summary *summary)
{
	put_number(json, "calls", summary->calls.value);
	put_number(json, "seconds", summary->seconds.value);
	json_open_line(json, "thread_seconds", '{');
	put_spread(json, &summary->seconds);
	json_close(json, '}');
	json_unsigned(json, "threads", summary->threads);
	json_unsigned(json, "processes", summary->processes);
	json_boolean(json, "team", summary->team);
	put_number(json, "unsplit_percent", 100 * summary->mixed_part);
	json_open(json, "metrics", '[');
	for (size_t i = 0; i < table->metrics.count; i++)
		put_metric(json, &table->metrics.items[i], &summary->metrics[i]);
	json_close(json, ']');
	json_open(json, "events", '[');
	for (size_t i = 0; i < table->events.count; i++)
		put_event(json, event_figure(table, summary, i));
	json_close(json, ']');
}

static void put_part(struct json *json, const struct region_table *table,
		     const struct region_summary *part)
{
	json_open(json, NULL, '{');
	json_string(json, "host", part->process->host);
	json_integer(json, "pid", part->process->pid);
	put_number(json, "rank", part->process->rank >= 0 ? (double)part->process->rank : NAN);
	put_number(json, "tid", part->tid ? (double)part->tid : NAN);
	put_summary(json, table, part);
	json_close(json, '}');
}

/* On a hybrid CPU, that of the first core type that has any. */
static void put_advice(struct json *json, const struct region_table *table,
		       const struct region_summary *summary)
{
	const struct region_metric *metrics = table->metrics.items;
	char *advice = NULL;

	for (size_t i = 0; i < table->metrics.count && !advice; i++)
		if (i == 0 || metrics[i].core_type != metrics[i - 1].core_type)
			advice = region_advice(table, summary, metrics[i].core_type);
	json_string(json, "advice", advice);
	free(advice);
}

static void put_region(struct json *json, const struct region_table *table,
		       const struct timed_region *region)
{
	json_open(json, NULL, '{');
	json_string(json, "name", region->name);
	json_string(json, "path", region->path);
	json_string(json, "parent", region->parent ? region->parent->path : NULL);
	json_unsigned(json, "depth", region->depth);
	json_string(json, "command", table->command);
	json_unsigned(json, "unfinished", region->unfinished);
	put_summary(json, table, &region->summary);
	put_advice(json, table, &region->summary);
	if (region->parts.count) {
		json_open(json, "parts", '[');
		for (size_t i = 0; i < region->parts.count; i++)
			put_part(json, table, &region->parts.items[i]);
		json_close(json, ']');
	}
	json_close(json, '}');
}

void print_regions_json(struct json *json, const struct region_tables *tables)
{
	json_open(json, "regions", '[');
	for (size_t t = 0; t < tables->tables.count; t++)
		for (size_t r = 0; r < tables->tables.items[t]->regions.count; r++)
			put_region(json, tables->tables.items[t],
				   tables->tables.items[t]->regions.items[r]);
	json_close(json, ']');
}

static void put_change(struct json *json, const struct figure_change *change)
{
	json_open_line(json, NULL, '{');
	json_string(json, "kind", figure_kind_name(change->new.kind));
	json_string(json, "name", change->new.name);
	put_text(json, "core_type", change->new.core_type);
	put_text(json, "unit", change->new.unit);
	put_number(json, "old", change->old.figure.value);
	put_number(json, "new", change->new.figure.value);
	put_number(json, "change_percent", change->percent);
	json_boolean(json, "estimated",
		     change->old.figure.estimated || change->new.figure.estimated);
	json_close(json, '}');
}

void print_region_difference_json(struct json *json, const struct region_tables *old,
				  const struct region_tables *new)
{
	const figure_changes changes = compare_regions(old, new);

	json_open(json, "regions", '[');
	for (size_t i = 0; i < changes.count;) {
		const struct timed_region *region = changes.items[i].region;

		json_open(json, NULL, '{');
		json_string(json, "name", region->name);
		json_string(json, "path", region->path);
		json_open(json, "figures", '[');
		for (; i < changes.count && changes.items[i].region == region; i++)
			put_change(json, &changes.items[i]);
		json_close(json, ']');
		json_close(json, '}');
	}
	json_close(json, ']');
	free(changes.items);
}

/* With the comma after it. The apostrophe keeps a spreadsheet from taking it for a formula. */
static void put_field(FILE *out, const char *text)
{
	const bool quoted = text[strcspn(text, ",\"\r\n")] != '\0';

	fputs(quoted ? "\"" : "", out);
	if (*text && strchr("=+-@\t\r", *text))
		fputc('\'', out);
	for (; *text; text++) {
		if (*text == '"')
			fputc('"', out);
		fputc(*text, out);
	}
	fputs(quoted ? "\"," : ",", out);
}

static void put_number_field(FILE *out, double value)
{
	if (is_whole(value))
		fprintf(out, "%" PRId64, (int64_t)value);
	else if (isfinite(value))
		fprintf(out, "%.10g", value);
	fputc(',', out);
}

static void put_name_fields(FILE *out, const struct named_figure *named)
{
	put_field(out, figure_kind_name(named->kind));
	put_field(out, named->name);
	put_field(out, named->core_type);
	put_field(out, named->unit);
}

static void put_lines(FILE *out, const struct region_table *table,
		      const struct timed_region *region, const struct region_summary *summary)
{
	const struct region_process *process = summary->process;

	for (size_t i = 0; i < figure_count(table); i++) {
		const struct named_figure named = figure_at(table, summary, i);

		put_field(out, table->command);
		put_field(out, region->path);
		put_number_field(out, process && process->rank >= 0 ? (double)process->rank : NAN);
		put_number_field(out, process ? (double)process->pid : NAN);
		put_number_field(out, summary->tid ? (double)summary->tid : NAN);
		put_number_field(out, (double)summary->threads);
		put_name_fields(out, &named);
		put_number_field(out, named.figure.value);
		put_number_field(out, named.figure.min);
		put_number_field(out, named.figure.max);
		put_number_field(out, named.figure.imbalance);
		fprintf(out, "%d\n", named.figure.estimated);
	}
}

void print_regions_csv(FILE *out, const struct region_tables *tables)
{
	fputs("command,region,rank,pid,tid,threads,kind,name,core_type,unit,value,min,max,"
	      "imbalance,estimated\n",
	      out);
	for (size_t t = 0; t < tables->tables.count; t++) {
		const struct region_table *table = tables->tables.items[t];

		for (size_t r = 0; r < table->regions.count; r++) {
			const struct timed_region *region = table->regions.items[r];

			put_lines(out, table, region, &region->summary);
			for (size_t i = 0; i < region->parts.count; i++)
				put_lines(out, table, region, &region->parts.items[i]);
		}
	}
}

void print_region_difference_csv(FILE *out, const struct region_tables *old,
				 const struct region_tables *new)
{
	const figure_changes changes = compare_regions(old, new);

	fputs("region,kind,name,core_type,unit,old,new,change_percent,estimated\n", out);
	for (size_t i = 0; i < changes.count; i++) {
		const struct figure_change *change = &changes.items[i];

		put_field(out, change->region->path);
		put_name_fields(out, &change->new);
		put_number_field(out, change->old.figure.value);
		put_number_field(out, change->new.figure.value);
		put_number_field(out, change->percent);
		fprintf(out, "%d\n", change->old.figure.estimated || change->new.figure.estimated);
	}
	free(changes.items);
}
