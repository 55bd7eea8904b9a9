/* SPDX-License-Identifier: BSD-3-Clause */
/* Adds the threads' shares of each region up, and works its metrics out. */
#include "region_table.h"

#include <evfit.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "message.h"

#define CPU_TIME_EVENT "task-clock"
/* With more of a count from threads that were not told apart, the rest says little of balance. */
#define MOST_MIXED 0.5
#define USER_TIME_TOLERANCE 0.05
#define NEGLIGIBLE_WORK 0.05
#define LEAST_WORK_SECONDS 0.001

/* Some of a region's shares, in order of host and process. */
struct shares {
	struct thread_share *const *share;
	size_t count;
};

static const struct figure unknown = { NAN, NAN, NAN, NAN, false };

struct spread {
	struct figure figure;
	size_t count;
};

static void spread_add(struct spread *spread, double value)
{
	struct figure *figure = &spread->figure;

	figure->value += value;
	if (spread->count == 0 || value < figure->min)
		figure->min = value;
	if (spread->count == 0 || value > figure->max)
		figure->max = value;
	spread->count++;
}

static struct figure spread_figure(struct spread spread)
{
	struct figure figure = spread.figure;

	if (spread.count == 0 || isnan(figure.value))
		return unknown;
	figure.imbalance = 0;
	if (figure.max > figure.min && figure.value > 0)
		figure.imbalance = 100 * (figure.max * (double)spread.count / figure.value - 1);
	return figure;
}

/* For each nanosecond of the stays that had a turn on the counters. */
static double event_rate(struct shares shares, size_t event)
{
	double count = 0, time = 0;

	for (size_t i = 0; i < shares.count; i++) {
		const struct thread_count *part = &shares.share[i]->counts[event];

		count += part->count;
		time += part->enabled - part->missed;
	}
	return time > 0 ? count / time : NAN;
}

/* A thread that missed the event's turns gets the others' rate for its own time. */
static struct figure sum_over_threads(struct shares shares, size_t event, bool is_mixed)
{
	const double rate = event_rate(shares, event);
	struct spread spread = { .count = 0 };
	struct figure figure;
	double mixed = 0;

	for (size_t i = 0; i < shares.count; i++) {
		const struct thread_count *part = &shares.share[i]->counts[event];
		double count = part->count;

		if (part->missed > 0)
			count += round(rate * part->missed);
		spread.figure.estimated |= part->estimated;
		if (shares.share[i]->mixed)
			mixed += count;
		else
			spread_add(&spread, count);
	}
	figure = spread_figure(spread);
	if (spread.count == 0 || is_mixed || mixed > MOST_MIXED * (spread.figure.value + mixed))
		figure = unknown;
	figure.value = spread.figure.value + mixed;
	figure.estimated = spread.figure.estimated && !isnan(figure.value);
	return figure;
}

static size_t host_end(struct shares shares, size_t first)
{
	size_t end = first;

	while (end < shares.count &&
	       shares.share[end]->process->host == shares.share[first]->process->host)
		end++;
	return end;
}

/* Ranks on one host all see the same traffic, so each host gives its longest reading. */
static struct figure sum_over_hosts(struct shares shares, size_t event, double *seconds)
{
	struct spread spread = { .count = 0 };
	double all_seconds = 0;

	for (size_t first = 0, end; first < shares.count; first = end) {
		const struct thread_share *best = NULL;

		end = host_end(shares, first);
		for (size_t i = first; i < end; i++)
			if (!isnan(shares.share[i]->counts[event].count) &&
			    (!best || shares.share[i]->seconds > best->seconds))
				best = shares.share[i];
		if (!best)
			return unknown;
		spread_add(&spread, best->counts[event].count);
		spread.figure.estimated |= best->counts[event].estimated;
		all_seconds += best->seconds;
	}
	*seconds = all_seconds / (double)spread.count;
	return spread_figure(spread);
}

static struct figure range_over_threads(struct shares shares, size_t event)
{
	struct spread spread = { .count = 0 };
	struct figure figure;

	for (size_t i = 0; i < shares.count; i++)
		if (shares.share[i]->calls)
			spread_add(&spread, shares.share[i]->counts[event].count);
	figure = spread_figure(spread);
	if (spread.count > 1)
		figure.value = NAN;
	return figure;
}

