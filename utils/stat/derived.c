/* SPDX-License-Identifier: BSD-3-Clause */
/* What follows from the counts: perf stat's rates and ratios, and the metrics. */
#include "derived.h"

#include <linux/perf_event.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/rank.h"
#include "commands.h"
#include "message.h"

#define CYCLES "cycles cpu-cycles PAPI_TOT_CYC"
#define PERCENT "100 * {count} / {base}", 2, true

/* The first rule that gives a number applies. */
static const struct rule {
	const char *events; /* NULL for any */
	const char *bases;  /* NULL if it needs no other event */
	const char *name, *label;
	const char *formula;
	int decimals;
	bool percent;
} rules[] = {
	{ "instructions PAPI_TOT_INS", CYCLES, "ipc", "insn per cycle", "{count} / {base}", 2,
	  false },
	{ "branch-misses PAPI_BR_MSP", "branches branch-instructions PAPI_BR_INS",
	  "branch_miss_percent", "of all branches", PERCENT },
	{ "cache-misses", "cache-references", "cache_miss_percent", "of all cache refs", PERCENT },
	{ "stalled-cycles-frontend", CYCLES, "frontend_idle_percent", "frontend cycles idle",
	  PERCENT },
	{ "stalled-cycles-backend", CYCLES, "backend_idle_percent", "backend cycles idle",
	  PERCENT },
	{ "L1-dcache-load-misses", "L1-dcache-loads", "l1d_miss_percent", "of all L1-dcache loads",
	  PERCENT },
	{ "LLC-load-misses", "LLC-loads", "llc_miss_percent", "of all LL-cache loads", PERCENT },
	{ "dTLB-load-misses", "dTLB-loads", "dtlb_miss_percent", "of all dTLB loads", PERCENT },
	{ "PAPI_L1_DCM", "PAPI_L1_DCA", "l1d_miss_percent", "of all L1-dcache accesses", PERCENT },
	{ "PAPI_L2_TCM", "PAPI_L2_TCA", "l2_miss_percent", "of all L2 accesses", PERCENT },
	{ "PAPI_L3_TCM", "PAPI_L3_TCA", "l3_miss_percent", "of all L3 accesses", PERCENT },
	{ SMI_CYCLES, UNFROZEN_CYCLES, "smi_cycles_percent", "SMI cycles", PERCENT },
	{ "task-clock cpu-clock", NULL, "cpus_utilized", "CPUs utilized",
	  "{count} / 1000000000 / seconds", 3, false },
	{ CYCLES, NULL, "ghz", "GHz", "{count} / 1000000000 / cpu_seconds", 3, false },
	{ NULL, NULL, "per_second", NULL, "{count} / cpu_seconds", 3, false },
};

static double user_seconds(const struct results *results)
{
	const double mean = mean_value(&results->user_seconds);

	return mean * (double)results->user_seconds.samples >= LEAST_USER_SECONDS ? mean : NAN;
}

static double clock_seconds(const struct results *results, size_t scope)
{
	const struct cell *row = results_row(results, scope);

	for (size_t i = 0; i < results->counters->count; i++)
		if (is_clock(&results->counters->list[i]) && !isnan(cell_count(&row[i])))
			return cell_count(&row[i]) / 1e9;
	return NAN;
}

static struct evfit_metric_value evaluate(const struct results *results, double cpu_seconds,
					  const char *formula,
					  const struct evfit_metric_count *counts, size_t count)
{
	struct evfit_metric_value result = { .value = NAN };
	const struct evfit_metric_inputs inputs = {
		.size = sizeof(inputs),
		.counts = counts,
		.count = count,
		.seconds = mean_value(&results->seconds),
		.cpu_seconds = cpu_seconds,
		.user_seconds = user_seconds(results),
	};

	evfit_metric_evaluate(formula, &inputs, &result);
	return result;
}

static const struct perf_event_attr *attr_of(const struct counter *counter)
{
	const struct evfit_opened *opened = counter->decision->opened;

	while (opened->helper)
		opened = opened->next;
	return opened->attr;
}

static bool cover_the_same(const struct counter *one, const struct counter *other)
{
	const struct perf_event_attr *a = attr_of(one), *b = attr_of(other);

	return a->exclude_user == b->exclude_user && a->exclude_kernel == b->exclude_kernel &&
	       a->exclude_host == b->exclude_host;
}

/* One of the counter's own group is best, since it saw the same turns. */
static double base_count(const struct results *results, size_t scope, const struct counter *counter,
			 const char *names)
{
	const struct cell *row = results_row(results, scope);
	double found = NAN;

	for (size_t i = 0; names && i < results->counters->count; i++) {
		const struct counter *base = &results->counters->list[i];

		if (!is_named(base, names) || isnan(cell_count(&row[i])) ||
		    !cover_the_same(counter, base))
			continue;
		if (base->group == counter->group)
			return cell_count(&row[i]);
		if (isnan(found))
			found = cell_count(&row[i]);
	}
	return found;
}

