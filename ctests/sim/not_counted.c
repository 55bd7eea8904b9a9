// SPDX-License-Identifier: BSD-3-Clause
// Events for which the kernel would give a number that is no count.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/request.h"

/* Each page fault takes a tenth of a millisecond, which drowns the host's noise. */
#define SLOW_SKYLAKE "skylake fault_ns=100000"
#define THERMOMETER                                                                  \
	"skylake paranoid=1 msr/.level=57 msr/events/cpu_thermal_margin=event=0x07 " \
	"msr/events/cpu_thermal_margin.snapshot=1"

static int multiplexed_cycles(const char *machine)
{
	int set;

	on_machine(machine);
	set = empty_set();
	assert_ok(PAPI_multiplex_init());
	assert_ok(PAPI_set_multiplex(set));
	assert_ok(PAPI_add_named_event(set, "cycles"));
	return set;
}

static void an_event_that_never_ran_is_an_error_and_the_set_stops(void)
{
	long long values[2];
	int set, state;

	on_machine("skylake");
	set = set_of("page-faults", "cycles");
	sim_change("running", 0);
	assert_ok(PAPI_start(set));
	touch_pages(PAGES);
	assert_papi(PAPI_read(set, values), PAPI_ECNFLCT);
	assert_contains(last_refusal(), "cycles: it was not counted");
	assert_papi(PAPI_stop(set, values), PAPI_ECNFLCT);
	assert_ok(PAPI_state(set, &state));
	assert_true(state & PAPI_STOPPED);
	sim_change("running", 100);
	assert_weights(set, 1, SIM_CYCLES);
}

static void keep_waking(void)
{
	for (;;)
		usleep(1000);
}

/* Another process's group gets no trial run at the add. */
static void so_it_is_in_an_attached_set(void)
{
	long long value;
	pid_t child;
	int set, status;

	on_machine("skylake running=0");
	set = empty_set();
	child = start_child(keep_waking);
	assert_ok(PAPI_attach(set, (unsigned long)child));
	assert_ok(PAPI_add_named_event(set, "cycles"));
	assert_ok(PAPI_start(set));
	/* Its count is 0 until the child has run. */
	while ((status = PAPI_read(set, &value)) == PAPI_OK && value == 0)
		usleep(1000);
	assert_papi(status, PAPI_ECNFLCT);
	assert_papi(PAPI_stop(set, &value), PAPI_ECNFLCT);
	assert_contains(last_refusal(), "cycles: it was not counted");
	kill(child, SIGKILL);
}

static void the_other_events_keep_their_values(void)
{
	struct evfit_decision *decision;
	struct evfit_set *set;
	int64_t values[2];

	on_machine("skylake");
	assert_int_equal(evfit_set_new(NULL, &set), EVFIT_OK);
	assert_int_equal(evfit_set_add(set, "cycles"), 0);
	assert_int_equal(evfit_set_add(set, "page-faults"), 1);
	sim_change("running", 0);
	assert_int_equal(evfit_set_start(set), EVFIT_OK);
	touch_pages(PAGES);
	assert_int_equal(evfit_set_stop(set), EVFIT_OK);
	assert_int_equal(evfit_set_read(set, values), EVFIT_ENOTCOUNTED);
	assert_faults(values[1], PAGES);
	assert_int_equal(evfit_set_explain(set, 0, &decision), EVFIT_OK);
	assert_true(decision->coverage.time_enabled > 0 && decision->coverage.time_running == 0);
	assert_string_equal(decision->notes->rule, "not-counted");
	evfit_decision_free(decision);
	evfit_set_free(set);
}

static void a_multiplexed_event_may_miss_turns_but_not_all(void)
{
	const int set = multiplexed_cycles(SLOW_SKYLAKE);
	long long value;
	int runs = 0;

	sim_change("running", 0);
	do {
		assert_ok(PAPI_start(set));
		touch_pages(100);
	} while (++runs < 100 && PAPI_stop(set, &value) == PAPI_OK);
	assert_between(runs, 2, 11);
	assert_contains(last_refusal(), "missed all its turns");
	sim_change("running", 100);
	assert_weights(set, SIM_CYCLES);
}

