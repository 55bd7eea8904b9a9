/* SPDX-License-Identifier: BSD-3-Clause */
/* The report of evfit stat in perf stat's layout, with notes below. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "derived.h"
#include "message.h"
#include "metric_view.h"
#include "output.h"
#include "terminal.h"

/* perf stat's columns, from where the count begins. */
enum {
	VALUE_WIDTH = 18,
	UNIT_WIDTH = 4,
	RATIO_COLUMN = 57,
	MARK_COLUMN = 90,
	INTERVALS_A_HEADING = 25,
};

#define ESTIMATE "an estimate: scaled up from the share of the time in parentheses"

struct line {
	struct output *output;
	FILE *file;
	int column;
};

static void move_to(struct line *line, int column)
{
	line->column +=
		fprintf(line->file, "%*s", column > line->column ? column - line->column : 1, "");
}

static struct line begin_line(struct output *output, const struct results *results, size_t scope,
			      double time)
{
	const char *name = results->targets->scopes.word[scope];
	const char *hyphen = strrchr(name, '-');

	if (!isnan(time))
		fprintf(output->file, "%16.9f ", time);
	if (!isnan(time) && output->mark[0])
		fprintf(output->file, "%-10s", output->mark);
	if (hyphen)
		fprintf(output->file, "%16.*s%-9s", (int)(hyphen - name), name, hyphen);
	else if (*name)
		fprintf(output->file, "%16s%9s", name, "");
	return (struct line){ output, output->file, 0 };
}

static void print_note(struct line *line, const char *note)
{
	const size_t number = words_intern(&line->output->notes, note) + 1;

	move_to(line, MARK_COLUMN);
	fputs(style_on(line->file, STYLE_WARNING), line->file);
	line->column += fprintf(line->file, "[%zu]", number);
	fputs(style_off(line->file), line->file);
}

static void print_refusal_note(struct line *line, const struct evfit_refusal *refusal)
{
	char *text = refusal_text(refusal);

	print_note(line, text);
	free(text);
}

static const char *absence(const struct evfit_refusal *refusal)
{
	if (refusal->status == EVFIT_OK)
		return "<not counted>";
	if (refusal->status == EVFIT_EPERMISSION || refusal->status == EVFIT_EUNAUTHORISED)
		return "<not permitted>";
	return "<not supported>";
}

static char *with_cents(double value)
{
	const int64_t cents = llround(fabs(value) * 100);

	return format_text("%s%s.%02d", value < 0 && cents ? "-" : "",
			   group_digits(cents / 100).text, (int)(cents % 100));
}

static void print_value(struct line *line, const char *value, const char *unit, const char *name)
{
	line->column =
		fprintf(line->file, "%*s %-*s %s", VALUE_WIDTH, value, UNIT_WIDTH, unit, name);
}

static void print_count(struct line *line, const struct counter *counter, const struct cell *cell)
{
	double factor;
	const char *unit = unit_of(counter, &factor);
	char *text;

	if (isnan(cell_count(cell)))
		text = must(strdup(absence(&counter->refusal)));
	else if (factor != floor(factor))
		text = with_cents(cell_count(cell) * factor);
	else
		text = must(strdup(group_digits(llroundl(cell->count.value * factor)).text));
	print_value(line, text, unit, counter->label ? counter->label : counter->name);
	free(text);
}

static void print_ratio(struct line *line, struct ratio ratio)
{
	const char *after = ratio.decimals < 3 ? " " : "";

	if (!ratio.name)
		return;
	move_to(line, RATIO_COLUMN);
	line->column += fprintf(line->file, "# %*.*f%s %s", 5 + ratio.decimals, ratio.decimals,
				ratio.shown, ratio.percent ? "%" : after, ratio.label);
}

/* A clock counts all time whatever its domain, so these two remarks would cancel out. */
static bool is_moot(const struct counter *counter, const struct evfit_remark *remark)
{
	return is_clock(counter) && !strchr(counter->name, ':') &&
	       (strcmp(remark->rule, "paranoid-user-only") == 0 ||
		strcmp(remark->rule, "clock-ignores-domain") == 0);
}

static void print_remarks(struct line *line, const struct counter *counter,
			  const struct evfit_remark *remark)
{
	for (; remark; remark = remark->next)
		if (!is_moot(counter, remark))
			print_note(line, remark->reason);
}