struct change {
	int64_t time;
	int step;
};

static int by_time(const void *left, const void *right)
{
	const struct change *a = left, *b = right;

	return a->time != b->time ? ORDER(a->time, b->time) : ORDER(b->step, a->step);
}

/* On one host. Threads that were never in the region together took the sum of their times. */
static double least_elapsed(struct shares shares)
{
	ARRAY(struct change) changes = { 0 };
	int together = 0, most = 1;
	double seconds = 0;

	for (size_t i = 0; i < shares.count; i++) {
		if (!shares.share[i]->calls)
			continue;
		seconds += shares.share[i]->seconds;
		*APPEND(&changes) = (struct change){ shares.share[i]->first_begin, 1 };
		*APPEND(&changes) = (struct change){ shares.share[i]->last_end, -1 };
	}
	SORT(&changes, by_time);
	for (size_t i = 0; i < changes.count; i++) {
		together += changes.items[i].step;
		if (together > most)
			most = together;
	}
	free(changes.items);
	return seconds / most;
}

static void summarise_time(struct region_summary *summary, struct shares shares)
{
	struct spread calls = { .count = 0 }, seconds = { .count = 0 };

	for (size_t i = 0; i < shares.count; i++) {
		if (!shares.share[i]->calls)
			continue;
		spread_add(&calls, (double)shares.share[i]->calls);
		spread_add(&seconds, shares.share[i]->seconds);
	}
	summary->calls = spread_figure(calls);
	summary->seconds = spread_figure(seconds);
	summary->seconds.value = summary->seconds.max;
	/* One thread's clock says nothing of the balance of its team. */
	if (summary->team && calls.count == 1)
		summary->seconds.imbalance = NAN;
	if (calls.count == 0)
		summary->calls.value = 0;
	/* A member of a team is in the region for as long as the thread that opened it. */
	if (calls.count == 0 && shares.count && shares.share[0]->opener)
		summary->seconds.value = shares.share[0]->opener->seconds;
	for (size_t first = 0, end; calls.count && first < shares.count; first = end) {
		end = host_end(shares, first);
		summary->seconds.value =
			fmax(summary->seconds.value,
			     least_elapsed((struct shares){ shares.share + first, end - first }));
	}
}

static size_t find_event(const struct region_table *table, const char *label)
{
	size_t i = 0;

	while (i < table->events.count && strcmp(table->events.items[i].label, label) != 0)
		i++;
	return i;
}

/* The part of the CPU time that is of threads that were not told apart. */
static double mixed_part(const struct region_table *table, struct shares shares)
{
	const size_t event = find_event(table, CPU_TIME_EVENT);
	double all = 0, mixed = 0;

	for (size_t i = 0; event < table->events.count && i < shares.count; i++) {
		all += shares.share[i]->counts[event].count;
		if (shares.share[i]->mixed)
			mixed += shares.share[i]->counts[event].count;
	}
	return mixed > 0 ? mixed / all : 0;
}

/* Threads that hardly ran, such as an MPI library's, do not matter. */
static bool may_miss_work(const struct thread_share *main_share)
{
	const struct region_process *process = main_share->process;
	const double own = fmin(main_share->seconds, process->main_seconds);

	return process->others_seconds > fmax(NEGLIGIBLE_WORK * own, LEAST_WORK_SECONDS);
}

static void count_threads(const struct region_table *table, struct region_summary *summary,
			  struct shares shares)
{
	size_t team_sizes = 0;
	bool others_worked = false;

	summary->only_main = true;
	for (size_t i = 0; i < shares.count; i++) {
		const struct thread_share *share = shares.share[i];

		summary->processes += i == 0 || share->process != shares.share[i - 1]->process;
		summary->threads += !share->mixed;
		summary->only_main &= share->tid == share->process->pid;
		summary->team |= share->team_size > 0;
		team_sizes += share->team_size;
		others_worked |= may_miss_work(share);
	}
	summary->misses_threads = summary->only_main && !summary->team && others_worked;
	summary->mixed_part = mixed_part(table, shares);
	summary->mixed = summary->mixed_part > MOST_MIXED;
	if (summary->mixed && team_sizes > summary->threads)
		summary->threads = team_sizes;
}

