/* SPDX-License-Identifier: BSD-3-Clause */
/* evfit explain: how each event opens, or why not, and whether they fit together. */
#include <stdlib.h>
#include <string.h>

#include "catalog.h"
#include "commands.h"
#include "decision/render.h"
#include "message.h"
#include "metric_view.h"
#include "refusal.h"
#include "spelling.h"
#include "suggest.h"
#include "terminal.h"

static const char help[] =
	"Usage: evfit explain [--json] EVENT|METRIC...\n"
	"Shows what a PAPI program that adds each EVENT gets here: what is opened, what evfit\n"
	"changed and why, or the cause and the fix. Then says whether the events fit together.\n"
	"For a METRIC, or a group such as topdown, it shows the formulas and the events to "
	"count.\n\n"
	"      --json  write JSON\n"
	"  -h, --help  show this help\n\n"
	"Exits with 1 if something is refused, or an event does not fit beside the others.\n\n"
	"Example: evfit explain PAPI_TOT_CYC cycles:P cpu/event=0xc0,umask=0/\n";

struct answer {
	const char *name;
	struct evfit_decision *decision; /* NULL if it is refused */
	char *portable;
	struct evfit_refusal refusal;
	struct words nearest;
};

/* How the counted events that open alone fare in one set. */
struct fitting {
	size_t count;
	const char *first_refused; /* the first that cannot be added; NULL if all can */
	struct evfit_refusal refusal;
};

struct explanation {
	struct answer *answers;
	size_t count;
	struct fitting plain, multiplexed;
	struct evfit_metrics *metrics; /* NULL if none is named */
};

static struct answer ask(const char *name)
{
	struct answer answer = { .name = name };

	if (evfit_explain(name, NULL, &answer.decision) == EVFIT_OK) {
		answer.portable = portable_name(name, answer.decision);
		return answer;
	}
	answer.refusal = keep_refusal(name);
	if (is_mistyped(name, &answer.refusal))
		answer.nearest = nearest_names(name);
	return answer;
}

static struct fitting gather(const struct explanation *explanation, uint32_t flags)
{
	const struct evfit_options options = { .size = sizeof(options), .flags = flags };
	struct fitting fitting = { 0 };
	struct evfit_set *set = NULL;
	int status = evfit_set_new(&options, &set);

	for (size_t i = 0; i < explanation->count; i++) {
		const struct answer *answer = &explanation->answers[i];

		if (!answer->decision || is_memory_event(answer->name))
			continue;
		fitting.count++;
		if (!fitting.first_refused &&
		    (status != EVFIT_OK || evfit_set_add(set, answer->name) < 0)) {
			fitting.first_refused = answer->name;
			fitting.refusal = keep_refusal(answer->name);
		}
	}
	evfit_set_free(set);
	return fitting;
}

static void print_answer(const struct answer *answer)
{
	printf("%s%s%s: ", style_on(stdout, STYLE_HEADING), answer->name, style_off(stdout));
	if (answer->decision) {
		puts(answer->decision->description);
		print_decision(stdout, answer->decision);
		return;
	}
	printf("%srefused%s\n", style_on(stdout, STYLE_BAD), style_off(stdout));
	print_refusal(stdout, &answer->refusal);
	print_nearest(stdout, &answer->nearest);
}

static void print_fit(const struct explanation *explanation)
{
	const struct fitting *plain = &explanation->plain;

	if (plain->count < 2)
		return;
	if (!plain->first_refused) {
		printf("\n%sThe %zu counted events fit together in one set.%s\n",
		       style_on(stdout, STYLE_GOOD), plain->count, style_off(stdout));
		return;
	}
	printf("\n%s%s does not fit beside the events before it.%s\n", style_on(stdout, STYLE_BAD),
	       plain->first_refused, style_off(stdout));
	print_refusal(stdout, &plain->refusal);
	if (!explanation->multiplexed.first_refused)
		printf("All %zu fit in a multiplexed set, whose values are estimates.\n",
		       plain->count);
}

/* TAU also splits at colons, unless its list has a comma. */
static bool needs_respelling(const struct explanation *explanation)
{
	for (size_t i = 0; i < explanation->count; i++) {
		const struct answer *answer = &explanation->answers[i];

		if (answer->portable &&
		    (strcmp(answer->portable, answer->name) != 0 || strchr(answer->name, ':')))
			return true;
	}
	return false;
}

static void print_tool_spellings(const struct explanation *explanation)
{
	static const struct {
		const char *tool, *start, *separator, *native_prefix;
	} tools[] = {
		{ "TAU", "TAU_METRICS=TIME,", ",", "PAPI_NATIVE_" },
		{ "HPCToolkit", "hpcrun -e ", " -e ", "papi::" },
		{ "Score-P", "SCOREP_METRIC_PAPI=", ",", "" },
	};

	printf("\n%sSpellings that the tools' option parsers keep whole%s\n",
	       style_on(stdout, STYLE_HEADING), style_off(stdout));
	for (size_t t = 0; t < ARRAY_SIZE(tools); t++) {
		const char *before = tools[t].start;

		printf("  %-12s", tools[t].tool);
		for (size_t i = 0; i < explanation->count; i++) {
			const char *name = explanation->answers[i].portable;

			if (!name)
				continue;
			printf("%s%s%s", before,
			       strncasecmp(name, "PAPI_", 5) == 0 ? "" : tools[t].native_prefix,
			       name);
			before = tools[t].separator;
		}
		putchar('\n');
	}
}