/* The first turn comes in the last of four regions, so three have no rate to go by. */
static void short_runs_add_up(void)
{
	const int set = multiplexed_cycles(SLOW_SKYLAKE);
	const long long whole = 100LL * 100 * SIM_CYCLES;
	long long sum = 0;

	for (int region = 0; region < 100; region++) {
		long long value;

		sim_change("running", region % 4 == 3 ? 100 : 0);
		count_touches(set, 100, &value);
		sum += value;
	}
	assert_near(sum, whole, whole / 10);
}

/* A group runs out of turn until the later ones are enabled. */
static void a_multiplexed_run_begins_once_all_groups_are_on(void)
{
	const int set = multiplexed_cycles("skylake");
	char *path, *log;

	assert_ok(PAPI_add_named_event(set, "branches"));
	clear_log();
	assert_ok(PAPI_start(set));
	assert_true(asprintf(&path, "%s/log", test_directory()) > 0);
	log = read_file(path);
	assert_log(logged("request=ENABLE") == 2 && logged("read") == 2);
	assert_null(strstr(strstr(log, "read fd"), "ENABLE"));
	free(log);
	free(path);
}

static void a_gauge_reads_its_level(void)
{
	long long value;
	int set;

	on_machine(THERMOMETER);
	set = set_of("msr/cpu_thermal_margin/");
	assert_ok(PAPI_start(set));
	assert_ok(PAPI_reset(set));
	assert_ok(PAPI_stop(set, &value));
	assert_int_equal(value, 57);
}

static void a_gauge_without_a_reading_is_an_error(void)
{
	long long value;
	int set;

	on_machine(THERMOMETER " msr/.level=-1");
	set = set_of("msr/cpu_thermal_margin/");
	assert_ok(PAPI_start(set));
	assert_papi(PAPI_stop(set, &value), PAPI_ECNFLCT);
}

static const struct test_case cases[] = {
	TEST(an_event_that_never_ran_is_an_error_and_the_set_stops, AS_CALLER),
	TEST(so_it_is_in_an_attached_set, AS_CALLER),
	TEST(the_other_events_keep_their_values, AS_CALLER),
	TEST(a_multiplexed_event_may_miss_turns_but_not_all, AS_CALLER),
	TEST(short_runs_add_up, AS_CALLER),
	TEST(a_multiplexed_run_begins_once_all_groups_are_on, AS_CALLER),
	TEST(a_gauge_reads_its_level, AS_CALLER),
	TEST(a_gauge_without_a_reading_is_an_error, AS_CALLER),
	REQUEST("a_gauge_has_no_sum_over_threads", THERMOMETER, "msr/cpu_thermal_margin/",
		.inherit = true, .refusal = PAPI_ENOSUPP),
	REQUEST("arm_lacks_a_common_event", "arm-spe", "r5", .refusal = PAPI_ENOEVNT,
		.says = "do not implement"),
	REQUEST("arm_lacks_an_extended_event", "arm-spe armv8_pmuv3_0/caps/slots=8", "r4005",
		.refusal = PAPI_ENOEVNT),
	REQUEST("arm_has_an_extended_event",
		"arm-spe armv8_pmuv3_0/caps/slots=8 armv8_pmuv3_0/events/mem=event=0x4005", "r4005",
		.weights = { SIM_RAW(0x4005) }),
	REQUEST("an_old_kernel_cannot_tell", "arm-spe", "r4005", .weights = { SIM_RAW(0x4005) }),
	REQUEST("apples_codes_are_its_own", "apple-m1", "r5", .weights = { SIM_RAW(5) }),
};

TEST_MAIN(cases)
