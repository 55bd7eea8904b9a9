/* SPDX-License-Identifier: BSD-3-Clause */
/* The report of evfit stat as JSON. doc/formats.md describes it. */
#include <math.h>

#include "base/rank.h"
#include "decision/render.h"
#include "derived.h"
#include "output.h"

static void put_thread(struct json *json, const struct output *output,
		       const struct results *results, size_t scope)
{
	if (output->options->per_thread)
		json_string(json, "thread", results->targets->scopes.word[scope]);
}

/* An interval leaves out what does not change. */
static void put_counter(struct json *json, const struct counter *counter, const struct cell *cell,
			bool in_full)
{
	const struct evfit_decision *decision = is_refused(counter) ? NULL : counter->decision;

	if (decision && in_full) {
		json_decision(json, decision);
		json_string(json, "unit", decision->unit);
		json_number(json, "scale", decision->scale);
	} else {
		json_string(json, "name", counter->name);
	}
	if (counter->label)
		json_string(json, "label", counter->label);
	if (decision) {
		json_integer(json, "time_enabled", llroundl(cell->enabled.value));
		json_integer(json, "time_running", llroundl(cell->running.value));
		json_boolean(json, "estimated", cell->estimated && !isnan(cell_count(cell)));
	}
	if (isnan(cell_count(cell)))
		json_null(json, "count");
	else
		json_integer(json, "count", llroundl(cell->count.value));
	if (cell->count.samples > 1)
		json_number(json, "standard_error", mean_error(&cell->count));
	if (in_full)
		json_refusal(json, "refusal", &counter->refusal);
}

static void put_events(struct output *output, const struct results *results, bool in_full)
{
	struct json *json = &output->json;

	json_open(json, "events", '[');
	for (size_t scope = 0; scope < results->targets->scopes.count; scope++) {
		for (size_t i = 0; i < results->counters->count; i++) {
			const struct counter *counter = &results->counters->list[i];

			if (!counter->hidden && !shows_counter(output, results, scope, i))
				continue;
			(in_full ? json_open : json_open_line)(json, NULL, '{');
			put_counter(json, counter, &results_row(results, scope)[i], in_full);
			put_thread(json, output, results, scope);
			json_close(json, '}');
		}
	}
	json_close(json, ']');
}

static void put_ratios(struct output *output, const struct results *results, size_t scope)
{
	struct json *json = &output->json;

	for (size_t i = 0; i < results->counters->count; i++) {
		const struct ratio ratio = ratio_beside(results, scope, i);

		if (!ratio.name || !shows_counter(output, results, scope, i))
			continue;
		json_open_line(json, NULL, '{');
		json_string(json, "name", ratio.name);
		json_string(json, "event", results->counters->list[i].name);
		json_number(json, "value", ratio.value);
		put_thread(json, output, results, scope);
		json_close(json, '}');
	}
}

static void put_metrics(struct output *output, const struct results *results, size_t scope)
{
	struct json *json = &output->json;
	const struct evfit_metric *metric;

	for (size_t i = 0; (metric = metric_at(results, i)); i++) {
		const struct evfit_metric_value result = metric_value(results, scope, metric);

		if (!shows_metric(results, scope, metric, result.value))
			continue;
		json_open_line(json, NULL, '{');
		json_string(json, "name", metric->name);
		json_null(json, "event");
		json_number(json, "value", result.value);
		json_string(json, "unit", metric->unit);
		json_string(json, "group", metric->group);
		json_string(json, "parent", metric->parent);
		json_string(json, "core_type", metric->core_type);
		json_boolean(json, "estimated", result.estimated);
		json_refusal(json, "refusal", &metric->refusal);
		put_thread(json, output, results, scope);
		json_close(json, '}');
	}
}

static void put_results(struct output *output, const struct results *results, bool in_full)
{
	put_events(output, results, in_full);
	json_open(&output->json, "metrics", '[');
	for (size_t scope = 0; scope < results->targets->scopes.count; scope++) {
		put_ratios(output, results, scope);
		put_metrics(output, results, scope);
	}
	json_close(&output->json, ']');
}

static void begin(struct output *output)
{
	struct json *json = &output->json;

	*json = json_begin(output->file, "evfit-stat", 1);
	json_open(json, "command", '[');
	for (char **word = output->options->command; *word; word++)
		json_string(json, NULL, *word);
	json_close(json, ']');
	json_string(json, "host", output->host);
	if (job_rank() >= 0)
		json_integer(json, "rank", job_rank());
	else
		json_null(json, "rank");
}

static void put_interval(struct output *output, const struct results *results, double time)
{
	if (!output->intervals) {
		begin(output);
		json_open(&output->json, "intervals", '[');
	}
	json_open(&output->json, NULL, '{');
	json_number(&output->json, "time", time);
	put_results(output, results, false);
	json_close(&output->json, '}');
}

static void put_total(struct output *output, const struct results *results, int exit_status)
{
	const struct evfit_metric *missing = missing_default_metric(results);
	struct json *json = &output->json;

	if (output->intervals)
		json_close(json, ']');
	else
		begin(output);
	json_integer(json, "exit_status", exit_status);
	json_unsigned(json, "runs", results->seconds.samples);
	json_number(json, "seconds_elapsed", mean_value(&results->seconds));
	json_number(json, "seconds_user", mean_value(&results->user_seconds));
	json_number(json, "seconds_sys", mean_value(&results->system_seconds));
	put_results(output, results, true);
	if (missing)
		json_refusal(json, "missing_metrics", &missing->refusal);
	json_end(json);
}

const struct format stat_json = { put_interval, put_total };
