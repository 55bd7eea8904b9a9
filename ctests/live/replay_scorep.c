// SPDX-License-Identifier: BSD-3-Clause
// The calls that Score-P makes: running totals, and a sampler that it pauses by disarming.
#include "live.h"

enum {
	METRICS = 3
};

static const char *const metrics[METRICS] = { "PAPI_TOT_INS", "minor-faults", "PAPI_L1_TCM" };
static int codes[METRICS];

static int set_of_metrics(void)
{
	int set = PAPI_NULL;

	assert_ok(PAPI_create_eventset(&set));
	for (int i = 0; i < METRICS; i++)
		assert_ok(PAPI_add_event(set, codes[i]));
	return set;
}

static void open_metrics(void)
{
	init_papi_threads();
	for (int i = 0; i < METRICS; i++) {
		PAPI_event_info_t info;

		codes[i] = code_of(metrics[i]);
		assert_ok(PAPI_get_event_info(codes[i], &info));
		assert_true(*info.long_descr);
	}
	destroy_set(set_of_metrics());
}

static void count_a_location(void)
{
	int set = set_of_metrics();
	long long values[METRICS];

	assert_ok(PAPI_start(set));
	for (int region = 1; region <= 20; region++) {
		touch_pages(100);
		assert_ok(PAPI_read(set, values));
		assert_faults(values[0], 100 * region);
		assert_faults(values[1], 100 * region);
		assert_faults(values[2] / 2, 100 * region);
	}
	assert_ok(PAPI_stop(set, values));
	destroy_set(set);
	assert_ok(PAPI_unregister_thread());
}

static void scorep_counts(void)
{
	use_software_presets();
	open_metrics();
	open_metrics();
	run_threads(4, count_a_location);
	count_a_location();
	PAPI_shutdown();
	assert_int_equal(count_perf_descriptors(), 0);
}

static void sample_a_location(void)
{
	init_papi_threads();

	int set = set_of("PAPI_TOT_INS");
	long long value_and_guard[2] = { 0, -1 };

	for (int phase = 1; phase <= 5; phase++) {
		assert_ok(PAPI_overflow(set, PAPI_TOT_INS, 100, 0, log_overflow));
		assert_ok(PAPI_start(set));
		assert_papi(PAPI_start(set), PAPI_EISRUN);
		touch_pages(420);
		assert_ok(PAPI_stop(set, value_and_guard));
		assert_papi(PAPI_stop(set, value_and_guard), PAPI_ENOTRUN);
		assert_ok(PAPI_overflow(set, PAPI_TOT_INS, 0, 0, NULL));
		touch_pages(200);
		assert_int_equal(overflows.calls, 4 * phase);
	}
	assert_int_equal(value_and_guard[1], -1);
	destroy_set(set);
}

static void scorep_samples(void)
{
	use_software_presets();
	open_metrics();
	run_threads(4, sample_a_location);
	sample_a_location();
}

static const struct test_case cases[] = {
	TEST(scorep_counts, AS_BOTH),
	TEST(scorep_samples, AS_BOTH),
};

LIVE_MAIN(cases)
