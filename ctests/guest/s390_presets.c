// SPDX-License-Identifier: BSD-3-Clause
/*
 * Each s390 preset reads the counters that IBM documents for the machine, through cpum_cf.
 *
 * The emulated counter 1 counts instructions, counter 0 twice as many, and any other counter N one
 * for every N instructions. So a preset's value tells which counters went into it.
 */
#include <stdlib.h>
#include <string.h>

#include "guest.h"

enum machine {
	Z13 = 1 << 0,
	Z14 = 1 << 1,
	Z15 = 1 << 2,
	Z16 = 1 << 3,
	Z17 = 1 << 4,
	UNKNOWN = 1 << 5,
	UNAUTHORISED = 1 << 6, // a z16 with the basic set alone
	KNOWN = Z13 | Z14 | Z15 | Z16 | Z17,
	ALL = KNOWN | UNKNOWN | UNAUTHORISED,
};

static const char *const machine_names[] = { "z13", "z14",     "z15",	      "z16",
					     "z17", "unknown", "unauthorised" };

// The counters that a preset sums on some machines; a negative one is subtracted.
static const struct {
	const char *preset;
	enum machine machines;
	const char *counters;
} sums[] = {
	{ "PAPI_TOT_CYC", ALL, "1 1" },
	{ "PAPI_L1_ICM", ALL, "2" },
	{ "PAPI_L1_DCM", ALL, "4" },
	{ "PAPI_L1_TCM", ALL, "2 4" },
	{ "PAPI_L2_DCH", Z13 | Z14 | Z15, "133" },
	{ "PAPI_L2_DCH", Z16 | Z17, "145 146" },
	{ "PAPI_L2_ICH", Z13 | Z14 | Z15, "136" },
	{ "PAPI_L2_ICH", Z16 | Z17, "169 170" },
	{ "PAPI_L2_DCM", Z13 | Z14 | Z15, "4 -133" },
	{ "PAPI_L2_DCM", Z16 | Z17, "4 -145 -146" },
	{ "PAPI_L2_ICM", Z13 | Z14 | Z15, "2 -136" },
	{ "PAPI_L2_ICM", Z16 | Z17, "2 -169 -170" },
	{ "PAPI_L2_TCM", Z13 | Z14 | Z15, "2 4 -133 -136" },
	{ "PAPI_L2_TCM", Z16 | Z17, "2 4 -145 -146 -169 -170" },
	{ "PAPI_L3_TCM", Z13, "2 4 -133 -136 -144 -145 -162 -163" },
	{ "PAPI_L3_TCM", Z14 | Z15, "2 4 -133 -136 -144 -146 -162 -164" },
	{ "PAPI_L3_TCM", Z16 | Z17,
	  "2 4 -145 -146 -169 -170 -147 -149 -150 -151 -171 -173 -174 -175" },
	{ "PAPI_TLB_DM", KNOWN, "129" },
	{ "PAPI_TLB_IM", KNOWN, "134" },
	{ "PAPI_TLB_TL", KNOWN, "129 134" },
	{ "PAPI_BR_MSP", Z17, "206" },
};

static enum machine this_machine(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(machine_names); i++)
		if (!strcmp(machine_name(), machine_names[i]))
			return 1 << i;
	test_fail("no such MACHINE: %s", machine_name());
}

static const char *counters_of(const char *preset, enum machine machine)
{
	for (size_t i = 0; i < ARRAY_SIZE(sums); i++)
		if (!strcmp(sums[i].preset, preset) && sums[i].machines & machine)
			return sums[i].counters;
	return NULL;
}

static long long implied_value(const char *counters, long long instructions)
{
	long long sum = 0;

	for (char *end; *counters; counters = end)
		sum += instructions / strtol(counters, &end, 10);
	return sum;
}

