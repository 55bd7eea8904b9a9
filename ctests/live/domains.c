// SPDX-License-Identifier: BSD-3-Clause
// User and kernel mode: domains, modifiers, and events that cannot tell the two apart.
#include "live.h"

enum {
	IN_USER = 1000,
	IN_KERNEL = 300,
	IN_BOTH = IN_USER + IN_KERNEL
};

static long long faults_in_both_modes(int set)
{
	long long value;

	assert_ok(PAPI_start(set));
	touch_pages(IN_USER);
	touch_pages_in_kernel(IN_KERNEL);
	assert_ok(PAPI_stop(set, &value));
	return value;
}

static void the_default_domain_is_user_mode(void)
{
	int set = set_of("perf::PAGE-FAULTS");
	bool with_kernel = PAPI_get_component_info(0)->default_domain & PAPI_DOM_KERNEL; // on s390

	assert_faults(faults_in_both_modes(set), with_kernel ? IN_BOTH : IN_USER);
}

static void a_domain_changed_after_the_add_takes_effect(void)
{
	require_kernel_access();

	int set = set_of("perf::PAGE-FAULTS");

	assert_ok(set_domain(set, PAPI_DOM_KERNEL));
	assert_faults(faults_in_both_modes(set), IN_KERNEL);
	assert_ok(set_domain(set, PAPI_DOM_USER | PAPI_DOM_KERNEL));
	assert_faults(faults_in_both_modes(set), IN_BOTH);
	assert_ok(set_domain(set, PAPI_DOM_USER));
	assert_faults(faults_in_both_modes(set), IN_USER);
}

static void all_means_all_that_is_permitted(void)
{
	init_papi();
	assert_ok(PAPI_set_domain(PAPI_DOM_ALL));
	assert_faults(faults_in_both_modes(set_of("perf::PAGE-FAULTS")),
		      may_count_kernel() ? IN_BOTH : IN_USER);
}

static void modifiers_choose_the_modes(void)
{
	static const struct {
		const char *name;
		int faults;
	} events[] = {
		{ "page-faults:u", IN_USER },
		{ "page-faults:k", IN_KERNEL },
		{ "page-faults:uk", IN_BOTH },
		{ "page-faults:ku", IN_BOTH },
		{ "page-faults:u:k", IN_BOTH },
		{ "perf::PAGE-FAULTS:k", IN_KERNEL },
		{ "perf::PAGE-FAULTS:k=1", IN_KERNEL },
		{ "perf::PAGE-FAULTS:u=1:k=1", IN_BOTH },
		{ "perf::PAGE-FAULTS:u=0:k=1", IN_KERNEL },
		{ "perf::PAGE-FAULTS:u=1:k=0", IN_USER },
		{ "software/config=2/k", IN_KERNEL },
		{ "software/config=2/uk", IN_BOTH },
	};

	require_kernel_access();
	for (size_t i = 0; i < ARRAY_SIZE(events); i++) {
		puts(events[i].name);
		assert_faults(faults_in_both_modes(set_of(events[i].name)), events[i].faults);
	}
}

static void a_modifier_beats_the_domain(void)
{
	require_kernel_access();

	int set = set_of("page-faults:u");

	assert_ok(set_domain(set, PAPI_DOM_KERNEL));
	assert_faults(faults_in_both_modes(set), IN_USER);
}

static void the_kernel_is_refused_and_never_dropped(void)
{
	static const char *const names[] = { "page-faults:k", "page-faults:uk",
					     "perf::PAGE-FAULTS:u=1:k=1" };

	require_no_kernel_access();

	int set = set_of("perf::PAGE-FAULTS");

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		assert_refused(PAPI_add_named_event(set, names[i]), PAPI_EPERM,
			       "perf_event_paranoid");
	assert_false(PAPI_get_component_info(0)->available_domains & PAPI_DOM_KERNEL);
	assert_true(set_domain(set, PAPI_DOM_KERNEL) < 0);
	assert_true(set_domain(set, PAPI_DOM_USER | PAPI_DOM_KERNEL) < 0);
	assert_true(PAPI_set_domain(PAPI_DOM_KERNEL) < 0);
	assert_counts_faults(set);
}

static void context_switches_count_in_any_spelling(void)
{
	static const char *const names[] = { "cs", "cs:k", "context-switches",
					     "perf::CONTEXT-SWITCHES" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		int set = empty_set();
		long long value;

		assert_ok(PAPI_add_named_event(set, names[i]));
		assert_ok(PAPI_start(set));
		sleep_times(50);
		assert_ok(PAPI_stop(set, &value));
		assert_between(value, 40,
			       500); // a preempted thread's sleep can be over before it begins
	}
}

static void user_mode_context_switches_are_refused(void)
{
	assert_true(PAPI_add_named_event(empty_set(), "context-switches:u") < 0);
	assert_contains(last_refusal(), "kernel");
}

static void the_tsc_counts_although_it_cannot_filter(void)
{
	long long values[2];

	require(has_tsc_event(), "this machine has no msr PMU");

	int set = set_of("task-clock");

	if (!may_count_kernel()) {
		assert_refused(PAPI_add_named_event(set, "msr/tsc/"), PAPI_EPERM,
			       "perf_event_paranoid");
		return;
	}
	assert_ok(PAPI_add_named_event(set, "msr/tsc/"));
	assert_ok(PAPI_start(set));
	spin_ms(20);
	assert_ok(PAPI_stop(set, values));
	assert_spun(values[0], 20);
	assert_between(values[1], values[0] / 2, values[0] * 7); // 0.5 to 7 GHz
}

static void the_tsc_refuses_a_filter_that_was_asked_for(void)
{
	require(has_tsc_event(), "this machine has no msr PMU");
	assert_true(PAPI_add_named_event(empty_set(), "msr/tsc/u") < 0);
	assert_contains(last_refusal(), "msr");
}

static const struct test_case cases[] = {
	TEST(the_default_domain_is_user_mode, AS_BOTH),
	TEST(a_domain_changed_after_the_add_takes_effect, AS_ROOT),
	TEST(all_means_all_that_is_permitted, AS_BOTH),
	TEST(modifiers_choose_the_modes, AS_ROOT),
	TEST(a_modifier_beats_the_domain, AS_ROOT),
	TEST(the_kernel_is_refused_and_never_dropped, AS_USER),
	TEST(context_switches_count_in_any_spelling, AS_BOTH),
	TEST(user_mode_context_switches_are_refused, AS_BOTH),
	TEST(the_tsc_counts_although_it_cannot_filter, AS_BOTH),
	TEST(the_tsc_refuses_a_filter_that_was_asked_for, AS_BOTH),
};

LIVE_MAIN(cases)