static void print_text(const struct explanation *explanation)
{
	for (size_t i = 0; i < explanation->count; i++) {
		if (i)
			putchar('\n');
		print_answer(&explanation->answers[i]);
	}
	print_fit(explanation);
	if (needs_respelling(explanation))
		print_tool_spellings(explanation);
	if (explanation->count > 0 && explanation->metrics)
		putchar('\n');
	if (explanation->metrics)
		print_metric_plan(explanation->metrics);
}

static void print_json(const struct explanation *explanation)
{
	struct json json = json_begin(stdout, "evfit-explain", 1);

	json_open(&json, "events", '[');
	for (size_t i = 0; i < explanation->count; i++) {
		const struct answer *answer = &explanation->answers[i];

		json_open(&json, NULL, '{');
		if (answer->decision)
			json_decision(&json, answer->decision);
		else
			json_string(&json, "name", answer->name);
		json_string(&json, "portable_name", answer->portable);
		json_refusal(&json, "refusal", &answer->refusal);
		json_strings(&json, "nearest", answer->nearest.word, answer->nearest.count);
		json_close(&json, '}');
	}
	json_close(&json, ']');
	json_open(&json, "together", '{');
	json_boolean(&json, "fit", !explanation->plain.first_refused);
	json_boolean(&json, "fit_multiplexed", !explanation->multiplexed.first_refused);
	json_string(&json, "misfit", explanation->plain.first_refused);
	json_refusal(&json, "refusal", &explanation->plain.refusal);
	json_close(&json, '}');
	if (explanation->metrics)
		json_metric_plan(&json, explanation->metrics);
	json_end(&json);
}

/* A user's event serves as a metric too, but is explained as an event. */
static bool is_metric(const char *name)
{
	struct evfit_metrics *metrics = NULL;
	const bool found =
		!evfit_definition_find(name) && evfit_metrics_new(name, NULL, &metrics) == EVFIT_OK;

	evfit_metrics_free(metrics);
	return found;
}

static int ask_all(const struct words *names, struct explanation *explanation)
{
	struct words metrics = { 0 };
	int status = STATUS_OK;

	for (size_t i = 0; i < names->count; i++) {
		if (is_metric(names->word[i]))
			words_intern(&metrics, names->word[i]);
		else
			explanation->answers[explanation->count++] = ask(names->word[i]);
	}

	char *list = words_join(&metrics, ",");

	if (metrics.count > 0 && evfit_metrics_new(list, NULL, &explanation->metrics) != EVFIT_OK)
		status = refused("cannot explain the metrics");
	free(list);
	words_free(&metrics);
	return status;
}

static bool has_refused_metric(const struct evfit_metrics *metrics)
{
	const struct evfit_metric *metric;

	for (size_t i = 0; metrics && (metric = evfit_metrics_get(metrics, i)); i++)
		if (!metric->formula)
			return true;
	return false;
}

static int explain(const struct words *names, bool as_json)
{
	struct explanation explanation = {
		.answers = must(calloc(names->count, sizeof(struct answer))),
	};
	int status = ask_all(names, &explanation);

	explanation.plain = gather(&explanation, 0);
	explanation.multiplexed = gather(&explanation, EVFIT_MULTIPLEX);
	(as_json ? print_json : print_text)(&explanation);

	if (explanation.plain.first_refused || has_refused_metric(explanation.metrics))
		status = STATUS_FAILED;
	for (size_t i = 0; i < explanation.count; i++) {
		struct answer *answer = &explanation.answers[i];

		if (!answer->decision)
			status = STATUS_FAILED;
		evfit_decision_free(answer->decision);
		free(answer->portable);
		free_refusal(&answer->refusal);
		words_free(&answer->nearest);
	}
	free(explanation.answers);
	evfit_metrics_free(explanation.metrics);
	free_refusal(&explanation.plain.refusal);
	free_refusal(&explanation.multiplexed.refusal);
	return status;
}

int command_explain(int argc, char **argv)
{
	static const struct option options[] = {
		{ "json", no_argument, NULL, OPTION_JSON },
		{ "help", no_argument, NULL, 'h' },
		{ 0 },
	};
	struct words names = { 0 };
	bool as_json = false;
	int status = STATUS_OK;

	for (int option; (option = next_option(argc, argv, ":h", options)) != -1;) {
		if (option != OPTION_JSON)
			return help_or_usage(option, help);
		as_json = true;
	}
	if (optind == argc)
		return usage_error("name an event; 'evfit list' shows those that work here");
	while (status == STATUS_OK && optind < argc)
		status = split_events(argv[optind++], &names);
	if (status == STATUS_OK)
		status = catalog_open();
	if (status == STATUS_OK)
		status = explain(&names, as_json);
	words_free(&names);
	return status;
}
