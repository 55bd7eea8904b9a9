// SPDX-License-Identifier: BSD-3-Clause
// Presets and user events from PAPI_CSV_EVENT_FILE and PAPI_USER_EVENTS_FILE.
#include <perfmon/pfmlib.h>

#include "live.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static void use_table(const char *variable, const char *text)
{
	if (PAPI_is_initialized() != PAPI_NOT_INITED)
		PAPI_shutdown();
	setenv(variable, write_test_file(variable, text), 1);
}

static void use_presets(const char *text)
{
	use_table("PAPI_CSV_EVENT_FILE", text);
}

static void expect_multiple_of_faults(const char *name, int multiple)
{
	long long value;

	count_touches(set_of(name), 1000, &value);
	assert_between(value, multiple * 1000, multiple * (1000 + STRAY_FAULTS));
}

static void formulas_are_evaluated(void)
{
	use_presets("CPU,perf\n"
		    "PRESET,PAPI_TOT_INS,NOT_DERIVED,page-faults\n"
		    "PRESET,PAPI_L1_DCM,DERIVED_ADD,page-faults,minor-faults\n"
		    "PRESET,PAPI_L1_ICM,DERIVED_SUB,page-faults,alignment-faults\n"
		    "PRESET,PAPI_L2_DCM,DERIVED_POSTFIX,N0|N1|3|*|+|,page-faults,minor-faults\n"
		    "PRESET,PAPI_L2_ICM,DERIVED_INFIX,(N0+N1)*3-N0,page-faults,minor-faults\n"
		    "PRESET,PAPI_L3_DCM,DERIVED_ADD,PAPI_L1_DCM,software/config=2/\n");
	expect_multiple_of_faults("PAPI_TOT_INS", 1);
	expect_multiple_of_faults("PAPI_L1_DCM", 2);
	expect_multiple_of_faults("PAPI_L1_ICM", 1);
	expect_multiple_of_faults("PAPI_L2_DCM", 4);
	expect_multiple_of_faults("PAPI_L2_ICM", 5);
	expect_multiple_of_faults("PAPI_L3_DCM", 3);
}

static void a_difference_is_never_negative(void)
{
	use_presets("CPU,perf\nPRESET,PAPI_L1_ICM,DERIVED_SUB,major-faults,page-faults\n");
	expect_multiple_of_faults("PAPI_L1_ICM", 0);
}

static void only_the_sections_for_this_machine_apply(void)
{
	use_presets(
		"CPU,nonesuch\nPRESET,PAPI_L1_ICM,NOT_DERIVED,task-clock\n"
		"CPU,other\nCPU,perf\nCPU,another\nPRESET,PAPI_TOT_INS,NOT_DERIVED,page-faults\n"
		"CPU,nonesuch\nPRESET,PAPI_TOT_INS,NOT_DERIVED,task-clock\n");
	expect_multiple_of_faults("PAPI_TOT_INS", 1);
	if (!has_core_pmu())
		assert_papi(PAPI_query_event(PAPI_L1_ICM), PAPI_ENOEVNT);
}

static const char *libpfm4_core_pmu(void)
{
	init_papi();
	assert_int_equal(pfm_initialize(), PFM_SUCCESS);
	for (int id = PFM_PMU_NONE; id < PFM_PMU_MAX; id++) {
		pfm_pmu_info_t pmu = { .size = sizeof(pmu) };

		if (pfm_get_pmu_info((pfm_pmu_t)id, &pmu) == PFM_SUCCESS && pmu.is_present &&
		    pmu.type == PFM_PMU_TYPE_CORE && strcmp(pmu.name, "ix86arch") != 0)
			return pmu.name;
	}
	test_skip("libpfm4 does not know this processor");
}

static void a_section_may_carry_libpfm4s_name_for_the_processor(void)
{
	char table[256];

	snprintf(table, sizeof(table),
		 "CPU,%s\nPRESET,PAPI_TOT_INS,NOT_DERIVED,perf::PAGE-FAULTS\n", libpfm4_core_pmu());
	use_presets(table);
	expect_multiple_of_faults("PAPI_TOT_INS", 1);
}

static void a_table_may_be_saved_untidily(void)
{
	static const char *const tables[] = {
		"CPU,perf\r\nPRESET,PAPI_L1_DCM,DERIVED_ADD,page-faults,minor-faults\r\n",
		BYTE_ORDER_MARK
		"CPU,perf\nPRESET,PAPI_L1_DCM,DERIVED_ADD,page-faults,minor-faults\n",
		" CPU , perf \n\tPRESET, PAPI_L1_DCM ,DERIVED_ADD , page-faults,\tminor-faults \n",
		"\n\nCPU,perf\n\n \r\n# a "
		"note\nPRESET,PAPI_L1_DCM,DERIVED_ADD,page-faults,minor-faults",
		"cpu,PERF\npreset,papi_l1_dcm,derived_add,perf::page-faults,MINOR-FAULTS\n",
		"CPU,perf,,,,\nPRESET,PAPI_L1_DCM,DERIVED_ADD,page-faults,minor-faults,,\n,,,,\n",
		"CPU,perf\nPRESET,PAPI_L1_DCM,DERIVED_ADD,page-faults,minor-faults,NOTE,'a "
		"note'\r\n",
	};

	for (size_t i = 0; i < ARRAY_SIZE(tables); i++) {
		puts(tables[i]);
		use_presets(tables[i]);
		expect_multiple_of_faults("PAPI_L1_DCM", 2);
	}
}