static bool applies(const struct rule *rule, const struct counter *counter)
{
	const struct perf_event_attr *attr = attr_of(counter);

	/* The CPU time is the task's, and an uncore event counts for all. */
	if (!rule->events)
		return !counter->decision->unit && counter->decision->scale == 1 &&
		       !has_remark(counter->decision->notes, "whole-machine") &&
		       !has_remark(counter->decision->notes, "gauge");
	/* The cycles of one mode, over the time of both, are no clock frequency. */
	if (strcmp(rule->name, "ghz") == 0 && (attr->exclude_user || attr->exclude_kernel))
		return false;
	return is_named(counter, rule->events);
}

static struct ratio ratio_of(const struct rule *rule, double value)
{
	static const char *const rates[] = { "/sec", "K/sec", "M/sec", "G/sec" };
	struct ratio ratio = {
		rule->name, rule->label, value, value, rule->decimals, rule->percent
	};
	size_t power = 0;

	if (rule->label)
		return ratio;
	for (; fabs(ratio.shown) >= 1000 && power + 1 < ARRAY_SIZE(rates); power++)
		ratio.shown /= 1000;
	ratio.label = rates[power];
	return ratio;
}

struct ratio ratio_beside(const struct results *results, size_t scope, size_t index)
{
	const struct counter *counter = &results->counters->list[index];
	const double count = cell_count(&results_row(results, scope)[index]);

	if (isnan(count) || counter->metric_label)
		return (struct ratio){ .name = NULL };
	for (const struct rule *rule = rules; rule < rules + ARRAY_SIZE(rules); rule++) {
		if (!applies(rule, counter))
			continue;

		const struct evfit_metric_count counts[] = {
			{ "count", count, false },
			{ "base", base_count(results, scope, counter, rule->bases), false },
		};
		const double value = evaluate(results, clock_seconds(results, scope), rule->formula,
					      counts, ARRAY_SIZE(counts))
					     .value;

		if (isfinite(value))
			return ratio_of(rule, value);
	}
	return (struct ratio){ .name = NULL };
}

const struct evfit_metric *metric_at(const struct results *results, size_t index)
{
	return results->counters->metrics ? evfit_metrics_get(results->counters->metrics, index)
					  : NULL;
}

static bool counts_whole_cpus(const struct results *results)
{
	return results->targets->count && results->targets->list[0].kind == TARGET_CPU;
}

/* One rank's operations over the memory traffic of them all, say, would mislead. */
static bool takes_only_socket_counts(const struct results *results,
				     const struct evfit_metric *metric)
{
	return metric->whole_socket && job_has_other_ranks() && !counts_whole_cpus(results);
}

const char *why_no_value(const struct results *results, const struct evfit_metric *metric)
{
	if (metric->whole_socket && !counts_for_node())
		return ON_OTHER_RANK;
	if (takes_only_socket_counts(results, metric))
		return "it needs the counts of all the ranks on this node; evfit run -M and evfit "
		       "report add them up";
	if (strstr(metric->formula, "cpu_seconds") && counts_whole_cpus(results))
		return "it needs the CPU time, and a whole CPU's clock also runs while it is idle; "
		       "count a command, or use -p";
	if (strstr(metric->formula, "user_seconds") && !results->user_seconds.samples)
		return "it needs the time in user mode, which is known only for a whole command";
	if (strstr(metric->formula, "user_seconds") && isnan(user_seconds(results)))
		return "it needs half a second in user mode, since the kernel tells that time only "
		       "by its ticks; run for longer, or repeat with -r";
	return "one of its events was not counted, its divisor is 0, or its counts contradict each "
	       "other";
}

struct evfit_metric_value metric_value(const struct results *results, size_t scope,
				       const struct evfit_metric *metric)
{
	const struct counters *counters = results->counters;
	const struct cell *row = results_row(results, scope);
	const bool only_sockets = takes_only_socket_counts(results, metric);
	const double cpu_seconds = counts_whole_cpus(results) ? NAN : clock_seconds(results, scope);
	struct evfit_metric_count *counts = must(calloc(counters->count, sizeof(*counts)));
	struct evfit_metric_value result = { .value = NAN };
	size_t count = 0;

	for (size_t i = 0; i < counters->count; i++) {
		const struct counter *counter = &counters->list[i];

		if (counter->metric_label && (counter->whole_machine || !only_sockets))
			counts[count++] = (struct evfit_metric_count){ counter->metric_label,
								       cell_count(&row[i]),
								       row[i].estimated };
	}
	if (metric->formula)
		result = evaluate(results, cpu_seconds, metric->formula, counts, count);
	free(counts);
	return result;
}

const struct evfit_metric *missing_default_metric(const struct results *results)
{
	const struct evfit_metric *metric;

	for (size_t i = 0; results->counters->default_metrics && (metric = metric_at(results, i));
	     i++)
		if (!metric->formula)
			return metric;
	return NULL;
}
