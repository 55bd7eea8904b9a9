/* SPDX-License-Identifier: BSD-3-Clause */
/* The rates and ratios that perf stat shows beside its counts. */
#include "metrics.h"

#include <linux/perf_event.h>
#include <math.h>
#include <stddef.h>

#include "commands.h"
#include "message.h"

#define CYCLES "cycles cpu-cycles PAPI_TOT_CYC"
#define SMI_CYCLES "SMI_CYCLES"
#define UNFROZEN_CYCLES "msr/aperf/"

static const struct ratio {
	const char *numerator, *denominator;
	const char *name, *label;
	bool percent;
} ratios[] = {
	{ "instructions PAPI_TOT_INS", CYCLES, "ipc", "insn per cycle", false },
	{ "branch-misses PAPI_BR_MSP", "branches branch-instructions PAPI_BR_INS",
	  "branch_miss_percent", "of all branches", true },
	{ "cache-misses", "cache-references", "cache_miss_percent", "of all cache refs", true },
	{ "stalled-cycles-frontend", CYCLES, "frontend_idle_percent", "frontend cycles idle",
	  true },
	{ "stalled-cycles-backend", CYCLES, "backend_idle_percent", "backend cycles idle", true },
	{ "L1-dcache-load-misses", "L1-dcache-loads", "l1d_miss_percent", "of all L1-dcache loads",
	  true },
	{ "LLC-load-misses", "LLC-loads", "llc_miss_percent", "of all LL-cache loads", true },
	{ "dTLB-load-misses", "dTLB-loads", "dtlb_miss_percent", "of all dTLB loads", true },
	{ "PAPI_L1_DCM", "PAPI_L1_DCA", "l1d_miss_percent", "of all L1-dcache accesses", true },
	{ "PAPI_L2_TCM", "PAPI_L2_TCA", "l2_miss_percent", "of all L2 accesses", true },
	{ "PAPI_L3_TCM", "PAPI_L3_TCA", "l3_miss_percent", "of all L3 accesses", true },
};

int add_smi_counters(struct measurement *measurement)
{
	static const char *const names[] = { SMI_CYCLES, "SMI_COUNT", UNFROZEN_CYCLES };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		const struct counter *counter = add_counter(measurement, names[i], true);

		if (counter->slot < 0)
			return report_refusal("--smi-cost", &counter->refusal);
	}
	return STATUS_OK;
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

static struct metric ratio_for(const struct measurement *measurement, const struct counter *counter)
{
	for (const struct ratio *ratio = ratios; ratio < ratios + ARRAY_SIZE(ratios); ratio++) {
		if (!is_named(counter, ratio->numerator))
			continue;
		for (const struct counter *base = measurement->counters; base; base = base->next) {
			if (!is_named(base, ratio->denominator) || !(count_of(base) > 0) ||
			    !cover_the_same(counter, base))
				continue;
			return (struct metric){
				.name = ratio->name,
				.label = ratio->label,
				.value = (ratio->percent ? 100 : 1) * count_of(counter) /
					 count_of(base),
				.decimals = 2,
				.percent = ratio->percent,
			};
		}
	}
	return (struct metric){ .value = NAN };
}

static double cpu_seconds(const struct measurement *measurement)
{
	for (const struct counter *each = measurement->counters; each; each = each->next) {
		if (is_clock(each) && count_of(each) > 0)
			return count_of(each) / 1e9;
	}
	return NAN;
}

static struct metric measure(const char *name, const char *label, double value)
{
	return (struct metric){ .name = name, .label = label, .value = value, .decimals = 3 };
}

static struct metric metric_for(const struct measurement *measurement,
				const struct counter *counter)
{
	const struct perf_event_attr *attr = attr_of(counter);
	double rate = count_of(counter) / cpu_seconds(measurement);
	struct metric metric = ratio_for(measurement, counter);

	if (isfinite(metric.value))
		return metric;
	if (is_clock(counter))
		return measure("cpus_utilized", "CPUs utilized",
			       count_of(counter) / 1e9 / measurement->seconds);
	if (is_named(counter, SMI_CYCLES)) {
		metric = measure("smi_cycles_percent", "SMI cycles",
				 100 * count_of(counter) /
					 count_of(find_counter(measurement, UNFROZEN_CYCLES)));
		metric.percent = true;
		metric.decimals = 2;
		return metric;
	}
	if (counter->decision->unit)
		return metric;
	/* The cycles of one mode, over the time of both, are no clock frequency. */
	if (is_named(counter, CYCLES) && !attr->exclude_user && !attr->exclude_kernel)
		return measure("ghz", "GHz", rate / 1e9);
	return measure("per_second", NULL, rate);
}

void derive_metrics(struct measurement *measurement)
{
	for (const struct counter *each = measurement->counters; each; each = each->next) {
		if (!each->shown || isnan(count_of(each)))
			continue;

		struct metric metric = metric_for(measurement, each);

		metric.beside = each;
		add_metric(measurement, metric);
	}
}
