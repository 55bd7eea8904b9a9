/* SPDX-License-Identifier: BSD-3-Clause */
/* The report of evfit stat in the columns of perf stat -x. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "derived.h"
#include "message.h"
#include "metric_view.h"
#include "output.h"

/* perf leaves a name with the separator in it bare, which shifts the columns. */
static void print_field(const struct output *output, const char *text, bool is_last)
{
	const char *separator = output->options->separator;

	if (strstr(text, separator) || strchr(text, '"')) {
		fputc('"', output->file);
		for (; *text; text++)
			fprintf(output->file, *text == '"' ? "\"%c" : "%c", *text);
		fputc('"', output->file);
	} else {
		fputs(text, output->file);
	}
	fputs(is_last ? "\n" : separator, output->file);
}

static void print_number(const struct output *output, int decimals, long double number)
{
	fprintf(output->file, "%.*Lf%s", decimals, number, output->options->separator);
}

static void begin_row(const struct output *output, const struct results *results, size_t scope,
		      double time)
{
	if (!isnan(time))
		fprintf(output->file, "%16.9f%s", time, output->options->separator);
	if (output->mark[0])
		print_field(output, output->mark, false);
	if (output->options->per_thread)
		print_field(output, results->targets->scopes.word[scope], false);
}

static bool has_error_column(const struct output *output)
{
	return output->options->repeats > 1 && !output->options->interval_ms;
}

static void keep_refusal_note(struct output *output, const char *name,
			      const struct evfit_refusal *refusal)
{
	char *text = refusal_text(refusal);
	char *note = format_text("%s: %s", name, text);

	words_intern(&output->notes, note);
	free(note);
	free(text);
}

/* As in perf, the name tells where only user mode could be counted. */
static void print_name(const struct output *output, const struct counter *counter)
{
	const char *name = counter->label ? counter->label : counter->name;
	const char *suffix = strchr(name, '\0')[-1] == '/' ? "u" : ":u";
	const bool narrowed = counter->decision && !is_clock(counter) &&
			      has_remark(counter->decision->moves, "paranoid-user-only");
	char *text = format_text("%s%s", name, narrowed ? suffix : "");

	print_field(output, text, false);
	free(text);
}

static void print_counter(struct output *output, const struct counter *counter,
			  const struct cell *cell, struct ratio ratio)
{
	const long double share =
		cell->enabled.value > 0 ? cell->running.value / cell->enabled.value : 1;
	double factor;
	const char *unit = unit_of(counter, &factor);

	if (is_refused(counter))
		keep_refusal_note(output, counter->name, &counter->refusal);
	if (isnan(cell_count(cell)))
		print_field(output, is_refused(counter) ? "<not supported>" : "<not counted>",
			    false);
	else
		print_number(output, factor != floor(factor) ? 2 : 0, cell->count.value * factor);
	print_field(output, unit, false);
	print_name(output, counter);
	if (has_error_column(output))
		fprintf(output->file, "%.2f%%%s", mean_error_percent(&cell->count),
			output->options->separator);
	print_number(output, 0, cell->running.value);
	/* Rounded, 99.999% would claim the whole time. */
	print_number(output, 2, share < 1 ? fminl(100 * share, 99.99L) : 100);
	if (ratio.name)
		print_number(output, ratio.decimals, ratio.shown);
	else
		print_field(output, "", false);
	print_field(output, ratio.name ? ratio.label : "", true);
}

/* A metric has the last two columns, as in perf. */
static void print_metric(struct output *output, const struct evfit_metric *metric,
			 struct evfit_metric_value result)
{
	char *title = metric_title(metric);
	char *label = format_text("%s%s%s%s", metric->unit, *metric->unit ? "  " : "", title,
				  result.estimated ? " (estimated)" : "");

	if (!metric->formula)
		keep_refusal_note(output, title, &metric->refusal);
	for (int column = 0; column < 5 + has_error_column(output); column++)
		print_field(output, "", false);
	if (isfinite(result.value))
		fprintf(output->file, "%.6g", result.value);
	print_field(output, "", false);
	print_field(output, label, true);
	free(label);
	free(title);
}

static void print_rows(struct output *output, const struct results *results, double time)
{
	const size_t scopes = results->targets->scopes.count;
	const struct evfit_metric *metric;

	for (size_t i = 0; i < results->counters->count; i++) {
		for (size_t scope = 0; scope < scopes; scope++) {
			if (!shows_counter(output, results, scope, i))
				continue;
			begin_row(output, results, scope, time);
			print_counter(output, &results->counters->list[i],
				      &results_row(results, scope)[i],
				      ratio_beside(results, scope, i));
		}
	}
	for (size_t scope = 0; scope < scopes; scope++) {
		for (size_t i = 0; (metric = metric_at(results, i)); i++) {
			const struct evfit_metric_value result =
				metric_value(results, scope, metric);

			if (!shows_metric(results, scope, metric, result.value))
				continue;
			begin_row(output, results, scope, time);
			print_metric(output, metric, result);
		}
	}
}

/* The causes of refusals go to standard error as comments, so that a file holds only rows. */
static void print_total(struct output *output, const struct results *results, int exit_status)
{
	FILE *file = output->options->path ? stderr : output->file;

	(void)exit_status;
	if (!output->intervals)
		print_rows(output, results, NAN);
	for (size_t i = 0; i < output->notes.count; i++)
		fprintf(file, "# %s\n", output->notes.word[i]);
}

const struct format stat_csv = { print_rows, print_total };
