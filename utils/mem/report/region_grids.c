/* SPDX-License-Identifier: BSD-3-Clause */
/* The tables of regions that people read, as text or in a page. */
#include "region_grids.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "columns.h"
#include "message.h"
#include "region_figures.h"
#include "terminal.h"

/* A region, or one of its ranks or threads. */
struct region_line {
	const struct timed_region *region;
	const struct region_summary *summary;
};

struct view {
	FILE *out;
	grid_printer *print;
	const struct region_table *table;
	ARRAY(struct region_line) lines;
	bool has_estimates, has_gaps;
};

static struct label number_label(double value, const char *unit, enum figure_kind kind)
{
	if (isnan(value))
		return format_label("-");
	if (kind == FIGURE_TIME)
		return duration_label((uint64_t)fmin(fmax(value, 0) * 1e9, 0x1p63));
	if (strcmp(unit, "%") == 0)
		return format_label("%.1f%%", value);
	if (fabs(value) < 0x1p63 && (fabs(value) >= 1000 || (kind != FIGURE_METRIC && !*unit)))
		return format_label("%s", group_digits(llround(value)).text);
	return format_label(fabs(value) >= 1 ? "%.2f" : "%.3g", value);
}

static void add_number(struct grid *grid, const struct named_figure *named, double value)
{
	grid_add_cell(grid, "%s%s", named->figure.estimated && !isnan(value) ? "~" : "",
		      number_label(value, named->unit, named->kind).text);
}

static void add_value(struct view *view, struct grid *grid, const struct named_figure *named)
{
	view->has_estimates |= named->figure.estimated;
	view->has_gaps |= isnan(named->figure.value);
	add_number(grid, named, named->figure.value);
}

static void add_imbalance(struct grid *grid, const struct region_summary *summary,
			  const struct figure *figure)
{
	if (summary->threads <= 1 && !summary->mixed)
		grid_add_cell(grid, "%s", "");
	else if (isnan(figure->imbalance))
		grid_add_cell(grid, "-");
	else
		grid_add_cell(grid, "%.0f%%", figure->imbalance);
}

static void add_figure_name(struct grid *grid, const struct named_figure *named)
{
	const bool has_unit = *named->unit && strcmp(named->unit, "%") != 0;

	if (has_unit && named->kind != FIGURE_TIME)
		grid_add_cell(grid, "%s (%s)", named->name, named->unit);
	else
		grid_add_cell(grid, "%s", named->name);
}

static void begin_grid(struct grid *grid, char *title)
{
	*grid = (struct grid){ .name_columns = 1 };
	grid->title = title;
	grid_add_row(grid, 0);
	grid_add_cell(grid, "Region");
}

static void begin_row(struct grid *grid, const struct region_line *line)
{
	const struct region_summary *summary = line->summary;
	const struct region_process *process = summary->process;
	struct label place;

	grid_add_row(grid, line->region->depth + (process != NULL));
	if (!process) {
		grid_add_cell(grid, "%s", line->region->name);
		return;
	}
	place = process->rank >= 0 ? format_label("rank %" PRId64, process->rank)
				   : format_label("pid %" PRId64, process->pid);
	if (summary->tid)
		grid_add_cell(grid, "[%s, thread %" PRId64 "]", place.text, summary->tid);
	else if (summary->threads == 0)
		grid_add_cell(grid, "[%s, not told apart]", place.text);
	else
		grid_add_cell(grid, "[%s]", place.text);
}

static void add_coverage(struct grid *grid, const struct region_summary *summary)
{
	struct label where = { "" };

	if (summary->processes > 1)
		where = format_label(" in %zu processes", summary->processes);
	if (summary->processes == 0 || summary->tid || summary->threads == 0)
		grid_add_cell(grid, "%s", "");
	else if (summary->team && summary->mixed)
		grid_add_cell(grid, "whole team%s", where.text);
	else if (summary->team)
		grid_add_cell(grid, "team of %zu%s", summary->threads, where.text);
	else if (summary->only_main)
		grid_add_cell(grid, "main thread%s", where.text);
	else
		grid_add_cell(grid, "%zu thread%s%s", summary->threads,
			      summary->threads == 1 ? "" : "s", where.text);
}

static bool has_several_threads(const struct region_table *table)
{
	for (size_t i = 0; i < table->regions.count; i++)
		if (table->regions.items[i]->summary.threads > 1)
			return true;
	return false;
}

