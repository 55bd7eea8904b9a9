// SPDX-License-Identifier: BSD-3-Clause
// On each machine, every metric is either counted and has a value, or is refused as expected.
#include <evfit.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "support/machine.h"

enum {
	MAX_EVENTS = 256,
	MAX_TEXT = 4096
};

#define LEVEL_1 " frontend_bound bad_speculation backend_bound retiring"
#define E_CORE_LEVEL_2 " memory_bound core_bound heavy_operations light_operations"
#define LEVEL_2 " fetch_latency fetch_bandwidth branch_mispredicts machine_clears" E_CORE_LEVEL_2
#define PRECISIONS " dp_gflops sp_gflops"
#define FLOPS " gflops vector_share" PRECISIONS
#define TRAFFIC \
	" memory_bandwidth memory_read_bandwidth memory_write_bandwidth arithmetic_intensity"
#define DRAM " dram_energy dram_power"
#define ENERGY " package_energy package_power" DRAM
#define BRANCHES " branch_miss_percent branch_mpki branch_percent"
#define S390_COUNTERS                                                                         \
	" memory_fill_bandwidth l1d_mpki l1i_mpki l2_mpki llc_mpki dtlb_mpki itlb_mpki l1mp " \
	"scpl1m"                                                                              \
	" l2p l3p l4lp l4rp memp tlb_percent tlb_miss finite_cpi est_cpi"

struct expectation {
	const char *machine;
	const char *refused; // on a hybrid CPU, for the E-cores and the CPU as a whole
};

#define EXPECT(machine, refused)                                             \
	{                                                                    \
		.name = (machine), .run = each_metric_is_counted_or_refused, \
		.data = &(const struct expectation)                          \
		{                                                            \
			machine, refused " "                                 \
		}                                                            \
	}
#define AS_ROOT_AND_USER(machine, refused, refused_to_users) \
	EXPECT(machine " user=root own_faults=1", refused),  \
		EXPECT(machine, refused TRAFFIC ENERGY refused_to_users)

static struct evfit_metric_count counts[MAX_EVENTS];
static struct evfit_metric_inputs inputs = { sizeof(inputs), counts, 0, 1, 1, 1 };

static void add_groups(const struct evfit_metrics *metrics, struct evfit_set *set, int *slots)
{
	const struct evfit_metric_event *event;
	const char *names[MAX_EVENTS];
	size_t first = 0;

	for (inputs.count = 0; (event = evfit_metrics_event(metrics, inputs.count));) {
		const struct evfit_metric_event *next =
			evfit_metrics_event(metrics, inputs.count + 1);

		names[inputs.count] = event->name;
		counts[inputs.count++].label = event->label;
		if (next && next->group == event->group)
			continue;
		if (evfit_set_add_group(set, names + first, inputs.count - first, slots + first) <
		    0)
			test_fail("%s", evfit_last_error());
		first = inputs.count;
	}
}

static struct evfit_metrics *count_metrics(const char *list)
{
	struct evfit_options options = { .size = sizeof(options) };
	struct evfit_metrics *metrics;
	struct evfit_set *set;
	int64_t values[MAX_EVENTS];
	int slots[MAX_EVENTS] = { 0 };

	assert_int_equal(evfit_metrics_new(list, &options, &metrics), EVFIT_OK);
	if (evfit_metrics_multiplexed(metrics))
		options.flags = EVFIT_MULTIPLEX;
	assert_int_equal(evfit_set_new(&options, &set), EVFIT_OK);
	add_groups(metrics, set, slots);
	assert_int_equal(evfit_set_start(set), EVFIT_OK);
	touch_pages(PAGES);
	assert_int_equal(evfit_set_stop(set), EVFIT_OK);
	if (evfit_set_read(set, values) != EVFIT_OK)
		test_fail("%s", evfit_last_error());
	for (size_t i = 0; i < inputs.count; i++) {
		struct evfit_coverage coverage;

		assert_int_equal(evfit_set_coverage(set, slots[i], &coverage), EVFIT_OK);
		counts[i].count = (double)values[slots[i]];
		counts[i].estimated = coverage.estimated;
	}
	evfit_set_free(set);
	return metrics;
}

static struct evfit_metric_value value_of(const struct evfit_metric *metric)
{
	struct evfit_metric_value value;

	assert_int_equal(evfit_metric_evaluate(metric->formula, &inputs, &value), EVFIT_OK);
	return value;
}

// The sum of the shares that divide `whole`, or all the slots if that is NULL. NAN if one is
// refused.
static double sum_of_shares(const struct evfit_metrics *metrics, const char *core_type,
			    const char *whole)
{
	const struct evfit_metric *part;
	double sum = 0;

	for (size_t i = 0; (part = evfit_metrics_get(metrics, i)); i++) {
		if (part->core_type != core_type || strcmp(part->group, "topdown") != 0 ||
		    strcmp(part->parent ? part->parent : "", whole ? whole : "") != 0)
			continue;
		if (!part->formula)
			return NAN;
		sum += value_of(part).value;
	}
	return sum;
}

