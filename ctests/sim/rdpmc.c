// SPDX-License-Identifier: BSD-3-Clause
// Reading counters from user space, and every case in which that would be wrong.
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/request.h"

#define assert_cycles(value, pages)                           \
	assert_between(value, SIM_CYCLES *(long long)(pages), \
		       SIM_CYCLES *(long long)((pages) + STRAY_FAULTS))

struct reading {
	struct request request;
	bool by_rdpmc;
};

#define READING(title, fast, ...)                                                      \
	{                                                                              \
		.name = (title), .run = reads_rightly, .data = &(const struct reading) \
		{                                                                      \
			{ __VA_ARGS__ }, fast                                          \
		}                                                                      \
	}

static void reads_rightly(void)
{
	const struct reading *reading = test_data();
	long long values[MAX_EVENTS];
	int set;

	needs_x86_host();
	on_machine(reading->request.machine);
	set = check_request(&reading->request);
	assert_ok(PAPI_start(set));
	assert_ok(PAPI_read(set, values));
	assert_ok(PAPI_reset(set));
	touch_pages(PAGES);
	clear_log();
	assert_ok(PAPI_read(set, values));
	assert_log(reading->by_rdpmc ? logged("rdpmc") && !logged("read") : !logged("rdpmc"));
	for (int i = 0; i < PAPI_num_events(set); i++)
		assert_between(values[i], reading->request.weights[i] * (PAGES - 1),
			       reading->request.weights[i] * (PAGES + STRAY_FAULTS));
}

static void turn_rdpmc_off(void)
{
	setenv("EVFIT_RDPMC", "0", 1);
}

static void reads_add_up_to_the_last_value(void)
{
	long long value;
	int set;

	needs_x86_host();
	on_machine("skylake rdpmc=1");
	set = set_of("cycles");
	assert_weights(set, SIM_CYCLES);
	assert_ok(PAPI_start(set));
	for (int round = 1; round <= 3; round++) {
		touch_pages(PAGES);
		assert_ok(PAPI_read(set, &value));
		assert_cycles(value, round * PAGES);
	}
	assert_ok(PAPI_stop(set, &value));
	assert_cycles(value, 3 * PAGES);
}

static void touch_on_each_continue(void)
{
	prefault_process();
	for (;;) {
		raise(SIGSTOP);
		touch_pages(PAGES);
	}
}

static void await_stop(pid_t child)
{
	assert_int_equal(waitpid(child, NULL, WUNTRACED), child);
}

static void an_attached_process_is_read_by_the_kernel(void)
{
	long long value;
	pid_t child;
	int set;

	needs_x86_host();
	on_machine("skylake rdpmc=1");
	set = empty_set();
	child = start_child(touch_on_each_continue);
	await_stop(child);
	assert_ok(PAPI_attach(set, (unsigned long)child));
	assert_ok(PAPI_add_event(set, PAPI_TOT_CYC));
	assert_ok(PAPI_start(set));
	for (int round = 1; round <= 3; round++) {
		kill(child, SIGCONT);
		touch_pages(5 * PAGES);
		await_stop(child);
		assert_ok(PAPI_read(set, &value));
		assert_cycles(value, round * PAGES);
	}
	assert_log(!logged("rdpmc"));
	kill(child, SIGKILL);
}

static void a_cpu_is_read_by_the_kernel(void)
{
	long long value;
	int set;

	needs_x86_host();
	on_machine("skylake rdpmc=1 user=root");
	pin_to_cpu(allowed_cpu(0));
	set = empty_set_on_cpu(allowed_cpu(0));
	assert_ok(count_every_task(set));
	assert_ok(PAPI_add_event(set, PAPI_TOT_CYC));
	count_touches(set, PAGES, &value);
	assert_true(value >= (long long)SIM_CYCLES * PAGES);
	assert_log(!logged("rdpmc"));
}

static const struct test_case cases[] = {
	READING("a_plain_set_needs_no_system_call", true, "skylake rdpmc=1",
		CYCLES_AND_INSTRUCTIONS),
	READING("precise_events", false, "skylake rdpmc=1", "cycles:pp", .weights = { SIM_CYCLES }),
	READING("topdown_metrics", false, "sapphire-rapids rdpmc=1", "cpu/topdown-retiring/",
		.weights = { SIM_RAW(0x8000) }),
	READING("inherited_events", false, "skylake rdpmc=1", CYCLES_AND_INSTRUCTIONS,
		.inherit = true),
	READING("events_that_are_off_the_pmu", false, "skylake rdpmc=1 running=50",
		CYCLES_AND_INSTRUCTIONS, .estimated = true),
	READING("both_core_types", false, "alder-lake rdpmc=1", CYCLES_AND_INSTRUCTIONS),
	{ .name = "turned_off",
	  .run = reads_rightly,
	  .prepare = turn_rdpmc_off,
	  .data = &(const struct reading){ { "skylake rdpmc=1", CYCLES_AND_INSTRUCTIONS },
					   false } },
	REQUEST("beside_a_software_event", "skylake rdpmc=1", "cycles page-faults",
		.weights = { SIM_CYCLES, 1 }),
	TEST(reads_add_up_to_the_last_value, AS_CALLER),
	TEST(an_attached_process_is_read_by_the_kernel, AS_CALLER),
	TEST(a_cpu_is_read_by_the_kernel, AS_CALLER),
};

TEST_MAIN(cases)
