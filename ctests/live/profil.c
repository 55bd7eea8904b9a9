// SPDX-License-Identifier: BSD-3-Clause
// PAPI_profil and PAPI_sprofil: every sample lands in the bucket of the code that caused it.
#include "live.h"

// At this scale a bucket covers two bytes of code.
enum {
	BUCKETS = 256,
	SCALE = 65536
};

struct histogram {
	uint32_t buckets[BUCKETS];
	PAPI_sprofil_t region;
};

static int profile(int set, const char *name, struct histogram *histogram, uintptr_t code,
		   int threshold, int flags)
{
	histogram->region = (PAPI_sprofil_t){ histogram->buckets, sizeof(histogram->buckets),
					      (void *)code, SCALE };
	return PAPI_sprofil(&histogram->region, 1, set, code_of(name), threshold,
			    flags | PAPI_PROFIL_BUCKET_32);
}

static void profile_stores(int set, const char *name, struct histogram *histogram, int threshold)
{
	assert_ok(profile(set, name, histogram, (uintptr_t)store_to_pages, threshold, 0));
}

static long long total(const struct histogram *histogram)
{
	long long sum = 0;

	for (int i = 0; i < BUCKETS; i++)
		sum += histogram->buckets[i];
	return sum;
}

static void samples_land_on_the_faulting_store(void)
{
	struct histogram histogram = { 0 };
	int set = set_of("perf::PAGE-FAULTS");
	long long value;
	int code = code_of("perf::PAGE-FAULTS");
	int used = 0;

	assert_ok(PAPI_profil(histogram.buckets, sizeof(histogram.buckets),
			      (void *)(uintptr_t)store_to_pages, SCALE, set, code, 100,
			      PAPI_PROFIL_BUCKET_32));
	count_touches(set, 10020, &value);
	for (int i = 0; i < BUCKETS; i++)
		used += histogram.buckets[i] > 0;
	assert_int_equal(total(&histogram), 100);
	assert_int_equal(used, 1);
	assert_faults(value, 10020);
	assert_ok(PAPI_profil(NULL, 0, NULL, SCALE, set, code, 0, 0));
	destroy_set(set);
}

static void more_samples_than_a_ring_holds_are_all_kept(void)
{
	struct histogram histogram = { 0 };
	int set = set_of("perf::PAGE-FAULTS");

	profile_stores(set, "perf::PAGE-FAULTS", &histogram, 1);
	assert_ok(PAPI_start(set));
	for (int round = 0; round < 40; round++)
		touch_pages(1000);
	assert_ok(PAPI_stop(set, NULL));
	assert_int_equal(total(&histogram), 40000);
	destroy_set(set);
}

static void two_events_fill_their_own_histograms(void)
{
	struct histogram all = { 0 }, minor = { 0 };
	int set = set_of("perf::TASK-CLOCK", "perf::PAGE-FAULTS", "perf::MINOR-FAULTS");

	profile_stores(set, "perf::MINOR-FAULTS", &minor, 250);
	profile_stores(set, "perf::PAGE-FAULTS", &all, 100);
	count_touches(set, 5020, NULL);
	assert_int_equal(total(&all), 50);
	assert_int_equal(total(&minor), 20);
	destroy_set(set);
}

static void runs_add_up_until_profiling_is_turned_off(void)
{
	struct histogram histogram = { 0 };
	int set = set_of("perf::PAGE-FAULTS");

	profile_stores(set, "perf::PAGE-FAULTS", &histogram, 100);
	count_touches(set, 1020, NULL);
	assert_ok(PAPI_add_named_event(set, "perf::MINOR-FAULTS"));
	count_touches(set, 1020, NULL);
	assert_int_equal(total(&histogram), 20);
	profile_stores(set, "perf::PAGE-FAULTS", &histogram, 0);
	assert_counts_faults(set);
	assert_int_equal(total(&histogram), 20);
	assert_int_equal(count_perf_mappings(), 0);
}

static void expect_clock_profile(int flags, int period_ms)
{
	struct histogram histogram = { 0 };
	int set = set_of("perf::TASK-CLOCK");
	int period = (int)(period_ms * NS_PER_MS);
	long long value;

	assert_ok(profile(set, "perf::TASK-CLOCK", &histogram, (uintptr_t)spin_ms, period, flags));
	assert_ok(PAPI_start(set));
	spin_ms(200);
	assert_ok(PAPI_stop(set, &value));
	assert_between(total(&histogram), 200 / period_ms / 4, value / period + 1);
	assert_ok(profile(set, "perf::TASK-CLOCK", &histogram, (uintptr_t)spin_ms, 0, flags));
	destroy_set(set);
}

static void a_clock_finds_the_busy_function(void)
{
	expect_clock_profile(0, 2);
}

static void papis_own_timer_finds_the_busy_function(void)
{
	expect_clock_profile(PAPI_PROFIL_FORCE_SW, 20);
}

static void profiling_with_inherit_is_refused(void)
{
	struct histogram histogram = { 0 };
	int set = set_of("perf::PAGE-FAULTS");

	assert_ok(set_inherit(set));
	assert_refused(
		profile(set, "perf::PAGE-FAULTS", &histogram, (uintptr_t)store_to_pages, 100, 0),
		PAPI_ENOSUPP, "inherit");
	assert_counts_faults(set);
	destroy_set(set);
}

static const struct test_case cases[] = {
	TEST(samples_land_on_the_faulting_store, AS_BOTH),
	TEST(more_samples_than_a_ring_holds_are_all_kept, AS_BOTH),
	TEST(two_events_fill_their_own_histograms, AS_BOTH),
	TEST(runs_add_up_until_profiling_is_turned_off, AS_BOTH),
	TEST(a_clock_finds_the_busy_function, AS_BOTH),
	TEST(papis_own_timer_finds_the_busy_function, AS_BOTH),
	TEST(profiling_with_inherit_is_refused, AS_BOTH),
};

LIVE_MAIN(cases)