static void assert_shares_add_up(const struct evfit_metrics *metrics,
				 const struct evfit_metric *metric)
{
	double all, parts;

	if (!metric->formula || !strstr(LEVEL_1, metric->name))
		return;
	all = sum_of_shares(metrics, metric->core_type, NULL);
	parts = sum_of_shares(metrics, metric->core_type, metric->name);
	if (fabs(all - 100) > 1 || fabs(parts - value_of(metric).value) > 1)
		test_fail("level 1 comes to %g, and the parts of %s to %g", all, metric->name,
			  parts);
}

static void each_metric_is_counted_or_refused(void)
{
	const struct expectation *expectation = test_data();
	const struct evfit_metric *metric;
	struct evfit_metrics *metrics;
	size_t count = 0;

	on_machine(expectation->machine);
	metrics = count_metrics(NULL);
	for (; (metric = evfit_metrics_get(metrics, count)); count++) {
		const bool on_p_cores = metric->core_type && !strcmp(metric->core_type, "cpu_core");
		char word[64];

		snprintf(word, sizeof(word), " %s ", metric->name);
		if (!metric->formula != (!on_p_cores && strstr(expectation->refused, word)))
			test_fail("%s: %s", metric->name,
				  metric->formula ? metric->formula : metric->refusal.cause);
		if (metric->formula && !isfinite(value_of(metric).value))
			test_fail("%s has no value: %s", metric->name, metric->formula);
		assert_true(metric->formula || (*metric->refusal.cause && *metric->refusal.fix));
		assert_shares_add_up(metrics, metric);
	}
	assert_true(count >= 38);
	evfit_metrics_free(metrics);
}

static void assert_value(const struct evfit_metrics *metrics, size_t index, double expected,
			 bool estimated)
{
	const struct evfit_metric *metric = evfit_metrics_get(metrics, index);
	const struct evfit_metric_value value = value_of(metric);

	if (!(fabs(value.value / expected - 1) < 0.06) || value.estimated != estimated)
		test_fail("%s is %g, estimated %d, and not %g", metric->name, value.value,
			  value.estimated, expected);
}

static void what_fits_at_once_is_no_estimate(void)
{
	struct evfit_metrics *metrics;

	on_machine("zen4");
	metrics = count_metrics("ipc,branch");
	assert_false(evfit_metrics_multiplexed(metrics));
	assert_value(metrics, 0, (double)SIM_INSTRUCTIONS / SIM_CYCLES, false);
	assert_value(metrics, 1, 100.0 * SIM_BRANCH_MISSES / SIM_BRANCHES, false);
	evfit_metrics_free(metrics);
}

static bool is_used(const struct evfit_metric *metric, const char *label)
{
	for (size_t i = 0; i < inputs.count; i++)
		counts[i].estimated = strcmp(counts[i].label, label) == 0;
	return value_of(metric).estimated;
}

static void a_metrics_events_share_their_turns(void)
{
	const struct evfit_metric_event *event;
	const struct evfit_metric *metric;
	struct evfit_metrics *metrics;

	on_machine("zen4 nmi_watchdog=1 fault_ns=100000");
	metrics = count_metrics("ipc,topdown,cache,tlb");
	assert_value(metrics, 0, (double)SIM_INSTRUCTIONS / SIM_CYCLES, true);
	for (size_t i = 0; (metric = evfit_metrics_get(metrics, i)); i++) {
		uint64_t groups = 0;

		for (size_t k = 0; (event = evfit_metrics_event(metrics, k)); k++)
			groups |= (uint64_t)is_used(metric, event->label) << event->group;
		if (__builtin_popcountll(groups) != 1)
			test_fail("%s takes its counts from several groups", metric->name);
	}
	evfit_metrics_free(metrics);
}

// A thread spends 60% of its time on the P-cores, and there takes turns too.
static void a_rate_on_one_core_type_makes_up_for_missed_turns_only(void)
{
	struct evfit_metrics *metrics;

	on_machine("meteor-lake fault_ns=100000");
	metrics = count_metrics("memory_fill_bandwidth,flops,cache,tlb,branch");
	assert_true(evfit_metrics_multiplexed(metrics));
	assert_value(metrics, 0, 0.6 * 64 * PAGES * SIM_CACHE_MISSES / 1e9, true);
	evfit_metrics_free(metrics);
}

static void sockets_are_added_up_and_scaled(void)
{
	struct evfit_metrics *metrics;

	on_machine("sapphire-rapids user=perfmon own_faults=1");
	metrics = count_metrics("memory_read_bandwidth,package_energy,ipc");
	assert_value(metrics, 0, 2 * 64.0 * PAGES * SIM_RAW(5) / 1e9, false);
	assert_value(metrics, 1, PAGES * SIM_RAW(2) / 0x1p32, false);
	assert_true(evfit_metrics_get(metrics, 1)->whole_socket);
	assert_false(evfit_metrics_get(metrics, 2)->whole_socket);
	evfit_metrics_free(metrics);
}

