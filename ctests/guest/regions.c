// SPDX-License-Identifier: BSD-3-Clause
// Regions on the kernel's drivers for Arm and s390, whose emulated PMUs count instructions exactly.
#include <evfit.h>
#include <glob.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "guest.h"

// What a call adds at most: s390 reads by system call, and counts the kernel too.
#define OVERHEAD 20000

static void run_in(const char *name, int64_t instructions)
{
	assert_ok(PAPI_hl_region_begin(name));
	run_instructions(instructions);
	assert_ok(PAPI_hl_region_end(name));
}

static void ask_for(const char *variable, const char *value)
{
	setenv("EVFIT_REPORT", test_directory(), 1);
	setenv("PAPI_OUTPUT_DIRECTORY", test_directory(), 1);
	setenv(variable, value, 1);
}

// The run report, from a region's entry on. It lasts as long as the case.
static const char *entry_of(const char *region)
{
	char text[PATH_MAX];
	const char *report;
	glob_t found;

	evfit_report_write();
	snprintf(text, sizeof(text), "%s/evfit-*.json", test_directory());
	assert_int_equal(glob(text, 0, NULL, &found), 0);
	report = read_file(found.gl_pathv[0]);
	globfree(&found);
	snprintf(text, sizeof(text), "{\"name\": \"%s\", \"parent\"", region);
	assert_contains(report, text);
	return strstr(report, text);
}

static int64_t count_in(const char *entry, int event)
{
	char *rest = strstr(entry, "\"counts\": [");
	int64_t count = 0;

	assert_non_null(rest);
	rest = strchr(rest, '[');
	for (int i = 0; i <= event; i++)
		count = strtoll(rest + 1, &rest, 10);
	return count;
}

static void expect_instructions(int64_t count, int64_t expected, int calls)
{
	assert_between(count, expected, expected + expected / 100 + calls * OVERHEAD);
}

static void nested_regions_count_their_instructions(void)
{
	ask_for("PAPI_EVENTS", "PAPI_TOT_INS,PAPI_TOT_CYC");
	keep_the_cpu();
	run_in("first", 5 * MILLION);
	run_instructions(50 * MILLION);
	assert_ok(PAPI_hl_region_begin("outer"));
	run_instructions(30 * MILLION);
	for (int i = 0; i < 10; i++)
		run_in("inner", 2 * MILLION);
	assert_ok(PAPI_hl_region_end("outer"));
	expect_instructions(count_in(entry_of("first"), 0), 5 * MILLION, 1);
	expect_instructions(count_in(entry_of("inner"), 0), 20 * MILLION, 10);
	expect_instructions(count_in(entry_of("outer"), 0), 50 * MILLION, 21);
}

// Arm's emulated CPU takes a cycle for an instruction, and s390's two.
static void a_metric_gets_its_events(void)
{
	const char *entry;
	int64_t first, second;

	ask_for("EVFIT_REGION_METRICS", "ipc");
	keep_the_cpu();
	run_in("loop", 20 * MILLION);
	entry = entry_of("loop");
	first = count_in(entry, 0);
	second = count_in(entry, 1);
	expect_instructions(first < second ? first : second, 20 * MILLION, 1);
#ifdef __s390x__
	expect_instructions((first + second) / 3, 20 * MILLION, 1);
#else
	expect_instructions((first + second) / 2, 20 * MILLION, 1);
#endif
}

static void *work(void *unused)
{
	run_instructions(10 * MILLION);
	return unused;
}

static void a_team_counts_the_threads_that_it_starts(void)
{
	pthread_t threads[3];
	int64_t count = 0;

	setenv("EVFIT_REGION_TEAM", "1", 1);
	assert_int_equal(evfit_region_add("instructions"), 0);
	assert_int_equal(evfit_region_begin("team"), EVFIT_OK);
	for (size_t i = 0; i < ARRAY_SIZE(threads); i++)
		assert_int_equal(pthread_create(&threads[i], NULL, work, NULL), 0);
	work(NULL);
	for (size_t i = 0; i < ARRAY_SIZE(threads); i++)
		pthread_join(threads[i], NULL);
	assert_int_equal(evfit_region_end_read("team", &count, 1), EVFIT_OK);
	assert_between(count, 40 * MILLION, 44 * MILLION);
}

// Each call is far shorter than a turn on the counters.
static void short_regions_add_up_when_events_take_turns(void)
{
#ifdef __aarch64__
	ask_for("PAPI_EVENTS", "r8,r08,r008,r0008,r00008,r8:u,r08:u,r008:u,r0008:u,r00008:u");
	setenv("PAPI_MULTIPLEX", "1", 1);
	for (int i = 0; i < 1000; i++) {
		run_in("long", MILLION / 4);
		run_in("short", MILLION / 20);
	}
	assert_contains(entry_of("long"), "\"estimated\": [0, ");
	for (int event = 0; event < 10; event++) {
		const int64_t longer = count_in(entry_of("long"), event);
		const int64_t shorter = count_in(entry_of("short"), event);

		// Both have the instructions of 1000 readings of ten events too.
		assert_near(longer - shorter, 200 * MILLION, 16 * MILLION);
		assert_between(shorter, 45 * MILLION, 100 * MILLION);
	}
#else
	test_skip("s390's events never take turns");
#endif
}

static const struct test_case cases[] = {
	TEST(nested_regions_count_their_instructions, AS_ROOT),
	TEST(a_metric_gets_its_events, AS_ROOT),
	TEST(a_team_counts_the_threads_that_it_starts, AS_ROOT),
	TEST(short_regions_add_up_when_events_take_turns, AS_ROOT),
};

TEST_MAIN(cases)
