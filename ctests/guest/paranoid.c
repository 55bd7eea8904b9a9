// SPDX-License-Identifier: BSD-3-Clause
// What root and an ordinary user may count at each perf_event_paranoid level of Debian's kernels.
#include <unistd.h>

#include "guest.h"

// The highest level at which an ordinary user may count each of these.
enum scope {
	WHOLE_CPU = 0,
	KERNEL_MODE = 1,
	USER_MODE = 2
};

static int level(void)
{
	return *(const int *)test_data();
}

static void set_level(void)
{
	set_kernel_setting("perf_event_paranoid", level());
}

static bool may_count(enum scope scope)
{
	return geteuid() == 0 || level() <= (int)scope;
}

static void expect_outcome(int set, int code, enum scope scope)
{
	long long value = 0;

	if (!may_count(scope)) {
		assert_papi(code, PAPI_EPERM);
		assert_contains(last_refusal(), "perf_event_paranoid");
		return;
	}
	assert_ok(code);
	count_touches(set, 100, &value);
	assert_true(value > 0);
}

static void check_event(const char *name, enum scope scope)
{
	int set = empty_set();

	expect_outcome(set, PAPI_add_named_event(set, name), scope);
}

static void check_whole_cpu(void)
{
	int set = empty_set();
	PAPI_option_t cpu = { .cpu = { .eventset = set, .cpu_num = 0 } };
	PAPI_option_t everything = { .granularity = { .eventset = set,
						      .granularity = PAPI_GRN_SYS } };
	int code = PAPI_set_opt(PAPI_CPU_ATTACH, &cpu);

	if (code == PAPI_OK)
		code = PAPI_set_opt(PAPI_GRANUL, &everything);
	if (code == PAPI_OK)
		code = PAPI_add_named_event(set, "instructions");
	expect_outcome(set, code, WHOLE_CPU);
}

static void check_level(void)
{
	init_papi();

	const PAPI_component_info_t *component = PAPI_get_component_info(0);

	if (!may_count(USER_MODE)) {
		assert_true(component->disabled);
		assert_contains(component->disabled_reason, "perf_event_paranoid");
		assert_papi(PAPI_query_event(PAPI_TOT_INS), PAPI_ENOEVNT);
		return;
	}
	assert_false(component->disabled);
	assert_int_equal(!!(component->available_domains & PAPI_DOM_KERNEL),
			 may_count(KERNEL_MODE));
	check_event("PAPI_TOT_INS", USER_MODE);
	check_event("instructions:u", USER_MODE);
	check_event("instructions:k", KERNEL_MODE);
	check_event("instructions:uk", KERNEL_MODE);
	check_whole_cpu();
}

#define LEVEL(number)                                                           \
	{                                                                       \
		.name = "level_" #number, .run = check_level, .roles = AS_BOTH, \
		.prepare = set_level, .data = &(const int)                      \
		{                                                               \
			number                                                  \
		}                                                               \
	}

// The last leaves the level as the guest had it.
static const struct test_case cases[] = { LEVEL(-1), LEVEL(0), LEVEL(1), LEVEL(3), LEVEL(2) };

TEST_MAIN(cases)