static void assert_clock_formula(uint32_t domain, const char *time)
{
	const struct evfit_options options = { .size = sizeof(options), .domain = domain };
	struct evfit_metrics *metrics;

	assert_int_equal(evfit_metrics_new("ghz", &options, &metrics), EVFIT_OK);
	assert_string_equal(strrchr(evfit_metrics_get(metrics, 0)->formula, '/') + 2, time);
	evfit_metrics_free(metrics);
}

static void the_clock_rate_takes_the_time_of_the_counted_modes(void)
{
	on_machine("zen4 user=root");
	assert_clock_formula(EVFIT_DOMAIN_USER, "user_seconds");
	assert_clock_formula(EVFIT_DOMAIN_USER | EVFIT_DOMAIN_KERNEL, "cpu_seconds");
	assert_clock_formula(EVFIT_DOMAIN_KERNEL, "(cpu_seconds - user_seconds)");
}

static const struct test_case cases[] = {
	AS_ROOT_AND_USER("comet-lake", DRAM,
			 " bad_speculation branch_mispredicts machine_clears backend_bound"
			 " memory_bound core_bound"),
	AS_ROOT_AND_USER("skylake-sp", "", ""),
	AS_ROOT_AND_USER("ice-lake-sp", "", ""),
	AS_ROOT_AND_USER("sapphire-rapids", "", ""),
	AS_ROOT_AND_USER("emerald-rapids", "", ""),
	AS_ROOT_AND_USER("granite-rapids", "", ""),
	AS_ROOT_AND_USER("alder-lake", E_CORE_LEVEL_2 FLOPS DRAM " l1d_mpki arithmetic_intensity",
			 ""),
	AS_ROOT_AND_USER("meteor-lake", E_CORE_LEVEL_2 DRAM " l1d_mpki vector_share", ""),
	AS_ROOT_AND_USER("zen2", LEVEL_1 LEVEL_2 PRECISIONS " vector_share" TRAFFIC DRAM, ""),
	AS_ROOT_AND_USER("zen3", LEVEL_1 LEVEL_2 PRECISIONS " vector_share" TRAFFIC DRAM, ""),
	AS_ROOT_AND_USER("zen4", PRECISIONS DRAM, ""),
	AS_ROOT_AND_USER("zen5", DRAM, ""),
	AS_ROOT_AND_USER("neoverse-n1", LEVEL_1 LEVEL_2 FLOPS TRAFFIC ENERGY, ""),
	AS_ROOT_AND_USER("neoverse-n2", LEVEL_2 PRECISIONS " vector_share" TRAFFIC ENERGY, ""),
	AS_ROOT_AND_USER("neoverse-v1", LEVEL_2 PRECISIONS " vector_share" TRAFFIC ENERGY, ""),
	AS_ROOT_AND_USER("neoverse-v2", LEVEL_2 PRECISIONS " vector_share" TRAFFIC ENERGY, ""),
	AS_ROOT_AND_USER("power10",
			 LEVEL_1 LEVEL_2 PRECISIONS TRAFFIC ENERGY " memory_fill_bandwidth", ""),
	AS_ROOT_AND_USER("z13", LEVEL_1 LEVEL_2 FLOPS TRAFFIC ENERGY BRANCHES, S390_COUNTERS),
	AS_ROOT_AND_USER("z14", LEVEL_1 LEVEL_2 FLOPS TRAFFIC ENERGY BRANCHES, S390_COUNTERS),
	AS_ROOT_AND_USER("z15", LEVEL_1 LEVEL_2 FLOPS TRAFFIC ENERGY BRANCHES, S390_COUNTERS),
	AS_ROOT_AND_USER("z16", LEVEL_1 LEVEL_2 FLOPS TRAFFIC ENERGY BRANCHES, S390_COUNTERS),
	AS_ROOT_AND_USER("z17", LEVEL_1 LEVEL_2 FLOPS TRAFFIC ENERGY BRANCHES, S390_COUNTERS),
	AS_ROOT_AND_USER("power9",
			 LEVEL_1 LEVEL_2 FLOPS TRAFFIC ENERGY
			 " memory_fill_bandwidth l2_mpki llc_mpki dtlb_mpki itlb_mpki",
			 ""),
	TEST(what_fits_at_once_is_no_estimate, AS_CALLER),
	TEST(a_metrics_events_share_their_turns, AS_CALLER),
	TEST(a_rate_on_one_core_type_makes_up_for_missed_turns_only, AS_CALLER),
	TEST(sockets_are_added_up_and_scaled, AS_CALLER),
	TEST(the_clock_rate_takes_the_time_of_the_counted_modes, AS_CALLER),
};

TEST_MAIN(cases)
