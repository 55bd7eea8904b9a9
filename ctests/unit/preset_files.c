// SPDX-License-Identifier: BSD-3-Clause
// The user's preset and event files, through PAPI and over software events.
#include <evfit.h>
#include <stdlib.h>

#include "../support/papi_support.h"

static void use_file(const char *variable, const char *text)
{
	setenv(variable, write_test_file(variable, text), 1);
}

static void assert_undefined(const char *name)
{
	int code;

	assert_true(PAPI_event_name_to_code(name, &code) != PAPI_OK ||
		    PAPI_query_event(code) != PAPI_OK);
}

static void a_spreadsheets_file_counts_as_a_clean_one(void)
{
	long long values[3];

	use_file("PAPI_CSV_EVENT_FILE", "\xef\xbb\xbf"
					"cpu;perf;;;\r\n;;;;\r\n"
					"preset; papi_tlb_dm ;not_derived;\"page-faults\";\r\n");
	use_file("PAPI_USER_EVENTS_FILE",
		 "CPU\tperf\rEVENT\tthrice\tDERIVED_INFIX\tN0 * 3\tPAPI_TLB_DM\r"
		 "EVENT\tbalance\tDERIVED_SUB\tpage-faults\tthrice");
	count_touches(set_of("PAPI_TLB_DM", "thrice", "balance"), 200, values);
	assert_faults(values[0], 200);
	assert_true(values[1] == 3 * values[0] && values[2] == -2 * values[0]);
}

static void a_bad_line_is_named_and_the_others_hold(void)
{
	long long value;

	use_file("PAPI_USER_EVENTS_FILE", "CPU,perf\nEVENT,broken,DERIVED_POSTFIX,N0|+|,faults\n"
					  "EVENT,sound,NOT_DERIVED,faults\n");
	init_papi();
	assert_contains(evfit_last_error(), "line 2: the formula");
	assert_undefined("broken");
	count_touches(set_of("sound"), 100, &value);
	assert_faults(value, 100);
}

static void every_misspelt_term_gets_its_line(void)
{
	PAPI_event_info_t info;

	use_file("PAPI_CSV_EVENT_FILE", "CPU,perf\nPRESET,PAPI_TLB_IM,NOT_DERIVED,fualts\n"
					"PRESET,PAPI_TLB_DM,NOT_DERIVED,falts\n");
	init_papi();
	assert_contains(evfit_last_error(), "line 2: fualts");
	assert_ok(PAPI_get_event_info(PAPI_TLB_DM, &info));
	assert_contains(info.note, "line 3: falts: no such event");
}

// It would take the event's place in every preset that is built on it.
static void a_user_event_cannot_take_an_events_name(void)
{
	long long value;

	use_file("PAPI_CSV_EVENT_FILE", "CPU,perf\nPRESET,PAPI_TLB_DM,NOT_DERIVED,faults\n");
	use_file("PAPI_USER_EVENTS_FILE",
		 "CPU,perf\nEVENT,FAULTS,DERIVED_INFIX,N0*9,minor-faults\nEVENT,faults,BROKEN\n");
	init_papi();
	assert_contains(evfit_last_error(), "line 2: its name is");
	count_touches(set_of("PAPI_TLB_DM"), 100, &value);
	assert_faults(value, 100);
}

static void a_row_that_comes_too_late_says_so(void)
{
	use_file("PAPI_CSV_EVENT_FILE", "CPU,perf\nPRESET,PAPI_TLB_DM,NOT_DERIVED,faults\n");
	use_file("PAPI_USER_EVENTS_FILE", "CPU,perf\nPRESET,PAPI_TLB_DM,NOT_DERIVED,task-clock\n");
	init_papi();
	assert_contains(evfit_last_error(), "line 2: the preset is defined");
	assert_ok(PAPI_query_event(PAPI_TLB_DM));
}

static void a_file_for_other_cpus_says_so(void)
{
	use_file("PAPI_USER_EVENTS_FILE", "CPU,skylake\nEVENT,mine,NOT_DERIVED,faults\n");
	init_papi();
	assert_contains(evfit_last_error(), "no CPU line");
	assert_undefined("mine");
}

static const struct test_case cases[] = {
	TEST(a_spreadsheets_file_counts_as_a_clean_one, AS_CALLER),
	TEST(a_bad_line_is_named_and_the_others_hold, AS_CALLER),
	TEST(every_misspelt_term_gets_its_line, AS_CALLER),
	TEST(a_user_event_cannot_take_an_events_name, AS_CALLER),
	TEST(a_row_that_comes_too_late_says_so, AS_CALLER),
	TEST(a_file_for_other_cpus_says_so, AS_CALLER),
};

TEST_MAIN(cases)
