// SPDX-License-Identifier: BSD-3-Clause
// The calls that Caliper makes: events added as a list, and read then reset at each snapshot.
#include "live.h"

enum {
	COUNTERS = 2
};

static const char *const counters[COUNTERS] = { "PAPI_TOT_INS", "perf::MINOR-FAULTS" };
static int codes[COUNTERS + 1];
static bool multiplexing;

static void set_up_service(void)
{
	use_software_presets();
	assert_int_equal(PAPI_is_initialized(), PAPI_NOT_INITED);
	init_papi_threads();
	assert_ok(PAPI_multiplex_init());
	for (int i = 0; i < COUNTERS; i++) {
		assert_ok(PAPI_query_named_event(counters[i]));
		codes[i] = code_of(counters[i]);
		assert_int_equal(PAPI_get_event_component(codes[i]), 0);
	}
}

static void take_snapshots(void)
{
	int set = empty_set();
	long long values[COUNTERS];
	int state;

	if (multiplexing)
		assert_ok(PAPI_set_multiplex(set));
	assert_ok(PAPI_add_events(set, codes, COUNTERS));
	assert_ok(PAPI_start(set));
	for (size_t pages = 0; pages < 400; pages += 50) {
		touch_pages(pages);
		assert_ok(PAPI_read(set, values));
		assert_ok(PAPI_reset(set));
		assert_int_equal(PAPI_num_events(set), COUNTERS);
		assert_faults(values[0], pages);
		assert_faults(values[1], pages);
	}
	assert_ok(PAPI_state(set, &state));
	assert_true(state & PAPI_RUNNING);
	assert_ok(PAPI_stop(set, values));
	destroy_set(set);
}

static void caliper_counts(void)
{
	set_up_service();
	run_threads(4, take_snapshots);
	take_snapshots();
	PAPI_shutdown();
}

static void caliper_counts_multiplexed(void)
{
	multiplexing = true;
	caliper_counts();
}

static void caliper_learns_how_many_events_fitted(void)
{
	set_up_service();

	int set = empty_set();

	codes[COUNTERS] = PAPI_FUL_ICY;
	require(PAPI_query_event(codes[COUNTERS]) != PAPI_OK, "this machine has PAPI_FUL_ICY");
	assert_int_equal(PAPI_add_events(set, codes, COUNTERS + 1), COUNTERS);
	assert_counts_faults(set);
}

static const struct test_case cases[] = {
	TEST(caliper_counts, AS_BOTH),
	TEST(caliper_counts_multiplexed, AS_BOTH),
	TEST(caliper_learns_how_many_events_fitted, AS_BOTH),
};

LIVE_MAIN(cases)