static void use_the_good_lines(bool names_the_preset)
{
	init_papi();
	assert_contains(last_refusal(), "line 3");
	expect_multiple_of_faults("PAPI_TOT_INS", 1);
	expect_multiple_of_faults("PAPI_BR_INS", 1);
	// A line that is no definition at all leaves the machine's own in place.
	if (names_the_preset || !has_core_pmu())
		assert_papi(PAPI_query_event(PAPI_L1_DCM), PAPI_ENOEVNT);
	if (!has_core_pmu())
		assert_int_equal(PAPI_get_component_info(0)->num_preset_events, 2);
}

static void a_bad_line_is_named_and_the_others_are_kept(void)
{
	static const char *const lines[] = {
		"PRESET,PAPI_L1_DCM,DERIVED_BOGUS,page-faults",
		"PRESET,PAPI_L1_DCM,NOT_DERIVED",
		"PRESET,PAPI_L1_DCM,DERIVED_POSTFIX,N0|N7|+|,page-faults",
		"PRESET,PAPI_L1_DCM,DERIVED_INFIX,(N0+,page-faults",
		"PERSET,PAPI_L1_DCM,NOT_DERIVED,page-faults",
	};
	char table[256];

	for (size_t i = 0; i < ARRAY_SIZE(lines); i++) {
		snprintf(table, sizeof(table),
			 "CPU,perf\nPRESET,PAPI_TOT_INS,NOT_DERIVED,page-faults\n%s\n"
			 "PRESET,PAPI_BR_INS,NOT_DERIVED,minor-faults\n",
			 lines[i]);
		puts(lines[i]);
		use_presets(table);
		use_the_good_lines(strstr(lines[i], "PRESET") != NULL);
	}
}

static void a_preset_with_a_refused_term_is_unavailable(void)
{
	PAPI_event_info_t info;

	use_presets("CPU,perf\nPRESET,PAPI_PRF_DM,DERIVED_ADD,page-faults,software/config=999/\n"
		    "PRESET,PAPI_CA_SNP,NOT_DERIVED,page-faults:k\n");
	init_papi();
	assert_ok(PAPI_get_event_info(PAPI_PRF_DM, &info));
	assert_int_equal(info.count, 0);
	assert_int_equal(PAPI_query_event(PAPI_CA_SNP) == PAPI_OK, may_count_kernel());
}

static void a_missing_table_is_named(void)
{
	setenv("PAPI_CSV_EVENT_FILE", "/nonexistent/presets.csv", 1);
	init_papi();
	assert_true(PAPI_query_event(PAPI_TOT_INS) < 0);
	assert_contains(last_refusal(), "/nonexistent/presets.csv");
	assert_contains(PAPI_get_component_info(0)->disabled_reason, "/nonexistent/presets.csv");
}

static void a_preset_overflows(void)
{
	use_software_presets();
	count_touches(overflowing_set("PAPI_TOT_INS", 100, log_overflow), 1000, NULL);
	assert_int_equal(overflows.calls, 10);
}

// Counting only the first term's overflows would be a wrong rate.
static void a_sum_does_not_overflow_on_one_of_its_terms(void)
{
	use_software_presets();

	int set = set_of("PAPI_L1_TCM");
	bool armed = PAPI_overflow(set, PAPI_L1_TCM, 100, 0, log_overflow) == PAPI_OK;
	long long value;

	count_touches(set, 1000, &value);
	assert_faults(value / 2, 1000);
	assert_int_equal(overflows.calls, armed ? 20 : 0);
}

static void user_events_count(void)
{
	PAPI_event_info_t info;

	use_software_presets();
	use_table("PAPI_USER_EVENTS_FILE", BYTE_ORDER_MARK
		  "CPU,perf\r\n"
		  "EVENT,MY_FAULTS,NOT_DERIVED,perf::PAGE-FAULTS,LDESC,\"All faults\"\r\n"
		  "EVENT,MY_TRIPLE,DERIVED_INFIX,N0*2+N1,MY_FAULTS,PAPI_L1_DCM\r\n");
	expect_multiple_of_faults("MY_FAULTS", 1);
	expect_multiple_of_faults("MY_TRIPLE", 3);
	assert_ok(PAPI_get_event_info(code_of("MY_FAULTS"), &info));
	assert_string_equal(info.symbol, "MY_FAULTS");
	assert_contains(info.long_descr, "All faults");
	PAPI_shutdown();
	expect_multiple_of_faults("MY_TRIPLE", 3);
}

static const struct test_case cases[] = {
	TEST(formulas_are_evaluated, AS_BOTH),
	TEST(a_difference_is_never_negative, AS_BOTH),
	TEST(only_the_sections_for_this_machine_apply, AS_BOTH),
	TEST(a_section_may_carry_libpfm4s_name_for_the_processor, AS_BOTH),
	TEST(a_table_may_be_saved_untidily, AS_BOTH),
	TEST(a_bad_line_is_named_and_the_others_are_kept, AS_BOTH),
	TEST(a_preset_with_a_refused_term_is_unavailable, AS_BOTH),
	TEST(a_missing_table_is_named, AS_BOTH),
	TEST(a_preset_overflows, AS_BOTH),
	TEST(a_sum_does_not_overflow_on_one_of_its_terms, AS_BOTH),
	TEST(user_events_count, AS_BOTH),
};

LIVE_MAIN(cases)