static void print_overview(struct view *view)
{
	const bool several = has_several_threads(view->table);
	struct grid grid;

	begin_grid(&grid, format_text("Regions of %s", view->table->command));
	grid.name_columns++;
	grid_add_cell(&grid, "Covers");
	grid_add_cell(&grid, "Calls");
	grid_add_cell(&grid, "Time");
	if (several)
		grid_add_cell(&grid, "Imbalance");
	for (size_t i = 0; i < view->lines.count; i++) {
		const struct region_summary *summary = view->lines.items[i].summary;

		begin_row(&grid, &view->lines.items[i]);
		add_coverage(&grid, summary);
		grid_add_cell(&grid, "%s",
			      number_label(summary->calls.value, "", FIGURE_CALLS).text);
		grid_add_cell(&grid, "%s",
			      number_label(summary->seconds.value, "", FIGURE_TIME).text);
		if (several)
			add_imbalance(&grid, summary, &summary->seconds);
	}
	view->print(view->out, &grid);
}

/* The metrics of a group, for one core type and one level of top-down, share a table. */
static bool share_a_table(const struct region_metric *a, const struct region_metric *b)
{
	return *a->formula && *b->formula && a->group == b->group && a->core_type == b->core_type &&
	       !*a->parent == !*b->parent;
}

static const struct timed_region *slowest_region(const struct region_table *table)
{
	const struct timed_region *slowest = NULL;
	double most = -INFINITY;

	for (size_t i = 0; i < table->regions.count; i++) {
		const struct timed_region *region = table->regions.items[i];
		double own = region->summary.seconds.value;

		for (size_t k = 0; k < region->children.count; k++)
			own -= fmax(region->children.items[k]->summary.seconds.value, 0);
		if (own > most) {
			slowest = region;
			most = own;
		}
	}
	return slowest;
}

static void add_advice(struct grid *grid, const struct region_table *table, const char *core_type)
{
	const struct timed_region *region = slowest_region(table);
	char *advice = region ? region_advice(table, &region->summary, core_type) : NULL;

	if (!advice)
		return;
	advice[0] = (char)tolower((unsigned char)advice[0]);
	*APPEND(&grid->sentences) =
		format_text("In %s, where most time goes, %s", region->path, advice);
	free(advice);
}

static void add_to_bar(struct grid *grid, const struct named_figure *named)
{
	static const char *const segments[BAR_SEGMENTS] = { "retiring", "frontend_bound",
							    "bad_speculation", "backend_bound",
							    "smt_contention" };

	for (size_t i = 0; i < BAR_SEGMENTS; i++) {
		if (strcmp(named->name, segments[i]) != 0)
			continue;
		grid->legend[i] = segments[i];
		grid->rows.items[grid->rows.count - 1].bar[i] = named->figure.value;
	}
}

static char *metrics_title(const struct region_metric *metric)
{
	return format_text("%s%s%s%s", *metric->group ? metric->group : "metrics",
			   *metric->parent ? ", level 2" : "", *metric->core_type ? ", on " : "",
			   metric->core_type);
}

static void print_metrics_like(struct view *view, const struct region_metric *first)
{
	const struct region_table *table = view->table;
	const struct region_metric *metrics = table->metrics.items;
	struct grid grid;

	begin_grid(&grid, metrics_title(first));
	for (size_t i = 0; i < table->metrics.count; i++) {
		const struct named_figure named =
			metric_figure(table, view->lines.items->summary, i);

		if (share_a_table(first, &metrics[i]))
			add_figure_name(&grid, &named);
	}
	for (size_t line = 0; line < view->lines.count; line++) {
		begin_row(&grid, &view->lines.items[line]);
		for (size_t i = 0; i < table->metrics.count; i++) {
			const struct named_figure named =
				metric_figure(table, view->lines.items[line].summary, i);

			if (!share_a_table(first, &metrics[i]))
				continue;
			add_value(view, &grid, &named);
			add_to_bar(&grid, &named);
		}
	}
	if (strcmp(first->group, "topdown") == 0 && !*first->parent)
		add_advice(&grid, table, first->core_type);
	view->print(view->out, &grid);
}

