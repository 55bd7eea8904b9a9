// SPDX-License-Identifier: BSD-3-Clause
// The calls that TAU makes: read then reset at every timer and sample, and no tidying up.
#include "live.h"

enum {
	SETS_PER_THREAD = 16,
	METRICS = 3,
	TIMERS = 40,
	PAGES = 100,
	PERIOD = 250
};

static const char *const metrics[METRICS] = { "PAPI_TOT_INS", "perf::TASK-CLOCK",
					      "software/config=5/" };
static int codes[METRICS];
static bool multiplexing, sampling;

static _Thread_local int sets[SETS_PER_THREAD];
static _Thread_local long long totals[METRICS];
static _Thread_local volatile bool inside_tau;

static unsigned long tau_thread_number(void)
{
	static _Atomic unsigned long threads;
	static _Thread_local unsigned long number_plus_one;

	if (!number_plus_one)
		number_plus_one = ++threads;
	return number_plus_one - 1;
}

static void update_totals(void)
{
	long long values[METRICS];

	inside_tau = true;
	assert_ok(PAPI_read(sets[0], values));
	assert_ok(PAPI_reset(sets[0]));
	for (int i = 0; i < METRICS; i++) {
		assert_true(values[i] >= 0);
		totals[i] += values[i];
	}
	inside_tau = false;
}

static void take_sample(int set, void *address, long long vector, void *context)
{
	log_overflow(set, address, vector, context);
	if (!inside_tau)
		update_totals();
}

static void initialise(void)
{
	init_papi();
	assert_ok(PAPI_thread_init(tau_thread_number));
	assert_ok(PAPI_set_domain(PAPI_DOM_USER));
	for (int i = 0; i < METRICS; i++) {
		codes[i] = code_of(metrics[i]);
		assert_ok(PAPI_query_event(codes[i]));
	}
}

static void start_thread(void)
{
	for (int i = 0; i < SETS_PER_THREAD; i++) {
		sets[i] = PAPI_NULL;
		assert_ok(PAPI_create_eventset(&sets[i]));
	}
	if (multiplexing) {
		assert_ok(PAPI_multiplex_init());
		assert_ok(PAPI_assign_eventset_component(sets[0], 0));
		assert_true(PAPI_get_component_info(0)->kernel_multiplex);
		assert_ok(PAPI_set_multiplex(sets[0]));
	}
	for (int i = 0; i < METRICS; i++)
		assert_ok(PAPI_add_event(sets[0], codes[i]));
	if (sampling)
		assert_ok(PAPI_overflow(sets[0], codes[0], PERIOD, 0, take_sample));
	assert_ok(PAPI_start(sets[0]));
}

static void profile_a_thread(void)
{
	memset(totals, 0, sizeof(totals));
	overflows.calls = 0;
	start_thread();
	for (int timer = 0; timer < TIMERS; timer++) {
		update_totals();
		touch_pages(PAGES);
		update_totals();
	}
	assert_faults(totals[0], TIMERS * PAGES);
	assert_true(totals[1] > 0);
	assert_faults(totals[2], TIMERS * PAGES);
	assert_int_equal(overflows.calls, sampling ? TIMERS * PAGES / PERIOD : 0);
}

static void profile_a_forked_child(void)
{
	initialise();
	profile_a_thread();
}

static void profile_a_program(void)
{
	use_software_presets();
	initialise();
	run_threads(4, profile_a_thread);
	profile_a_thread();
	assert_int_equal(count_perf_descriptors(), 5 * METRICS);
	await_success(start_child(profile_a_forked_child));
	prefault_process();
	update_totals();

	long long before = totals[0];

	touch_pages(1000);
	update_totals();
	assert_faults(totals[0] - before, 1000);
}

static void tau_counts(void)
{
	profile_a_program();
}

static void tau_counts_multiplexed(void)
{
	multiplexing = true;
	profile_a_program();
}

static void tau_samples(void)
{
	sampling = true;
	profile_a_program();
}

static const struct test_case cases[] = {
	TEST(tau_counts, AS_BOTH),
	TEST(tau_counts_multiplexed, AS_BOTH),
	TEST(tau_samples, AS_BOTH),
};

LIVE_MAIN(cases)
