// SPDX-License-Identifier: BSD-3-Clause
// The spellings of an event's name, and the codes that they resolve to.
#include "live.h"

static void expect_fault_counters(const char *const *names, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		int set = set_of(names[i]);

		puts(names[i]);
		assert_ok(PAPI_query_named_event(names[i]));
		assert_counts_faults(set);
		destroy_set(set);
	}
}

static void libpfm4_spellings_count(void)
{
	static const char *const names[] = {
		"perf::PAGE-FAULTS",
		"PAGE-FAULTS",
		"perf::FAULTS",
		"PERF_COUNT_SW_PAGE_FAULTS",
		"perf::PERF_COUNT_SW_PAGE_FAULTS_MIN",
		"perf::PAGE-FAULTS:u",
		"perf::PAGE-FAULTS:u=1",
		"perf::PAGE-FAULTS:u=1:k=0",
		"perf::PAGE-FAULTS:u=y",
		"perf::PAGE-FAULTS:mh=1",
		"perf::PAGE-FAULTS:pinned=1",
		"perf::PAGE-FAULTS:excl=0",
		"perf::PAGE-FAULTS:freq=100",
		"perf_event:::perf::PAGE-FAULTS",
		"perf_event:::PAGE-FAULTS",
	};

	expect_fault_counters(names, ARRAY_SIZE(names));
}

static void perf_spellings_count(void)
{
	static const char *const names[] = {
		"page-faults",
		"faults",
		"minor-faults",
		"page-faults:u",
		"page-faults:uH",
		"page-faults:uGH",
		"page-faults:up",
		"page-faults:upp",
		"page-faults:uppp",
		"page-faults:uP",
		"page-faults:P",
		"software/config=2/",
		"software/config=0x5/",
		"software/config=2/u",
		"software/config=2,config1=0/",
		"perf_event:::software/config=2/",
	};

	expect_fault_counters(names, ARRAY_SIZE(names));
}

// Tools split their lists at commas and keep names that begin with "perf" for themselves.
static void terms_can_be_separated_without_a_comma(void)
{
	assert_counts_faults(set_of("software/config1=0:config=2/"));
}

// Before "::" they do: PAPI's core matches that prefix itself, exactly.
static void case_and_surrounding_space_do_not_matter(void)
{
	static const char *const names[] = {
		"Page-Faults",		"perf::page-faults",  "perf_count_sw_page_faults",
		"PAGE-FAULTS:U",	"SOFTWARE/CONFIG=2/", " page-faults",
		"page-faults:u ",	"\tpage-faults\r\n",  "perf::PAGE-FAULTS ",
		" software/config=2/ ",
	};

	expect_fault_counters(names, ARRAY_SIZE(names));
}

static void clocks_count_in_every_spelling(void)
{
	int set = set_of("task-clock", "task-clock:u", "cpu-clock", "software/config=1/",
			 "perf::CPU-CLOCK");
	long long values[5];

	assert_ok(PAPI_start(set));
	spin_ms(20);
	assert_ok(PAPI_stop(set, values));
	for (size_t i = 0; i < ARRAY_SIZE(values); i++)
		assert_spun(values[i], 20);
}

static void hardware_names_count_or_blame_the_missing_pmu(void)
{
	static const char *const names[] = { "cycles", "instructions:u", "cycles:uP",
					     "perf::CYCLES", "perf::PERF_COUNT_HW_INSTRUCTIONS" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		long long value;

		if (has_core_pmu()) {
			count_touches(set_of(names[i]), 1000, &value);
			assert_true(value > 1000);
		} else {
			assert_true(PAPI_add_named_event(empty_set(), names[i]) < 0);
			assert_contains(last_refusal(), "PMU");
		}
	}
}

// `tau_exec -numa` asks for the first by this name.
static void raw_and_cache_events_blame_the_missing_pmu(void)
{
	static const char *const names[] = { "perf::PERF_COUNT_HW_CACHE_NODE:ACCESS", "r00c0",
					     "L1-dcache-load-misses", "cpu/event=0x3c,umask=0/" };

	require_no_core_pmu();
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		assert_true(PAPI_add_named_event(empty_set(), names[i]) < 0);
		assert_contains(last_refusal(), "PMU");
	}
	assert_papi(PAPI_add_named_event(empty_set(), "perf::CYCLES"), PAPI_ENOEVNT);
	assert_papi(PAPI_add_event(empty_set(), PAPI_TOT_CYC), PAPI_ENOEVNT);
}

static void a_code_and_its_name_lead_to_each_other(void)
{
	static const char *const names[] = { "page-faults:u", "perf::MINOR-FAULTS",
					     "software/config=2/", "PAPI_TOT_INS" };
	char name[PAPI_MAX_STR_LEN];

	use_software_presets();
	init_papi();
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		int code = code_of(names[i]);

		assert_int_equal(code_of(names[i]), code);
		assert_int_equal(PAPI_get_event_component(code), 0);
		assert_ok(PAPI_event_code_to_name(code, name));
		assert_string_equal(name, names[i]);
	}
}

static void a_long_name_counts_and_is_cut_to_fit_the_buffer(void)
{
	char name[1024], buffer[2 * PAPI_MAX_STR_LEN];

	snprintf(name, sizeof(name), "software/config=0x%01004d/", 2);
	assert_int_equal(strlen(name), 1023);
	assert_counts_faults(set_of(name));
	memset(buffer, '#', sizeof(buffer));
	PAPI_event_code_to_name(code_of(name), buffer);
	assert_non_null(memchr(buffer, '\0', PAPI_MAX_STR_LEN));
	for (size_t i = PAPI_MAX_STR_LEN; i < sizeof(buffer); i++)
		assert_int_equal(buffer[i], '#');
}

static const struct test_case cases[] = {
	TEST(libpfm4_spellings_count, AS_BOTH),
	TEST(perf_spellings_count, AS_BOTH),
	TEST(terms_can_be_separated_without_a_comma, AS_BOTH),
	TEST(case_and_surrounding_space_do_not_matter, AS_BOTH),
	TEST(clocks_count_in_every_spelling, AS_BOTH),
	TEST(hardware_names_count_or_blame_the_missing_pmu, AS_BOTH),
	TEST(raw_and_cache_events_blame_the_missing_pmu, AS_BOTH),
	TEST(a_code_and_its_name_lead_to_each_other, AS_BOTH),
	TEST(a_long_name_counts_and_is_cut_to_fit_the_buffer, AS_BOTH),
};

LIVE_MAIN(cases)
