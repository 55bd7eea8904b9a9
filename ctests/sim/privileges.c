// SPDX-License-Identifier: BSD-3-Clause
// Paranoid levels, capabilities and syscall filters.
#include <stdio.h>
#include <stdlib.h>

#include "support/request.h"

struct closed_machine {
	const char *machine, *cause, *not_the_cause;
};

#define DISABLED(title, ...)                                                                \
	{                                                                                   \
		.name = (title), .run = is_disabled, .data = &(const struct closed_machine) \
		{                                                                           \
			__VA_ARGS__                                                         \
		}                                                                           \
	}

static void is_disabled(void)
{
	const struct closed_machine *closed = test_data();
	const PAPI_component_info_t *component;

	on_machine(closed->machine);
	init_papi();
	component = PAPI_get_component_info(0);
	assert_int_not_equal(component->disabled, PAPI_OK);
	assert_contains(component->disabled_reason, closed->cause);
	assert_lacks(component->disabled_reason, closed->not_the_cause);
	assert_int_not_equal(PAPI_query_event(PAPI_TOT_CYC), PAPI_OK);
}

static int available_domains_on(const char *machine)
{
	on_machine(machine);
	init_papi();
	return PAPI_get_component_info(0)->available_domains & (PAPI_DOM_USER | PAPI_DOM_KERNEL);
}

static void an_ordinary_user_is_offered_user_mode(void)
{
	assert_int_equal(available_domains_on("skylake"), PAPI_DOM_USER);
	assert_int_not_equal(PAPI_set_domain(PAPI_DOM_KERNEL), PAPI_OK);
	assert_weights(set_of("PAPI_TOT_CYC"), SIM_CYCLES);
}

static void cap_perfmon_is_offered_the_kernel(void)
{
	assert_int_equal(available_domains_on("skylake user=perfmon"),
			 PAPI_DOM_USER | PAPI_DOM_KERNEL);
	assert_ok(PAPI_set_domain(PAPI_DOM_KERNEL));
	assert_weights(set_of("PAPI_TOT_CYC"), SIM_KERNEL * SIM_CYCLES);
}

static void probing_prints_nothing(void)
{
	const char *path;
	char *printed;

	on_machine(test_data());
	path = write_test_file("printed", "");
	assert_non_null(freopen(path, "a", stdout));
	assert_non_null(freopen(path, "a", stderr));
	init_papi();
	assert_int_not_equal(PAPI_query_named_event("cycles:k"), PAPI_OK);
	fflush(NULL);
	printed = read_file(path);
	assert_string_equal(printed, "");
	free(printed);
}

/* The refusal may come with the option or with the add. */
static int add_on_cpu(const char *machine)
{
	int set, result;

	on_machine(machine);
	pin_to_cpu(allowed_cpu(0));
	set = empty_set_on_cpu(allowed_cpu(0));
	result = count_every_task(set);
	return result == PAPI_OK ? PAPI_add_event(set, PAPI_TOT_CYC) : result;
}

static void paranoid_0_counts_a_cpu(void)
{
	assert_ok(add_on_cpu("skylake paranoid=0"));
	assert_log(held("pmu=cpu pid=-1") == 1);
}

static void paranoid_1_refuses_a_cpu(void)
{
	assert_papi(add_on_cpu("skylake paranoid=1"), PAPI_EPERM);
	assert_contains(last_refusal(), "perf_event_paranoid");
}

#define COUNTS_KERNEL "cycles:k", .weights = { SIM_KERNEL * SIM_CYCLES }

static const struct test_case cases[] = {
	REQUEST("paranoid_minus_1_counts_the_kernel", "skylake paranoid=-1", COUNTS_KERNEL),
	REQUEST("paranoid_0_counts_the_kernel", "skylake paranoid=0", COUNTS_KERNEL),
	REQUEST("paranoid_1_counts_the_kernel", "skylake paranoid=1", COUNTS_KERNEL),
	REQUEST("paranoid_2_refuses_the_kernel", "skylake", "cycles cycles:k",
		.refusal = PAPI_EPERM, .says = "perf_event_paranoid", .weights = { SIM_CYCLES }),
	REQUEST("both_threads_of_a_core_need_paranoid_0", "comet-lake", "cpu/event=0x3c,any=1/",
		.refusal = PAPI_EPERM, .says = "perf_event_paranoid=0"),
	REQUEST("user_and_kernel_is_not_narrowed", "skylake", "cycles:uk", .refusal = PAPI_EPERM),
	REQUEST("all_domains_means_all_permitted", "skylake", "PAPI_TOT_CYC",
		.domain = PAPI_DOM_ALL, .weights = { SIM_CYCLES }),
	REQUEST("the_default_domain_is_user_for_root_too", "skylake user=root",
		CYCLES_AND_INSTRUCTIONS),
	REQUEST("cap_perfmon_counts_the_kernel", "skylake user=perfmon", COUNTS_KERNEL),
	REQUEST("root_counts_at_paranoid_3", "paranoid3 user=root", COUNTS_KERNEL),
	REQUEST("root_counts_at_paranoid_4", "skylake paranoid=4 user=root", COUNTS_KERNEL),
	REQUEST("upstream_takes_paranoid_3_for_2", "paranoid3 paranoid_gate=0",
		CYCLES_AND_INSTRUCTIONS),
	REQUEST("a_gate_at_4_leaves_3_open", "paranoid3 paranoid_gate=4", CYCLES_AND_INSTRUCTIONS),
	REQUEST("context_switches_come_from_records", "skylake", "context-switches",
		.weights = { ANY_COUNT }, .remark = "switch-records"),
	REQUEST("context_switches_are_widened", "skylake paranoid=1", "context-switches",
		.weights = { ANY_COUNT }, .holds = "pmu=software config=0x3 exclude_kernel=0",
		.remark = "kernel-only"),
	DISABLED("paranoid_3_disables", "paranoid3", "perf_event_paranoid", "seccomp"),
	DISABLED("paranoid_4_disables", "skylake paranoid=4 paranoid_gate=4", "4", "seccomp"),
	DISABLED("cap_perfmon_does_not_pass_the_gate", "paranoid3 user=perfmon",
		 "perf_event_paranoid", "seccomp"),
	DISABLED("a_filter_with_eperm_disables", "container", "seccomp", "perf_event_paranoid"),
	DISABLED("a_filter_with_enosys_disables", "container seccomp=38", "seccomp",
		 "perf_event_paranoid"),
	DISABLED("a_filter_disables_root", "container user=root", "seccomp", "perf_event_paranoid"),
	TEST(an_ordinary_user_is_offered_user_mode, AS_CALLER),
	TEST(cap_perfmon_is_offered_the_kernel, AS_CALLER),
	{ "probing_prints_nothing", probing_prints_nothing, .data = "skylake" },
	{ "being_disabled_prints_nothing", probing_prints_nothing, .data = "paranoid3" },
	TEST(paranoid_0_counts_a_cpu, AS_CALLER),
	TEST(paranoid_1_refuses_a_cpu, AS_CALLER),
};

TEST_MAIN(cases)