static void print_marks(struct line *line, const struct counter *counter, const struct cell *cell)
{
	if (is_refused(counter)) {
		print_refusal_note(line, &counter->refusal);
		return;
	}
	if (cell->count.samples > 1 && !isnan(cell_count(cell))) {
		move_to(line, MARK_COLUMN);
		line->column +=
			fprintf(line->file, "( +-%6.2f%% )", mean_error_percent(&cell->count));
	}
	if (cell->running.value < cell->enabled.value) {
		const double share = (double)(cell->running.value / cell->enabled.value);

		/* Rounded, 99.999% would claim the whole time. */
		move_to(line, MARK_COLUMN);
		line->column += fprintf(line->file, "(%.2f%%)", fmin(100 * share, 99.99));
	}
	if (isnan(cell_count(cell))) {
		print_note(line, why_not_counted(line->output, counter, cell));
		return;
	}
	if (cell->estimated)
		print_note(line, ESTIMATE);
	print_remarks(line, counter, counter->decision->moves);
	print_remarks(line, counter, counter->decision->notes);
}

static void print_counters(struct output *output, const struct results *results, double time)
{
	for (size_t i = 0; i < results->counters->count; i++) {
		for (size_t scope = 0; scope < results->targets->scopes.count; scope++) {
			const struct counter *counter = &results->counters->list[i];
			const struct cell *cell = &results_row(results, scope)[i];
			struct line line;

			if (!shows_counter(output, results, scope, i))
				continue;
			line = begin_line(output, results, scope, time);
			print_count(&line, counter, cell);
			print_ratio(&line, ratio_beside(results, scope, i));
			print_marks(&line, counter, cell);
			fputc('\n', output->file);
		}
	}
}

static void print_metric_marks(struct line *line, const struct results *results,
			       const struct evfit_metric *metric, struct evfit_metric_value result)
{
	if (!metric->formula)
		print_refusal_note(line, &metric->refusal);
	else if (!isfinite(result.value))
		print_note(line, why_no_value(results, metric));
	else if (result.estimated)
		print_note(line, "an estimate: its events took turns on the counters");
	if (isfinite(result.value) && metric->note)
		print_note(line, metric->note);
}

static int metric_unit_width(const struct results *results)
{
	const struct evfit_metric *metric;
	size_t width = UNIT_WIDTH;

	for (size_t i = 0; (metric = metric_at(results, i)); i++)
		if (strlen(metric->unit) > width)
			width = strlen(metric->unit);
	return (int)width;
}

/* A small value keeps two digits, unless it is a share of a whole. */
static char *metric_text(const struct evfit_metric *metric, double value)
{
	if (value == 0 || fabs(value) >= 0.1 || strcmp(metric->unit, "%") == 0)
		return with_cents(value);
	return format_text("%.*f", (int)fmin(9, 1 - floor(log10(fabs(value)))), value);
}

static void print_metric(struct line *line, const struct results *results,
			 const struct evfit_metric *metric, struct evfit_metric_value result)
{
	char *title = metric_title(metric);
	char *name = format_text("%s%s", metric->parent ? "  " : "", title);
	char *value = isfinite(result.value) ? metric_text(metric, result.value) : NULL;

	line->column = fprintf(line->file, "%*s %-*s %s", VALUE_WIDTH,
			       value ? value : absence(&metric->refusal),
			       metric_unit_width(results), metric->unit,
			       results->counters->default_metrics ? metric->description : name);
	print_metric_marks(line, results, metric, result);
	fputc('\n', line->file);
	free(value);
	free(name);
	free(title);
}

/* Nobody asked for these by name, so one line tells why some are missing. */
static void print_missing_defaults(struct output *output, const struct results *results)
{
	struct line line = { output, output->file, 0 };
	const struct evfit_metric *metric = missing_default_metric(results);

	if (!metric)
		return;
	print_value(&line, absence(&metric->refusal), "", "IBM's other metrics");
	print_refusal_note(&line, &metric->refusal);
	fputc('\n', output->file);
}

static void print_metrics(struct output *output, const struct results *results, double time)
{
	const struct evfit_metric *metric;

	for (size_t scope = 0; scope < results->targets->scopes.count; scope++) {
		const char *gap = isnan(time) ? "\n" : "";

		for (size_t i = 0; (metric = metric_at(results, i)); i++) {
			const struct evfit_metric_value result =
				metric_value(results, scope, metric);
			struct line line;

			if (!shows_metric(results, scope, metric, result.value))
				continue;
			fputs(gap, output->file);
			gap = "";
			line = begin_line(output, results, scope, time);
			print_metric(&line, results, metric, result);
		}
	}
}

