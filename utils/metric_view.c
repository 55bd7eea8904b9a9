/* SPDX-License-Identifier: BSD-3-Clause */
/* Shows how metrics are defined here, for list and explain. */
#include "metric_view.h"

#include <stdlib.h>
#include <string.h>

#include "decision/render.h"
#include "message.h"
#include "refusal.h"
#include "terminal.h"

char *metric_title(const struct evfit_metric *metric)
{
	if (metric->core_type)
		return format_text("%s (%s)", metric->name, metric->core_type);
	return must(strdup(metric->name));
}

char *metric_summary(const struct evfit_metric *metric)
{
	char *text = format_text("%s%s%s", metric->description, *metric->unit ? ", in " : "",
				 metric->unit);
	char *with_group;

	if (!metric->group)
		return text;
	with_group = format_text("%s [%s]", text, metric->group);
	free(text);
	return with_group;
}

static void print_metric(const struct evfit_metric *metric)
{
	char *title = metric_title(metric);
	char *summary = metric_summary(metric);

	printf("%s%s%s: ", style_on(stdout, STYLE_HEADING), title, style_off(stdout));
	if (metric->formula) {
		puts(summary);
		print_folded(stdout, printf("  formula "), metric->formula);
	} else {
		printf("%srefused%s\n", style_on(stdout, STYLE_BAD), style_off(stdout));
		print_refusal(stdout, &metric->refusal);
	}
	if (metric->note)
		print_folded(stdout, printf("  note    "), metric->note);
	if (metric->whole_socket)
		puts("  note    it covers whole sockets, and so other programs too");
	free(title);
	free(summary);
}

static void print_events(const struct evfit_metrics *metrics)
{
	const struct evfit_metric_event *event;
	int width = 0;

	for (size_t i = 0; (event = evfit_metrics_event(metrics, i)); i++)
		if ((int)strlen(event->label) > width)
			width = (int)strlen(event->label);
	if (width == 0)
		return;
	printf("\n%s%s%s\n", style_on(stdout, STYLE_HEADING),
	       evfit_metrics_multiplexed(metrics)
		       ? "The events take turns in these groups, so the values are estimates"
		       : "The events are all counted at once",
	       style_off(stdout));
	for (size_t i = 0; (event = evfit_metrics_event(metrics, i)); i++) {
		if (event->whole_socket)
			printf("  socket ");
		else
			printf("  %6u ", event->group + 1);
		if (strcmp(event->label, event->name) == 0)
			printf(" %s\n", event->name);
		else
			printf(" %-*s  %s\n", width, event->label, event->name);
	}
}

void print_metric_plan(const struct evfit_metrics *metrics)
{
	const struct evfit_metric *metric;

	for (size_t i = 0; (metric = evfit_metrics_get(metrics, i)); i++) {
		if (i > 0)
			putchar('\n');
		print_metric(metric);
	}
	print_events(metrics);
}

void json_metric_events(struct json *json, const char *key, const struct evfit_metrics *metrics)
{
	const struct evfit_metric_event *event;

	json_open(json, key, '[');
	for (size_t i = 0; (event = evfit_metrics_event(metrics, i)); i++) {
		json_open_line(json, NULL, '{');
		json_string(json, "label", event->label);
		json_string(json, "name", event->name);
		json_unsigned(json, "group", event->group);
		json_boolean(json, "whole_socket", event->whole_socket);
		json_close(json, '}');
	}
	json_close(json, ']');
}

void json_metric_plan(struct json *json, const struct evfit_metrics *metrics)
{
	const struct evfit_metric *metric;

	json_open(json, "metrics", '[');
	for (size_t i = 0; (metric = evfit_metrics_get(metrics, i)); i++) {
		json_open(json, NULL, '{');
		json_metric_definition(json, metric);
		json_close(json, '}');
	}
	json_close(json, ']');
	json_metric_events(json, "metric_events", metrics);
	json_boolean(json, "metrics_multiplexed", evfit_metrics_multiplexed(metrics));
}
