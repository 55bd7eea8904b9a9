// SPDX-License-Identifier: BSD-3-Clause
// PAPI's high-level API, with PAPI_EVENTS as people write it.
#include <glob.h>

#include "live.h"

static void measure_a_region(void)
{
	assert_ok(PAPI_hl_region_begin("touch"));
	touch_pages(1000);
	assert_ok(PAPI_hl_region_end("touch"));
	exit(EXIT_SUCCESS); // the report is written at exit
}

// The caller frees the report.
static char *report_for(const char *events)
{
	char pattern[PATH_MAX];
	glob_t found;

	setenv("PAPI_EVENTS", events, 1);
	setenv("PAPI_OUTPUT_DIRECTORY", test_directory(), 1);
	await_success(start_child(measure_a_region));
	snprintf(pattern, sizeof(pattern), "%s/papi_hl_output/*.json", test_directory());
	assert_int_equal(glob(pattern, 0, NULL, &found), 0);

	char *report = read_file(found.gl_pathv[0]);

	unlink(found.gl_pathv[0]);
	globfree(&found);
	return report;
}

// The report's key is the name as it was written, with whatever surrounded it.
static void expect_faults_under(const char *report, const char *name)
{
	const char *key = strstr(report, "\"regions\"");

	assert_contains(key, name);
	assert_faults(number_after(strstr(key, name), "\": "), 1000);
}

static void a_region_counts_natives_and_presets(void)
{
	use_software_presets();

	char *report = report_for("perf::PAGE-FAULTS,software/config=5:config1=0/,PAPI_TOT_INS");

	expect_faults_under(report, "perf::PAGE-FAULTS");
	expect_faults_under(report, "software/config=5:config1=0/");
	expect_faults_under(report, "PAPI_TOT_INS");
	free(report);
}

static void a_region_counts_when_multiplexed(void)
{
	setenv("PAPI_MULTIPLEX", "1", 1);

	char *report = report_for("task-clock,page-faults");

	expect_faults_under(report, "page-faults");
	free(report);
}

static void a_list_may_be_written_untidily(void)
{
	static const char *const lists[] = {
		" page-faults , minor-faults ",
		"page-faults,\r\nminor-faults\r\n",
		"\xef\xbb\xbfpage-faults,minor-faults",
		"page-faults,,\n\nminor-faults,",
	};

	for (size_t i = 0; i < ARRAY_SIZE(lists); i++) {
		char *report = report_for(lists[i]);

		expect_faults_under(report, "page-faults");
		expect_faults_under(report, "minor-faults");
		free(report);
	}
}

static void presets_in_a_list_may_be_written_untidily(void)
{
	use_software_presets();

	char *report = report_for("papi_tot_ins, PAPI_L1_DCM\r\n");

	expect_faults_under(report, "papi_tot_ins");
	expect_faults_under(report, "PAPI_L1_DCM");
	free(report);
}

static void an_unknown_event_does_not_cost_the_others(void)
{
	char *report = report_for("nonesuch,page-faults");

	expect_faults_under(report, "page-faults");
	assert_lacks(report, "nonesuch");
	free(report);
}

static const struct test_case cases[] = {
	TEST(a_region_counts_natives_and_presets, AS_BOTH),
	TEST(a_region_counts_when_multiplexed, AS_BOTH),
	TEST(a_list_may_be_written_untidily, AS_BOTH),
	TEST(presets_in_a_list_may_be_written_untidily, AS_BOTH),
	TEST(an_unknown_event_does_not_cost_the_others, AS_BOTH),
};

LIVE_MAIN(cases)
