// SPDX-License-Identifier: BSD-3-Clause
// The calls that HPCToolkit makes: it samples every plain event, and reads the derived ones.
#include "live.h"

enum {
	EVENTS = 3,
	PAGES = 3010
};

static struct {
	const char *name;
	int period;
	int code;
	bool derived;
} events[EVENTS] = {
	{ .name = "PAPI_TOT_INS", .period = 100 },
	{ .name = "software/config=5/", .period = 300 },
	{ .name = "PAPI_L1_TCM", .period = 1000 },
};

static _Thread_local int set;
static _Thread_local long long attributed[EVENTS];

static void take_sample(int sampled, void *address, long long vector, void *context)
{
	int indices[EVENTS], codes[EVENTS];
	int overflowed = EVENTS, listed = EVENTS;
	long long values[EVENTS];

	assert_true(address && context && vector);
	assert_int_equal(sampled, set);
	assert_int_equal(PAPI_get_eventset_component(set), 0);
	assert_ok(PAPI_read(set, values));
	assert_ok(PAPI_get_overflow_event_index(set, vector, indices, &overflowed));
	assert_ok(PAPI_list_events(set, codes, &listed));
	for (int i = 0; i < overflowed; i++) {
		assert_int_equal(codes[indices[i]], events[indices[i]].code);
		attributed[indices[i]] += events[indices[i]].period;
	}
	assert_ok(PAPI_read(set, values));
	attributed[2] = values[2];
}

static void process_event_list(void)
{
	use_software_presets();
	init_papi();
	assert_ok(PAPI_set_domain(PAPI_DOM_ALL));
	assert_true(PAPI_event_name_to_code("REALTIME", &(int){ 0 }) < 0);
	for (int i = 0; i < EVENTS; i++) {
		char name[PAPI_MAX_STR_LEN];
		PAPI_event_info_t info;
		int code = events[i].code = code_of(events[i].name);

		assert_ok(PAPI_query_event(code));
		assert_ok(PAPI_event_code_to_name(code, name));
		assert_string_equal(name, events[i].name);
		assert_ok(PAPI_get_event_info(code, &info));
		assert_int_equal(PAPI_get_event_component(code), 0);
		events[i].derived = info.count != 1 && *info.derived &&
				    strcmp(info.derived, "NOT_DERIVED") != 0 &&
				    strcmp(info.derived, "DERIVED_CMPD") != 0;
	}
	assert_false(events[0].derived || events[1].derived);
	init_papi_threads();
}

static void make_set(void)
{
	set = PAPI_NULL;
	assert_ok(PAPI_create_eventset(&set));
	for (int i = 0; i < EVENTS; i++)
		assert_ok(PAPI_add_event(set, events[i].code));
	for (int i = 0; i < EVENTS; i++)
		if (!events[i].derived)
			assert_ok(PAPI_overflow(set, events[i].code, events[i].period, 0,
						take_sample));
}

static void sample_some_work(void)
{
	long long values[EVENTS];

	memset(attributed, 0, sizeof(attributed));
	count_touches(set, PAGES, values);
	assert_int_equal(attributed[0], 3000);
	assert_int_equal(attributed[1], 3000);
	assert_near(attributed[2], 6000, 2 * STRAY_FAULTS);
}

static void sample_a_thread(void)
{
	assert_ok(PAPI_register_thread());
	make_set();
	sample_some_work();
	assert_ok(PAPI_unregister_thread());
}

static void hpctoolkit_samples_threads(void)
{
	process_event_list();
	for (int wave = 0; wave < 2; wave++)
		run_threads(4, sample_a_thread);
	make_set();
	sample_some_work();
	PAPI_shutdown();
	assert_int_equal(count_perf_descriptors(), 0);
}

static void sample_a_forked_child(void)
{
	PAPI_shutdown();
	init_papi_threads();
	make_set();
	sample_some_work();
}

static void hpctoolkit_samples_across_a_fork(void)
{
	process_event_list();
	make_set();
	sample_some_work();

	pid_t child = start_child(sample_a_forked_child);

	sample_some_work();
	await_success(child);
}

static const struct test_case cases[] = {
	TEST(hpctoolkit_samples_threads, AS_BOTH),
	TEST(hpctoolkit_samples_across_a_fork, AS_BOTH),
};

LIVE_MAIN(cases)