static double user_seconds(struct shares shares)
{
	double sum = 0, error = 0;

	for (size_t i = 0; i < shares.count; i++) {
		sum += shares.share[i]->user_seconds;
		error += shares.share[i]->user_error;
	}
	return sum >= LEAST_USER_SECONDS && error <= USER_TIME_TOLERANCE * sum ? sum : NAN;
}

/* Returns how many. */
static size_t list_counts(const struct region_table *table, const struct region_summary *summary,
			  bool only_of_node, struct evfit_metric_count *counts)
{
	size_t count = 0;

	for (size_t i = 0; i < table->events.count; i++)
		if (!only_of_node || table->events.items[i].scope == EVENT_OF_NODE)
			counts[count++] =
				(struct evfit_metric_count){ table->events.items[i].label,
							     summary->events[i].value,
							     summary->events[i].estimated };
	return count;
}

/* `node_seconds` is how long the whole machine was counted, or not a number. */
static void evaluate_metrics(const struct region_table *table, struct region_summary *summary,
			     struct shares shares, double node_seconds)
{
	struct evfit_metric_count *counts = must(calloc(table->events.count + 1, sizeof(*counts)));
	const size_t cpu_time = find_event(table, CPU_TIME_EVENT);
	/* The operations of some threads over the memory traffic of all would be too few. */
	const bool is_partial = summary->misses_threads || summary->processes < table->processes;
	struct evfit_metric_inputs inputs = { .size = sizeof(inputs),
					      .counts = counts,
					      .cpu_seconds = NAN,
					      .user_seconds = user_seconds(shares) };

	if (cpu_time < table->events.count)
		inputs.cpu_seconds = summary->events[cpu_time].value / 1e9;
	for (size_t i = 0; i < table->metrics.count; i++) {
		const struct region_metric *metric = &table->metrics.items[i];
		struct evfit_metric_value result;

		summary->metrics[i] = unknown;
		inputs.count =
			list_counts(table, summary, metric->whole_socket && is_partial, counts);
		inputs.seconds = metric->whole_socket ? node_seconds : summary->seconds.value;
		if (!*metric->formula || (metric->whole_socket && isnan(node_seconds)) ||
		    evfit_metric_evaluate(metric->formula, &inputs, &result) != EVFIT_OK)
			continue;
		summary->metrics[i].value = result.value;
		summary->metrics[i].estimated = result.estimated;
	}
	free(counts);
}

/* What the whole machine did belongs to no rank or thread, so only the `whole` has it. */
static struct region_summary summarise(const struct region_table *table, struct shares shares,
				       bool whole)
{
	struct region_summary summary = {
		.events = must(calloc(table->events.count + 1, sizeof(struct figure))),
		.metrics = must(calloc(table->metrics.count + 1, sizeof(struct figure))),
	};
	double node_seconds = NAN;

	count_threads(table, &summary, shares);
	summarise_time(&summary, shares);
	for (size_t i = 0; i < table->events.count; i++) {
		const enum event_scope scope = table->events.items[i].scope;

		if (shares.count == 0 || (scope == EVENT_OF_NODE && !whole))
			summary.events[i] = unknown;
		else if (scope == EVENT_OF_NODE)
			summary.events[i] = sum_over_hosts(shares, i, &node_seconds);
		else if (scope == EVENT_OF_OTHER)
			summary.events[i] = range_over_threads(shares, i);
		else
			summary.events[i] = sum_over_threads(shares, i, summary.mixed);
	}
	evaluate_metrics(table, &summary, shares, node_seconds);
	return summary;
}

static int by_place(const void *left, const void *right)
{
	const struct thread_share *a = *(struct thread_share *const *)left;
	const struct thread_share *b = *(struct thread_share *const *)right;

	if (a->process->host != b->process->host)
		return strcmp(a->process->host, b->process->host);
	if (a->process->rank != b->process->rank)
		return ORDER(a->process->rank, b->process->rank);
	if (a->process->pid != b->process->pid)
		return ORDER(a->process->pid, b->process->pid);
	if (a->process != b->process)
		return ORDER((uintptr_t)a->process, (uintptr_t)b->process);
	return a->mixed != b->mixed ? ORDER(a->mixed, b->mixed) : ORDER(a->tid, b->tid);
}

