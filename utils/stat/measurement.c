/* SPDX-License-Identifier: BSD-3-Clause */
/* What evfit stat counts, and what came of it. */
#include "measurement.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "message.h"
#include "refusal.h"

struct counter *find_counter(const struct measurement *measurement, const char *name)
{
	struct counter *counter = measurement->counters;

	while (counter && strcmp(counter->name, name) != 0)
		counter = counter->next;
	return counter;
}

struct counter *add_counter(struct measurement *measurement, const char *name, bool shown)
{
	struct counter *counter = find_counter(measurement, name);
	struct counter **end = &measurement->counters;

	if (counter)
		return counter;
	counter = must(malloc(sizeof(*counter)));
	*counter = (struct counter){ .name = must(strdup(name)), .shown = shown };
	counter->slot = evfit_set_add(measurement->set, name);
	if (counter->slot < 0)
		counter->refusal = keep_refusal(name);
	while (*end)
		end = &(*end)->next;
	*end = counter;
	return counter;
}

int collect_counts(struct measurement *measurement)
{
	size_t count = 1;

	for (const struct counter *each = measurement->counters; each; each = each->next)
		count++;

	int64_t *values = must(calloc(count, sizeof(*values)));
	int status = evfit_set_stop(measurement->set);

	if (status == EVFIT_OK)
		status = evfit_set_read(measurement->set, values);
	free(values);
	for (struct counter *each = measurement->counters; each; each = each->next) {
		if (status == EVFIT_OK && each->slot >= 0)
			status = evfit_set_explain(measurement->set, each->slot, &each->decision);
	}
	return status == EVFIT_OK ? STATUS_OK : refused("cannot read the counts");
}

double count_of(const struct counter *counter)
{
	if (!counter || !counter->decision || !counter->decision->coverage.time_running)
		return NAN;
	return (double)counter->decision->coverage.count;
}

bool is_named(const struct counter *counter, const char *names)
{
	size_t length = strcspn(counter->name, ":");

	if (counter->name[length + strspn(counter->name + length, ":ukhpPGH")])
		return false;
	while (*names) {
		size_t each = strcspn(names, " ");

		if (each == length && strncasecmp(names, counter->name, length) == 0)
			return true;
		names += each + (names[each] == ' ');
	}
	return false;
}

bool is_clock(const struct counter *counter)
{
	return is_named(counter, "task-clock cpu-clock");
}

void add_metric(struct measurement *measurement, struct metric metric)
{
	struct metric **end = &measurement->metrics;

	if (!isfinite(metric.value))
		return;
	while (*end)
		end = &(*end)->next;
	*end = must(malloc(sizeof(metric)));
	**end = metric;
}

void free_measurement(struct measurement *measurement)
{
	while (measurement->counters) {
		struct counter *counter = measurement->counters;

		measurement->counters = counter->next;
		free(counter->name);
		free_refusal(&counter->refusal);
		evfit_decision_free(counter->decision);
		free(counter);
	}
	while (measurement->metrics) {
		struct metric *metric = measurement->metrics;

		measurement->metrics = metric->next;
		free(metric);
	}
	evfit_set_free(measurement->set);
}