// The difference of two runs is free of the skew that is left.
static void expect_sum(const char *preset, const char *counters)
{
	int set = set_of("PAPI_TOT_INS", preset);
	long long shorter[2], longer[2];

	count_loop(set, 2, shorter);
	count_loop(set, MILLION, shorter);
	count_loop(set, 21 * MILLION, longer);
	// Mistaking counter 206 for its neighbour would change the value by 470.
	assert_near(longer[1] - shorter[1], implied_value(counters, longer[0] - shorter[0]), 100);
}

static void check_preset(void)
{
	const char *preset = test_data();
	const char *counters = counters_of(preset, this_machine());

	if (counters)
		expect_sum(preset, counters);
	else if (this_machine() == UNAUTHORISED && counters_of(preset, Z16))
		assert_contains(why_unavailable(preset), "authoris");
	else
		why_unavailable(preset);
}

static void root_counts_the_loop_and_the_kernel(void)
{
	int set = set_of("PAPI_TOT_INS");
	long long value;

	count_loop(set, 100 * MILLION, &value);
	assert_between(value, 100 * MILLION, 120 * MILLION);
	count_touches(set, 1000, &value);
	assert_true(value > INT64_C(1000) * 200);
}

static void an_ordinary_user_gets_the_problem_state_counters(void)
{
	long long values[2];

	if (this_machine() == UNAUTHORISED) {
		assert_contains(why_unavailable("PAPI_TOT_INS"), "authoris");
		return;
	}
	count_loop(set_of("PAPI_TOT_INS", "PAPI_TOT_CYC"), 10 * MILLION, values);
	assert_between(values[0], 10 * MILLION, 10 * MILLION + 10000);
	assert_int_equal(values[1], 2 * values[0]);
	assert_int_equal(PAPI_get_component_info(0)->num_preset_events, 2);
}

static void an_ordinary_user_is_told_why_the_rest_are_closed(void)
{
	assert_contains(why_unavailable("PAPI_L1_DCM"), "perf_event_paranoid");
}

static void approximate_presets_say_so(void)
{
	PAPI_event_info_t info;

	init_papi();
	assert_ok(PAPI_get_event_info(PAPI_L1_DCM, &info));
	assert_non_null(strcasestr(info.note, "approximate"));
	assert_ok(PAPI_get_event_info(PAPI_TOT_INS, &info));
	assert_null(strcasestr(info.note, "approximate"));
}

static void hardware_info_names_the_machine(void)
{
	init_papi();

	const PAPI_hw_info_t *info = PAPI_get_hardware_info();

	assert_int_equal(info->vendor, PAPI_VENDOR_IBM);
	assert_contains(info->vendor_string, "IBM");
	assert_contains(info->model_string, this_machine() & KNOWN	? machine_name()
					    : this_machine() == UNKNOWN ? "9999"
									: "z16");
	assert_int_equal(info->totalcpus, 1);
}

#define PRESET(preset)                                                                           \
	{                                                                                        \
		.name = #preset, .run = check_preset, .roles = AS_ROOT, .prepare = keep_the_cpu, \
		.data = #preset                                                                  \
	}

static const struct test_case cases[] = {
	TEST(root_counts_the_loop_and_the_kernel, AS_ROOT),
	PRESET(PAPI_TOT_CYC),
	PRESET(PAPI_L1_ICM),
	PRESET(PAPI_L1_DCM),
	PRESET(PAPI_L1_TCM),
	PRESET(PAPI_L2_DCH),
	PRESET(PAPI_L2_ICH),
	PRESET(PAPI_L2_DCM),
	PRESET(PAPI_L2_ICM),
	PRESET(PAPI_L2_TCM),
	PRESET(PAPI_L3_TCM),
	PRESET(PAPI_TLB_DM),
	PRESET(PAPI_TLB_IM),
	PRESET(PAPI_TLB_TL),
	PRESET(PAPI_BR_MSP),
	TEST(an_ordinary_user_gets_the_problem_state_counters, AS_USER),
	TEST(an_ordinary_user_is_told_why_the_rest_are_closed, AS_USER),
	TEST(approximate_presets_say_so, AS_ROOT),
	TEST(hardware_info_names_the_machine, AS_USER),
};

TEST_MAIN(cases)