static void print_metrics(struct view *view)
{
	const struct region_metric *metrics = view->table->metrics.items;

	for (size_t i = 0; i < view->table->metrics.count; i++) {
		size_t first = 0;

		while (first < i && !share_a_table(&metrics[first], &metrics[i]))
			first++;
		if (first == i && *metrics[i].formula)
			print_metrics_like(view, &metrics[i]);
	}
}

/* With one thread an event has one figure, so the events can stand side by side. */
static void print_events_together(struct view *view)
{
	const struct region_table *table = view->table;
	struct grid grid;

	begin_grid(&grid, format_text("events"));
	for (size_t line = 0; line <= view->lines.count; line++) {
		const struct region_line *row = &view->lines.items[line ? line - 1 : 0];

		if (line)
			begin_row(&grid, row);
		for (size_t i = 0; i < table->events.count; i++) {
			const struct named_figure named = event_figure(table, row->summary, i);

			if (named.shown && line)
				add_value(view, &grid, &named);
			else if (named.shown)
				add_figure_name(&grid, &named);
		}
	}
	view->print(view->out, &grid);
}

static void print_event(struct view *view, size_t event)
{
	static const char *const headings[] = { "Sum", "Min", "Max", "Imbalance" };
	const struct region_event *about = &view->table->events.items[event];
	struct grid grid;

	begin_grid(&grid,
		   format_text("%s%s%s%s", about->label, *about->unit ? ", in " : "", about->unit,
			       about->scope == EVENT_OF_NODE ? ", over hosts" : ""));
	for (size_t i = 0; i < sizeof(headings) / sizeof(headings[0]); i++)
		grid_add_cell(&grid, "%s", headings[i]);
	for (size_t line = 0; line < view->lines.count; line++) {
		const struct named_figure named =
			event_figure(view->table, view->lines.items[line].summary, event);

		begin_row(&grid, &view->lines.items[line]);
		add_value(view, &grid, &named);
		add_number(&grid, &named, named.figure.min);
		add_number(&grid, &named, named.figure.max);
		add_imbalance(&grid, view->lines.items[line].summary, &named.figure);
	}
	view->print(view->out, &grid);
}

static void print_events(struct view *view)
{
	const struct region_table *table = view->table;
	const bool several = has_several_threads(table);

	for (size_t i = 0; i < table->events.count; i++) {
		if (!is_shown_event(table, &table->events.items[i]))
			continue;
		if (!several) {
			print_events_together(view);
			return;
		}
		print_event(view, i);
	}
}

/* With its core type, where another type has the metric. The caller frees it. */
static char *refused_name(const struct region_table *table, const struct region_metric *metric)
{
	for (size_t i = 0; i < table->metrics.count; i++)
		if (table->metrics.items[i].name == metric->name &&
		    *table->metrics.items[i].formula)
			return format_text("%s on %s", metric->name, metric->core_type);
	return format_text("%s", metric->name);
}

/* Metrics that are refused for one cause are named together. */
static void note_refusals(struct grid *grid, const struct region_table *table)
{
	const struct region_metric *metrics = table->metrics.items;
	struct table seen = { 0 };

	for (size_t i = 0; i < table->metrics.count; i++) {
		const void *const name_key[] = { metrics[i].cause, metrics[i].name };
		size_t *place;
		bool added;
		char *name;

		table_get(&seen, name_key, sizeof(name_key), 0, &added);
		if (*metrics[i].formula || !added)
			continue;
		name = refused_name(table, &metrics[i]);
		place = table_get(&seen, name_key, sizeof(name_key[0]), sizeof(*place), &added);
		if (added || *place >= grid->sentences.count) {
			*place = grid->sentences.count;
			*APPEND(&grid->sentences) = format_text("No %s: %s. Fix: %s.", name,
								metrics[i].cause, metrics[i].fix);
		} else {
			char *sentence = grid->sentences.items[*place];
			const size_t end = strcspn(sentence, ":");

			grid->sentences.items[*place] =
				format_text("%.*s, %s%s", (int)end, sentence, name, sentence + end);
			free(sentence);
		}
		free(name);
	}
	table_free(&seen);
}

