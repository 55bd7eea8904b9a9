/* SPDX-License-Identifier: BSD-3-Clause */
/* Shows a measurement: in perf stat's layout, or as JSON. */
#include "output.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "decision/render.h"
#include "message.h"
#include "terminal.h"
#include "words.h"

/* perf stat's columns. */
enum {
	VALUE_WIDTH = 18,
	UNIT_WIDTH = 4,
	METRIC_COLUMN = 57,
	MARK_COLUMN = 90,
};

struct page {
	FILE *out;
	int column;
	struct words footnotes;
};

static double seconds_of(struct timeval time)
{
	return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static void move_to(struct page *page, int column)
{
	page->column +=
		fprintf(page->out, "%*s", column > page->column ? column - page->column : 1, "");
}

static const char *absence(const struct counter *counter)
{
	if (counter->slot >= 0)
		return "<not counted>";
	if (counter->refusal.status == EVFIT_EPERMISSION ||
	    counter->refusal.status == EVFIT_EUNAUTHORISED)
		return "<not permitted>";
	return "<not supported>";
}

static void print_value(struct page *page, const struct counter *counter)
{
	const struct evfit_decision *decision = counter->decision;
	double count = count_of(counter);
	const char *unit = "";
	char *text;

	if (isnan(count)) {
		text = must(strdup(absence(counter)));
	} else if (is_clock(counter) || decision->unit || decision->scale != 1) {
		double value = count * (is_clock(counter) ? 1e-6 : decision->scale);
		int64_t cents = (int64_t)(fabs(value) * 100 + 0.5);

		unit = is_clock(counter) ? "msec" : decision->unit ? decision->unit : "";
		text = format_text("%s%s.%02d", value < 0 ? "-" : "",
				   group_digits(cents / 100).text, (int)(cents % 100));
	} else {
		text = must(strdup(group_digits(decision->coverage.count).text));
	}
	page->column = fprintf(page->out, "%*s %-*s %s", VALUE_WIDTH, text, UNIT_WIDTH, unit,
			       counter->purpose ? counter->purpose : counter->name);
	free(text);
}

static void print_metric_beside(struct page *page, const struct metric *metric)
{
	static const char *const rates[] = { "/sec", "K/sec", "M/sec", "G/sec" };
	const char *label = metric->label;
	double value = metric->value;

	if (!label) {
		size_t power = 0;

		for (; fabs(value) >= 1000 && power + 1 < ARRAY_SIZE(rates); power++)
			value /= 1000;
		label = rates[power];
	}
	move_to(page, METRIC_COLUMN);
	page->column +=
		fprintf(page->out, "# %*.*f%s %s", 5 + metric->decimals, metric->decimals, value,
			metric->percent	       ? "%"
			: metric->decimals < 3 ? " "
					       : "",
			label);
}

static void print_mark(struct page *page, const char *footnote)
{
	size_t number = words_intern(&page->footnotes, footnote) + 1;

	move_to(page, MARK_COLUMN);
	fputs(style_on(page->out, STYLE_WARNING), page->out);
	page->column += fprintf(page->out, "[%zu]", number);
	fputs(style_off(page->out), page->out);
}

/* A clock counts all time whatever its domain, so these two remarks would cancel out. */
static bool is_moot(const struct counter *counter, const struct evfit_remark *remark)
{
	return is_clock(counter) && !strchr(counter->name, ':') &&
	       (strcmp(remark->rule, "paranoid-user-only") == 0 ||
		strcmp(remark->rule, "clock-ignores-domain") == 0);
}

static void print_remarks(struct page *page, const struct counter *counter,
			  const struct evfit_remark *remark)
{
	for (; remark; remark = remark->next) {
		if (!is_moot(counter, remark))
			print_mark(page, remark->reason);
	}
}

static void print_marks(struct page *page, const struct counter *counter)
{
	if (!counter->decision) {
		char *text =
			format_text("%s. Fix: %s", counter->refusal.cause, counter->refusal.fix);

		print_mark(page, text);
		free(text);
		return;
	}

	const struct evfit_coverage *coverage = &counter->decision->coverage;

	if (coverage->time_running < coverage->time_enabled) {
		double share = (double)coverage->time_running / (double)coverage->time_enabled;

		/* Rounded, 99.999% would claim the whole time. */
		move_to(page, MARK_COLUMN);
		page->column +=
			fprintf(page->out, "(%.2f%%)", share > 0.9999 ? 99.99 : 100 * share);
	}
	if (coverage->estimated)
		print_mark(page,
			   "an estimate: scaled up from the share of the time in parentheses");
	if (!coverage->time_enabled)
		print_mark(page,
			   "counting never began; the kernel ends it for a set-user-ID program");
	print_remarks(page, counter, counter->decision->moves);
	print_remarks(page, counter, counter->decision->notes);
}

static void print_counter(struct page *page, const struct measurement *measurement,
			  const struct counter *counter)
{
	print_value(page, counter);
	for (const struct metric *metric = measurement->metrics; metric; metric = metric->next) {
		if (metric->beside == counter)
			print_metric_beside(page, metric);
	}
	print_marks(page, counter);
	fputc('\n', page->out);
}

static void print_lone_metrics(FILE *out, const struct metric *metric)
{
	const char *gap = "\n";

	for (; metric; metric = metric->next) {
		if (metric->beside)
			continue;
		fprintf(out, "%s%*.*f %-*s %s\n", gap, VALUE_WIDTH, metric->decimals, metric->value,
			UNIT_WIDTH, metric->percent ? "%" : "", metric->label);
		gap = "";
	}
}

void print_stat_text(FILE *out, const struct measurement *measurement)
{
	struct page page = { .out = out };

	fputs("\n Performance counter stats for '", out);
	for (char **word = measurement->command; *word; word++)
		fprintf(out, "%s%s", *word, word[1] ? " " : "':\n\n");
	for (const struct counter *each = measurement->counters; each; each = each->next) {
		if (each->shown)
			print_counter(&page, measurement, each);
	}
	print_lone_metrics(out, measurement->metrics);
	fprintf(out, "\n%*.9f seconds time elapsed\n\n%*.9f seconds user\n%*.9f seconds sys\n\n",
		VALUE_WIDTH, measurement->seconds, VALUE_WIDTH,
		seconds_of(measurement->usage.ru_utime), VALUE_WIDTH,
		seconds_of(measurement->usage.ru_stime));
	for (size_t i = 0; i < page.footnotes.count; i++)
		print_folded(out, fprintf(out, " [%zu] ", i + 1), page.footnotes.word[i]);
	if (page.footnotes.count)
		fputc('\n', out);
	words_free(&page.footnotes);
}

static void json_counter(struct json *json, const struct counter *counter)
{
	const struct evfit_decision *decision = counter->decision;

	json_open(json, NULL, '{');
	if (decision) {
		json_decision(json, decision);
		json_string(json, "unit", decision->unit);
		json_number(json, "scale", decision->scale);
		json_integer(json, "time_enabled", (int64_t)decision->coverage.time_enabled);
		json_integer(json, "time_running", (int64_t)decision->coverage.time_running);
		json_boolean(json, "estimated", decision->coverage.estimated);
	} else {
		json_string(json, "name", counter->name);
	}
	if (decision && decision->coverage.time_running)
		json_integer(json, "count", decision->coverage.count);
	else
		json_null(json, "count");
	json_refusal(json, "refusal", &counter->refusal);
	json_close(json, '}');
}

void print_stat_json(FILE *out, const struct measurement *measurement)
{
	struct json json = json_begin(out, "evfit-stat", 1);

	json_open(&json, "command", '[');
	for (char **word = measurement->command; *word; word++)
		json_string(&json, NULL, *word);
	json_close(&json, ']');
	json_integer(&json, "exit_status", measurement->exit_status);
	json_number(&json, "seconds_elapsed", measurement->seconds);
	json_number(&json, "seconds_user", seconds_of(measurement->usage.ru_utime));
	json_number(&json, "seconds_sys", seconds_of(measurement->usage.ru_stime));
	json_open(&json, "events", '[');
	for (const struct counter *each = measurement->counters; each; each = each->next)
		json_counter(&json, each);
	json_close(&json, ']');
	json_open(&json, "metrics", '[');
	for (const struct metric *metric = measurement->metrics; metric; metric = metric->next) {
		json_open(&json, NULL, '{');
		json_string(&json, "name", metric->name);
		json_string(&json, "event", metric->beside ? metric->beside->name : NULL);
		json_number(&json, "value", metric->value);
		json_close(&json, '}');
	}
	json_close(&json, ']');
	json_end(&json);
}
