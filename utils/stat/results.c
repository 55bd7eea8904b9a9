/* SPDX-License-Identifier: BSD-3-Clause */
/* The counts of a run, of an interval, or of several runs: a cell for each scope and counter. */
#include "results.h"

#include <math.h>
#include <stdlib.h>

#include "message.h"

/* One counter over the targets of one scope. */
struct sum {
	long double count;
	uint64_t enabled, running;
	uint64_t unseen; /* the time enabled on those targets where it never ran */
	bool estimated;
	bool belongs;
};

void mean_add(struct mean *mean, long double value)
{
	const long double distance = value - mean->value;

	mean->value += distance / (long double)++mean->samples;
	mean->squares += distance * (value - mean->value);
}

double mean_value(const struct mean *mean)
{
	return mean->samples ? (double)mean->value : NAN;
}

double mean_error(const struct mean *mean)
{
	const double samples = (double)mean->samples;

	return samples > 1 ? sqrt((double)mean->squares / (samples - 1) / samples) : 0;
}

double mean_error_percent(const struct mean *mean)
{
	return mean->value != 0 ? 100 * mean_error(mean) / fabs((double)mean->value) : 0;
}

struct results results_new(const struct counters *counters, const struct targets *targets)
{
	return (struct results){
		.counters = counters,
		.targets = targets,
		.cells = must(calloc(targets->scopes.count * counters->count, sizeof(struct cell))),
	};
}

void results_free(struct results *results)
{
	free(results->cells);
}

const struct cell *results_row(const struct results *results, size_t scope)
{
	return &results->cells[scope * results->counters->count];
}

static long double unscaled(const struct evfit_coverage *coverage)
{
	if (!coverage->estimated)
		return (long double)coverage->count;
	return (long double)coverage->count * (long double)coverage->time_running /
	       (long double)coverage->time_enabled;
}

static uint64_t rise(uint64_t from, uint64_t to)
{
	return to > from ? to - from : 0;
}

/* An interval is scaled by its own share of the time. A difference of estimates could be negative.
 */
static struct evfit_coverage last_interval(const struct slot *slot)
{
	struct evfit_coverage part = {
		.time_enabled = rise(slot->before.time_enabled, slot->now.time_enabled),
		.time_running = rise(slot->before.time_running, slot->now.time_running),
	};
	long double count = roundl(unscaled(&slot->now)) - roundl(unscaled(&slot->before));

	part.estimated = slot->now.estimated && part.time_running > 0 &&
			 part.time_running < part.time_enabled;
	if (part.estimated)
		count *= (long double)part.time_enabled / (long double)part.time_running;
	part.count = llroundl(count);
	return part;
}

static void add_slot(struct sum *sum, const struct counter *counter, const struct slot *slot,
		     bool since_start)
{
	struct evfit_coverage part = since_start ? slot->now : last_interval(slot);

	if (has_remark(counter->decision->notes, "gauge"))
		part.count = slot->now.count;
	sum->enabled += part.time_enabled;
	sum->running += part.time_running;
	sum->estimated |= part.estimated;
	if (part.time_running)
		sum->count += (long double)part.count;
	else if (!slot->now.partial)
		sum->unseen += part.time_enabled;
}

static void add_sum(struct cell *cell, struct sum sum)
{
	cell->belongs |= sum.belongs;
	mean_add(&cell->enabled, (long double)sum.enabled);
	mean_add(&cell->running, (long double)sum.running);
	/* A run that missed its turn is left out of the mean. One in which the task slept is a 0.
	 */
	if (!sum.running && sum.unseen) {
		cell->estimated = true;
		return;
	}
	if (sum.unseen)
		sum.count *= (long double)sum.enabled / (long double)(sum.enabled - sum.unseen);
	mean_add(&cell->count, sum.count);
	cell->estimated |= sum.estimated || sum.unseen;
}

void results_add(struct results *results, bool since_start, double seconds)
{
	const struct counters *counters = results->counters;
	const size_t size = results->targets->scopes.count * counters->count;
	struct sum *sums = must(calloc(size, sizeof(*sums)));

	for (size_t t = 0; t < results->targets->count; t++) {
		const struct target *target = &results->targets->list[t];

		for (size_t i = 0; i < counters->count; i++) {
			const struct counter *counter = &counters->list[i];
			struct sum *sum = &sums[target->scope * counters->count + i];

			sum->belongs |=
				results->targets->scopes.count == 1 || counts_on(counter, target);
			if (target->slots[i].index >= 0 && !is_refused(counter))
				add_slot(sum, counter, &target->slots[i], since_start);
		}
	}
	for (size_t i = 0; i < size; i++)
		add_sum(&results->cells[i], sums[i]);
	mean_add(&results->seconds, seconds);
	free(sums);
}

double cell_count(const struct cell *cell)
{
	return cell->running.value > 0 ? mean_value(&cell->count) : NAN;
}