static bool same_core_type(const struct evfit_metric *a, const struct evfit_metric *b)
{
	return strcmp(a->core_type ? a->core_type : "", b->core_type ? b->core_type : "") == 0;
}

static void advise(struct output *output, const struct results *results, const char *command,
		   const struct evfit_metric *model)
{
	struct evfit_metric_result *values = NULL;
	const struct evfit_metric *metric;
	size_t count = 0;
	char text[1024];

	for (size_t i = 0; (metric = metric_at(results, i)); i++) {
		if (!same_core_type(metric, model))
			continue;
		values = must(reallocarray(values, count + 1, sizeof(*values)));
		values[count++] =
			(struct evfit_metric_result){ metric->name,
						      metric_value(results, 0, metric).value };
	}
	if (evfit_metric_advice(values, count, command, EVFIT_MEASURED_PROGRAM, text,
				sizeof(text))) {
		const int column =
			fprintf(output->file, "\n %s%s", model->core_type ? model->core_type : "",
				model->core_type ? ": " : "");

		print_folded(output->file, column - 1, text);
	}
	free(values);
}

/* Once for each core type. */
static void print_advice(struct output *output, const struct results *results, const char *command)
{
	const struct evfit_metric *metric;

	for (size_t i = 0; (metric = metric_at(results, i)); i++) {
		size_t first = 0;

		while (!same_core_type(metric_at(results, first), metric))
			first++;
		if (first == i)
			advise(output, results, command, metric);
	}
}

static void print_heading(const struct output *output, const struct results *results,
			  const char *command)
{
	const struct stat_options *options = output->options;
	FILE *file = output->file;

	fputs("\n Performance counter stats for ", file);
	if (options->pid_text)
		fprintf(file, "process id '%s'", options->pid_text);
	else if (options->cpu_text)
		fprintf(file, "'CPU(s) %s'", options->cpu_text);
	else
		fprintf(file, "'%s'", options->all_cpus ? "system wide" : command);
	if (results->seconds.samples > 1)
		fprintf(file, " (%" PRIu64 " runs)", results->seconds.samples);
	if (output->rank >= 0)
		fprintf(file, " (rank %ld on %s)", output->rank, output->host);
	fputs(":\n\n", file);
}

static void print_times(FILE *file, const struct results *results)
{
	const double seconds = mean_value(&results->seconds);
	const double error = mean_error(&results->seconds);

	if (results->seconds.samples > 1) {
		/* Three digits of the error. */
		const int decimals = (int)fmin(9, fmax(0, ceil(-log10(error)) + 2));

		fprintf(file, "\n%*.*f +- %.*f seconds time elapsed  ( +-%6.2f%% )\n\n",
			VALUE_WIDTH, decimals, seconds, decimals, error,
			mean_error_percent(&results->seconds));
		return;
	}
	fprintf(file, "\n%*.9f seconds time elapsed\n\n", VALUE_WIDTH, seconds);
	if (results->user_seconds.samples)
		fprintf(file, "%*.9f seconds user\n%*.9f seconds sys\n\n", VALUE_WIDTH,
			mean_value(&results->user_seconds), VALUE_WIDTH,
			mean_value(&results->system_seconds));
}

static void print_notes(const struct output *output, const char *margin)
{
	for (size_t i = 0; i < output->notes.count; i++)
		print_folded(output->file, fprintf(output->file, "%s [%zu] ", margin, i + 1),
			     output->notes.word[i]);
}

static void print_interval(struct output *output, const struct results *results, double time)
{
	if (output->intervals % INTERVALS_A_HEADING == 0)
		fprintf(output->file, "#           time %s%s            counts unit events\n",
			output->mark[0] ? "rank      " : "",
			output->options->per_thread ? "            comm-pid     " : "");
	print_counters(output, results, time);
	print_metrics(output, results, time);
}

static void print_total(struct output *output, const struct results *results, int exit_status)
{
	struct words words = { output->options->command, 0 };
	char *command;

	(void)exit_status;
	if (output->intervals) {
		print_notes(output, "#");
		return;
	}
	while (words.word[words.count])
		words.count++;
	command = words_join(&words, " ");
	print_heading(output, results, command);
	print_counters(output, results, NAN);
	print_metrics(output, results, NAN);
	print_missing_defaults(output, results);
	if (!output->options->per_thread)
		print_advice(output, results,
			     counts_the_command(output->options) ? command : "COMMAND");
	print_times(output->file, results);
	print_notes(output, "");
	if (output->notes.count)
		fputc('\n', output->file);
	free(command);
}

const struct format stat_text = { print_interval, print_total };
