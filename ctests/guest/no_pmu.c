// SPDX-License-Identifier: BSD-3-Clause
// A machine without a core PMU: nothing is invented, the reason is given and software events count.
#include "guest.h"

#ifdef __s390x__
#define WHAT_IS_MISSING "CPU-MF"
#else
#define WHAT_IS_MISSING "PMU"
#endif

static void no_preset_is_available(void)
{
	int code = PAPI_PRESET_MASK;

	init_papi();
	assert_false(PAPI_get_component_info(0)->disabled);
	assert_int_equal(PAPI_get_component_info(0)->num_preset_events, 0);
	assert_int_not_equal(PAPI_enum_event(&code, PAPI_PRESET_ENUM_AVAIL), PAPI_OK);
	assert_contains(why_unavailable("PAPI_TOT_CYC"), WHAT_IS_MISSING);
}

// For an ordinary user the kernel answers the second with EACCES, which hides the cause.
static void hardware_events_name_what_is_missing(void)
{
	assert_cannot_add("cycles", PAPI_ENOEVNT, WHAT_IS_MISSING);
	assert_cannot_add("instructions:uk", PAPI_ENOEVNT, WHAT_IS_MISSING);
}

static void software_events_count(void)
{
	long long values[2];

	count_touches(set_of("perf::PAGE-FAULTS", "minor-faults"), 1000, values);
	assert_faults(values[0], 1000);
	assert_faults(values[1], 1000);
}

static const struct test_case cases[] = {
	TEST(no_preset_is_available, AS_BOTH),
	TEST(hardware_events_name_what_is_missing, AS_BOTH),
	TEST(software_events_count, AS_BOTH),
};

TEST_MAIN(cases)