static void add_part(const struct region_table *table, struct timed_region *region,
		     struct shares shares, int64_t tid)
{
	struct region_summary *part = APPEND(&region->parts);

	*part = summarise(table, shares, false);
	part->process = shares.share[0]->process;
	part->tid = tid;
}

/* A process whose threads were not told apart stays whole. */
static void split_region(const struct region_table *table, struct timed_region *region,
			 enum region_split split)
{
	struct thread_share *const *all = region->shares.items;

	for (size_t first = 0; first < region->shares.count;) {
		struct shares process = { all + first, 0 };

		while (first < region->shares.count &&
		       all[first]->process == process.share[0]->process) {
			process.count++;
			first++;
		}
		if (split == SPLIT_BY_RANK || mixed_part(table, process) > MOST_MIXED) {
			add_part(table, region, process, 0);
			continue;
		}
		for (size_t i = 0; i < process.count; i++)
			add_part(table, region, (struct shares){ process.share + i, 1 },
				 process.share[i]->tid);
	}
}

/* NOLINTNEXTLINE(misc-no-recursion): the reader limits the depth */
static void summarise_below(struct region_table *table, const struct timed_region *parent,
			    enum region_split split)
{
	for (size_t i = 0; i < parent->children.count; i++) {
		struct timed_region *region = parent->children.items[i];

		*APPEND(&table->regions) = region;
		SORT(&region->shares, by_place);
		region->summary = summarise(
			table, (struct shares){ region->shares.items, region->shares.count }, true);
		if (split != SPLIT_NONE)
			split_region(table, region, split);
		summarise_below(table, region, split);
	}
}

void region_tables_summarise(struct region_tables *tables, enum region_split split)
{
	for (size_t i = 0; i < tables->tables.count; i++)
		summarise_below(tables->tables.items[i], &tables->tables.items[i]->root, split);
}

bool is_shown_event(const struct region_table *table, const struct region_event *event)
{
	for (size_t i = 0; !event->requested && i < table->metrics.count; i++)
		if (*table->metrics.items[i].formula)
			return false;
	return true;
}

char *region_advice(const struct region_table *table, const struct region_summary *summary,
		    const char *core_type)
{
	ARRAY(struct evfit_metric_result) results = { 0 };
	const enum evfit_measured measured =
		summary->team ? EVFIT_MEASURED_TEAM_REGION : EVFIT_MEASURED_REGION;
	char text[1024];
	bool found;

	for (size_t i = 0; i < table->metrics.count; i++)
		if (strcmp(table->metrics.items[i].core_type, core_type) == 0)
			*APPEND(&results) =
				(struct evfit_metric_result){ table->metrics.items[i].name,
							      summary->metrics[i].value };
	found = evfit_metric_advice(results.items, results.count, table->command, measured, text,
				    sizeof(text));
	free(results.items);
	return found ? format_text("%s", text) : NULL;
}

static void summary_free(struct region_summary *summary)
{
	free(summary->events);
	free(summary->metrics);
}

/* NOLINTNEXTLINE(misc-no-recursion): the reader limits the depth */
static void region_free(struct timed_region *region)
{
	for (size_t i = 0; i < region->children.count; i++)
		region_free(region->children.items[i]);
	for (size_t i = 0; i < region->shares.count; i++)
		free(region->shares.items[i]->counts);
	for (size_t i = 0; i < region->parts.count; i++)
		summary_free(&region->parts.items[i]);
	summary_free(&region->summary);
	free(region->children.items);
	free(region->shares.items);
	free(region->parts.items);
}

void region_tables_free(struct region_tables *tables)
{
	for (size_t i = 0; i < tables->tables.count; i++) {
		struct region_table *table = tables->tables.items[i];

		region_free(&table->root);
		free(table->events.items);
		free(table->metrics.items);
		free(table->notes.items);
		free(table->regions.items);
	}
	free(tables->tables.items);
	table_free(&tables->index);
}
