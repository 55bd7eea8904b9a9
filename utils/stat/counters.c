/* SPDX-License-Identifier: BSD-3-Clause */
/* The events that evfit stat counts: the user's, the default ones, and those of the metrics. */
#include "counters.h"

#include <stdlib.h>
#include <string.h>

#include "catalog.h"
#include "commands.h"
#include "message.h"
#include "refusal.h"
#include "suggest.h"

#define S390_METRICS \
	"cpi,finite_cpi,est_cpi,l1mp,scpl1m,l2p,l3p,l4lp,l4rp,memp,tlb_percent,tlb_miss"

static const char *const smi_events[] = { SMI_CYCLES, "SMI_COUNT", UNFROZEN_CYCLES };

static void add_counter(struct counters *counters, struct counter counter)
{
	counters->list = must(reallocarray(counters->list, counters->count + 1, sizeof(counter)));
	counters->list[counters->count++] = counter;
}

static const struct counter *find_counter(const struct counters *counters, const char *name)
{
	for (size_t i = 0; i < counters->count; i++)
		if (strcmp(counters->list[i].name, name) == 0)
			return &counters->list[i];
	return NULL;
}

static void add_once(struct counters *counters, const char *name)
{
	if (!find_counter(counters, name))
		add_counter(counters, (struct counter){ .name = name });
}

static void add_defaults(struct counters *counters)
{
	static const char *const everywhere[] = {
		"context-switches", "cpu-migrations", "page-faults", "cycles", "instructions",
	};

	for (size_t i = 0; i < ARRAY_SIZE(everywhere); i++)
		add_once(counters, everywhere[i]);
	counters->default_metrics = evfit_cpumf()->counters;
	if (!counters->default_metrics) {
		add_once(counters, "branches");
		add_once(counters, "branch-misses");
	}
}

static bool has_clock(const struct counters *counters)
{
	for (size_t i = 0; i < counters->count; i++)
		if (is_clock(&counters->list[i]))
			return true;
	return false;
}

static int add_metrics(struct counters *counters, const char *list, size_t first_group)
{
	const struct evfit_options options = {
		.size = sizeof(options),
		.domain = EVERY_DOMAIN,
		.flags = EVFIT_MULTIPLEX,
	};
	const struct evfit_metric_event *event;

	if (evfit_metrics_new(list, &options, &counters->metrics) != EVFIT_OK)
		return refused("-M");
	/* A label says more than a code does. */
	for (size_t i = 0; (event = evfit_metrics_event(counters->metrics, i)); i++)
		add_counter(
			counters,
			(struct counter){ .name = event->name,
					  .label = strchr(event->name, '=') ? event->label : NULL,
					  .metric_label = event->label,
					  .group = first_group + event->group,
					  .weak = true,
					  .hidden = counters->default_metrics });
	return STATUS_OK;
}

/* As a count, a user's ratio would lose its fraction. */
static bool is_ratio(const char *name)
{
	const struct evfit_definition *definition = evfit_definition_find(name);

	return definition && !definition->is_preset && definition->postfix &&
	       strchr(definition->postfix, '/');
}

static int add_typed(struct counters *counters, const struct event_list *events,
		     struct words *metrics)
{
	for (size_t i = 0; i < events->count; i++) {
		const struct event_list_entry *entry = &events->entries[i];

		if (is_memory_event(entry->name))
			return failure("%s gives samples, not a count; use 'evfit mem'",
				       entry->name);
		if (is_ratio(entry->name)) {
			words_intern(metrics, entry->name);
			continue;
		}
		add_counter(counters, (struct counter){ .name = entry->name,
							.label = entry->label,
							.group = entry->group,
							.weak = entry->weak,
							.typed = true });
	}
	return STATUS_OK;
}

int choose_counters(const struct stat_options *options, struct counters *counters)
{
	const char *clock = CPU_COUNT(&options->cpus) ? "cpu-clock" : "task-clock";
	const size_t first_group = options->events.group_count + 1;
	struct words metrics = { 0 };
	int status = add_typed(counters, &options->events, &metrics);

	for (size_t i = 0; i < options->metrics.count; i++)
		words_intern(&metrics, options->metrics.word[i]);
	if (!options->events.count || (metrics.count && !has_clock(counters)))
		add_once(counters, clock);
	if (!options->events.count && !options->metrics.count && !options->smi_cost)
		add_defaults(counters);
	for (size_t i = 0; options->smi_cost && i < ARRAY_SIZE(smi_events); i++)
		add_once(counters, smi_events[i]);
	if (counters->default_metrics)
		status = add_metrics(counters, S390_METRICS, first_group);
	if (status == STATUS_OK && metrics.count) {
		char *list = words_join(&metrics, ",");

		status = add_metrics(counters, list, first_group);
		free(list);
	}
	words_free(&metrics);
	return status;
}