static void note_threads(struct grid *grid, const struct region_table *table)
{
	bool misses_threads = false, mixed = false;

	for (size_t i = 0; i < table->regions.count; i++) {
		const struct timed_region *region = table->regions.items[i];

		misses_threads |= region->summary.misses_threads;
		mixed |= region->summary.mixed;
		if (region->summary.mixed_part > 0 && !region->summary.mixed)
			*APPEND(&grid->sentences) =
				format_text("%s: %.1f%% of its CPU time came while threads were "
					    "starting. That is "
					    "in its sums, but in no minimum, maximum or imbalance.",
					    region->path, 100 * region->summary.mixed_part);
		if (region->unfinished)
			*APPEND(&grid->sentences) =
				format_text("%s was begun and not ended %" PRIu64
					    " time%s. Such calls are left out.",
					    region->path, region->unfinished,
					    region->unfinished == 1 ? "" : "s");
	}
	if (misses_threads)
		*APPEND(&grid->sentences) = format_text(
			"Some regions cover only the main thread, though other threads ran. To "
			"count those there too, use 'evfit run --team'.");
	if (mixed)
		*APPEND(&grid->sentences) = format_text("'Whole team' means that threads started "
							"within the region. The sums include "
							"them, but cannot be split by thread.");
}

static void print_notes(struct view *view)
{
	struct grid grid = { 0 };

	note_refusals(&grid, view->table);
	note_threads(&grid, view->table);
	if (view->has_estimates)
		*APPEND(&grid.sentences) = format_text(
			"A ~ marks an estimate: the events took turns on the counters, for a few "
			"milliseconds each. It is rough for a region with little time in all.");
	if (view->has_gaps)
		*APPEND(&grid.sentences) = format_text(
			"A - stands where there is no right number: an event was not counted, a "
			"divisor is 0, the counts contradict each other, the calls are too short "
			"for the metric, or it needs the counts of every thread and rank.");
	for (size_t i = 0; i < view->table->notes.count; i++)
		*APPEND(&grid.sentences) = format_text("%s", view->table->notes.items[i]);
	if (grid.sentences.count == 0)
		return;
	grid.title = format_text("Notes");
	view->print(view->out, &grid);
}

void print_region_grids(FILE *out, const struct region_tables *tables, grid_printer *print)
{
	for (size_t t = 0; t < tables->tables.count; t++) {
		struct view view = { .out = out, .print = print, .table = tables->tables.items[t] };

		for (size_t r = 0; r < view.table->regions.count; r++) {
			const struct timed_region *region = view.table->regions.items[r];

			*APPEND(&view.lines) = (struct region_line){ region, &region->summary };
			for (size_t i = 0; i < region->parts.count; i++)
				*APPEND(&view.lines) =
					(struct region_line){ region, &region->parts.items[i] };
		}
		if (view.lines.count == 0)
			continue;
		print_overview(&view);
		print_metrics(&view);
		print_events(&view);
		print_notes(&view);
		free(view.lines.items);
	}
}

static void add_change(struct grid *grid, const struct figure_change *change, bool starts_region)
{
	const double points = change->new.figure.value - change->old.figure.value;

	grid_add_row(grid, 0);
	grid_add_cell(grid, "%s", starts_region ? change->region->path : "");
	if (*change->new.core_type)
		grid_add_cell(grid, "%s on %s", change->new.name, change->new.core_type);
	else
		add_figure_name(grid, &change->new);
	add_number(grid, &change->old, change->old.figure.value);
	add_number(grid, &change->new, change->new.figure.value);
	if (strcmp(change->new.unit, "%") == 0 && !isnan(points))
		grid_add_cell(grid, "%+.1f points", points);
	else if (isnan(change->percent))
		grid_add_cell(grid, "-");
	else
		grid_add_cell(grid, "%+.1f%%", change->percent);
}

void print_region_difference_grid(FILE *out, const struct region_tables *old,
				  const struct region_tables *new, grid_printer *print)
{
	static const char *const headings[] = { "Figure", "Before", "After", "Change" };
	const figure_changes changes = compare_regions(old, new);
	const struct timed_region *last = NULL;
	struct grid grid;

	if (changes.count == 0)
		return;
	begin_grid(&grid, format_text("Regions, before and after"));
	grid.name_columns++;
	for (size_t i = 0; i < sizeof(headings) / sizeof(headings[0]); i++)
		grid_add_cell(&grid, "%s", headings[i]);
	for (size_t i = 0; i < changes.count; i++) {
		if (!changes.items[i].old.shown && !changes.items[i].new.shown)
			continue;
		add_change(&grid, &changes.items[i], changes.items[i].region != last);
		last = changes.items[i].region;
	}
	print(out, &grid);
	free(changes.items);
}
