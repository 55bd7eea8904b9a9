// SPDX-License-Identifier: BSD-3-Clause
// What evfit says: why an add was refused, decisions on request, and each thread's last refusal.
#include <evfit.h>

#include "live.h"

static void count_and_be_refused(void)
{
	int set = set_of("page-faults");
	int code;

	assert_true(PAPI_event_name_to_code("nonesuch", &code) < 0);
	assert_true(PAPI_event_name_to_code("perf::PAGE-FAULTS:bogus", &code) < 0);
	assert_int_equal(PAPI_query_named_event("page-faults:k") == PAPI_OK, may_count_kernel());
	assert_int_equal(PAPI_query_event(PAPI_TOT_CYC) == PAPI_OK, has_core_pmu());
	assert_counts_faults(set);
	assert_true(PAPI_add_named_event(set, "software/config=999/") < 0);
	PAPI_shutdown();
}

static void expect_output(void (*body)(void), const char *start, int lines)
{
	char *output = output_of(body);
	int found = 0;

	for (const char *c = output; *c; c++)
		found += *c == '\n';
	if (found != lines || strncmp(output, start, strlen(start)) != 0)
		test_fail("expected %d lines that begin with \"%s\", and got:\n%s", lines, start,
			  output);
	free(output);
}

static void only_the_refused_add_is_printed(void)
{
	expect_output(count_and_be_refused, "evfit: software/config=999/: ", 1);
}

static void it_can_be_silenced(void)
{
	setenv("EVFIT_VERBOSE", "0", 1);
	expect_output(count_and_be_refused, "", 0);
}

static void only_the_first_rank_prints(void)
{
	setenv("OMPI_COMM_WORLD_RANK", "1", 1);
	expect_output(count_and_be_refused, "", 0);
	setenv("OMPI_COMM_WORLD_RANK", "0", 1);
	expect_output(count_and_be_refused, "evfit: ", 1);
}

static void add_presets_that_need_a_pmu(void)
{
	assert_papi(PAPI_add_event(empty_set(), PAPI_TOT_CYC), PAPI_ENOEVNT);
	assert_papi(PAPI_add_named_event(empty_set(), "PAPI_TOT_INS"), PAPI_ENOEVNT);
	assert_lacks(last_refusal(), "PAPI_TOT_INS: PAPI_TOT_INS");
	assert_papi(PAPI_add_named_event(empty_set(), "branches"), PAPI_ENOEVNT);
}

// As Score-P does, which ends the job if this fails.
static void look_up_cycles(void)
{
	int code;

	init_papi();
	assert_papi(PAPI_event_name_to_code("cycles", &code), PAPI_ENOEVNT);
}

static void each_cause_is_printed_once(void)
{
	require_no_core_pmu();
	expect_output(add_presets_that_need_a_pmu, "evfit: PAPI_TOT_CYC: ", 1);
	expect_output(look_up_cycles, "evfit: cycles: this machine has no hardware PMU", 1);
}

static void add_with_many_faults(void)
{
	char name[NAME_SIZE];

	for (int i = 0; i < 20; i++) {
		snprintf(name, sizeof(name), "bogus%d/event=1/", i);
		assert_true(PAPI_add_named_event(empty_set(), name) < 0);
	}
}

static void only_a_few_causes_are_printed(void)
{
	expect_output(add_with_many_faults, "evfit: bogus0/event=1/: ", 5);
}

static void keep_entry(enum evfit_log_kind kind, const char *text, void *entries)
{
	snprintf(((char(*)[BUFSIZ])entries)[kind], BUFSIZ, "%s", text);
}

static void log_to_a_callback(void)
{
	static char entries[2][BUFSIZ];
	struct evfit_set *set;

	evfit_log_to(keep_entry, entries);
	assert_int_equal(evfit_set_new(NULL, &set), EVFIT_OK);
	assert_int_equal(evfit_set_add(set, "page-faults"), 0);
	assert_int_equal(evfit_set_add(set, "cs:u"), EVFIT_EUNSUPPORTED);
	assert_contains(entries[EVFIT_LOG_DECISION], "page-faults\n  opened ");
	assert_string_equal(entries[EVFIT_LOG_REFUSAL], evfit_last_error());
	assert_lacks(evfit_last_error(), "PAPI");
	evfit_log_to(NULL, NULL);
	evfit_set_free(set);
}