static int report_typo(const struct counter *counter)
{
	struct words nearest = nearest_names(counter->name);

	report_refusal(counter->name, &counter->refusal);
	print_nearest(stderr, &nearest);
	words_free(&nearest);
	return STATUS_FAILED;
}

/* The clock that comes with the metrics is no reason to run. */
static bool has_something_to_count(const struct stat_options *options,
				   const struct counters *counters)
{
	const struct evfit_metric *metric;

	for (size_t i = 0; i < counters->count; i++) {
		const struct counter *counter = &counters->list[i];

		if (!is_refused(counter) &&
		    (counter->typed || counter->metric_label || !options->metrics.count))
			return true;
	}
	for (size_t i = 0; counters->metrics && (metric = evfit_metrics_get(counters->metrics, i));
	     i++)
		if (metric->formula && !strchr(metric->formula, '{'))
			return true;
	return false;
}

/* Each cause once. */
static int report_refusals(const struct counters *counters)
{
	const struct evfit_metric *metric;
	struct words causes = { 0 };

	for (size_t i = 0; i < counters->count; i++) {
		const struct counter *counter = &counters->list[i];
		const size_t known = causes.count;

		if (is_refused(counter) && words_intern(&causes, counter->refusal.cause) == known)
			report_refusal(counter->name, &counter->refusal);
	}
	for (size_t i = 0; counters->metrics && (metric = evfit_metrics_get(counters->metrics, i));
	     i++) {
		const size_t known = causes.count;

		if (!metric->formula && words_intern(&causes, metric->refusal.cause) == known)
			report_refusal(metric->name, &metric->refusal);
	}
	words_free(&causes);
	return STATUS_FAILED;
}

int check_counters(const struct stat_options *options, const struct counters *counters)
{
	for (size_t i = 0; i < counters->count; i++) {
		const struct counter *counter = &counters->list[i];

		if (counter->typed && is_refused(counter) &&
		    is_mistyped(counter->name, &counter->refusal))
			return report_typo(counter);
	}
	for (size_t i = 0; options->smi_cost && i < ARRAY_SIZE(smi_events); i++) {
		const struct counter *counter = find_counter(counters, smi_events[i]);

		if (is_refused(counter))
			return report_refusal("--smi-cost", &counter->refusal);
	}
	return has_something_to_count(options, counters) ? STATUS_OK : report_refusals(counters);
}

void free_counters(struct counters *counters)
{
	for (size_t i = 0; i < counters->count; i++) {
		free_refusal(&counters->list[i].refusal);
		evfit_decision_free(counters->list[i].decision);
	}
	free(counters->list);
	evfit_metrics_free(counters->metrics);
}

void refuse_counter(struct counter *counter)
{
	if (!is_refused(counter))
		counter->refusal = keep_refusal(counter->name);
}

bool is_refused(const struct counter *counter)
{
	return counter->refusal.status != EVFIT_OK;
}

bool is_named(const struct counter *counter, const char *names)
{
	const char *name = counter->name;
	const size_t length = strcspn(name, counter->label ? ":/" : ":");
	const char *modifiers = name[length] == '/' ? strrchr(name, '/') + 1 : name + length;

	if (modifiers[strspn(modifiers, ":ukhpPGHDe")])
		return false;
	while (*names) {
		const size_t each = strcspn(names, " ");

		if (each == length && strncasecmp(names, name, length) == 0)
			return true;
		names += each + (names[each] == ' ');
	}
	return false;
}

bool is_clock(const struct counter *counter)
{
	return is_named(counter, "task-clock cpu-clock");
}

bool has_remark(const struct evfit_remark *remarks, const char *rule)
{
	while (remarks && strcmp(remarks->rule, rule) != 0)
		remarks = remarks->next;
	return remarks;
}