static void a_callback_takes_the_place_of_standard_error(void)
{
	setenv("EVFIT_VERBOSE", "1", 1);
	expect_output(log_to_a_callback, "", 0);
}

static void verbose_prints_admissions_and_refusals(void)
{
	setenv("EVFIT_VERBOSE", "1", 1);

	char *output = output_of(count_and_be_refused);

	assert_contains(output, "page-faults");
	assert_contains(output, "software/config=999/");
	free(output);
}

static void add_the_tsc(void)
{
	set_of("msr/tsc/");
}

static void verbose_tells_what_the_policy_changed(void)
{
	require(has_tsc_event(), "this machine has no msr PMU");
	require_kernel_access();
	setenv("EVFIT_VERBOSE", "1", 1);

	char *output = output_of(add_the_tsc);

	assert_contains(output, "msr/tsc/");
	assert_contains(output, "kernel");
	free(output);
}

static void be_refused_in_a_thread(void)
{
	assert_ok(PAPI_register_thread());
	assert_string_equal(evfit_last_error(), "");
	assert_true(PAPI_query_named_event("in-the-thread") < 0);
	assert_contains(evfit_last_error(), "in-the-thread");
}

static void each_thread_has_its_own_last_refusal(void)
{
	init_papi_threads();
	assert_true(PAPI_query_named_event("in-main") < 0);
	run_threads(1, be_refused_in_a_thread);
	assert_contains(evfit_last_error(), "in-main");
}

// The second answer comes from a cache.
static void a_repeated_refusal_is_explained_again(void)
{
	require_no_kernel_access();
	init_papi();
	for (int round = 0; round < 2; round++) {
		assert_true(PAPI_query_named_event("nonesuch") < 0);
		assert_true(PAPI_query_named_event("page-faults:k") < 0);
		assert_contains(evfit_last_error(), "perf_event_paranoid");
	}
}

static void adds_that_core_refuses_by_itself_are_explained(void)
{
	char name[NAME_SIZE];

	use_software_presets();

	int set = overflowing_set("perf::MINOR-FAULTS", 100, log_overflow);
	int full = empty_set();

	assert_refused(PAPI_add_named_event(set, "perf::MINOR-FAULTS"), PAPI_ECNFLCT, "already");
	assert_refused(PAPI_add_named_event(set, "evfit:::MEM_FAULTS"), PAPI_EINVAL,
		       "the component evfit, and the set to perf_event");
	for (int i = 1; i < PAPI_get_component_info(0)->num_mpx_cntrs; i++)
		assert_ok(PAPI_add_named_event(full, nth_fault_event(i, name)));
	assert_ok(PAPI_add_event(full, PAPI_TOT_INS));
	assert_refused(PAPI_add_event(full, PAPI_L1_DCM), PAPI_ECNFLCT, "the set is full");
}

static const struct test_case cases[] = {
	TEST(only_the_refused_add_is_printed, AS_BOTH),
	TEST(it_can_be_silenced, AS_BOTH),
	TEST(only_the_first_rank_prints, AS_BOTH),
	TEST(each_cause_is_printed_once, AS_BOTH),
	TEST(only_a_few_causes_are_printed, AS_BOTH),
	TEST(a_callback_takes_the_place_of_standard_error, AS_BOTH),
	TEST(verbose_prints_admissions_and_refusals, AS_BOTH),
	TEST(verbose_tells_what_the_policy_changed, AS_ROOT),
	TEST(each_thread_has_its_own_last_refusal, AS_BOTH),
	TEST(a_repeated_refusal_is_explained_again, AS_USER),
	TEST(adds_that_core_refuses_by_itself_are_explained, AS_BOTH),
};

LIVE_MAIN(cases)
