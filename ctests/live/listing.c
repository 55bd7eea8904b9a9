// SPDX-License-Identifier: BSD-3-Clause
// The component's description of itself, and the promise that what is listed can be added.
#include <dlfcn.h>

#include "live.h"

static void expect_addable(int code, const char *name)
{
	int set = PAPI_NULL;

	assert_ok(PAPI_create_eventset(&set));
	expect_papi(PAPI_query_event(code), PAPI_OK, name, __FILE__, __LINE__);
	expect_papi(PAPI_add_event(set, code), PAPI_OK, name, __FILE__, __LINE__);
	count_touches(set, 1, NULL);
	destroy_set(set);
}

static void expect_addable_native(int code)
{
	PAPI_event_info_t info;

	assert_ok(PAPI_get_event_info(code, &info));
	expect_addable(code, info.symbol);
	assert_int_equal(code_of(info.symbol), code);
}

// Calls `visit` for each native event of the CPU component, and returns how many there are.
static int for_each_native(void (*visit)(int code))
{
	int code = PAPI_NATIVE_MASK;
	int count = 0;

	for (int how = PAPI_ENUM_FIRST; PAPI_enum_cmp_event(&code, how, 0) == PAPI_OK;
	     how = PAPI_ENUM_EVENTS) {
		visit(code);
		count++;
	}
	return count;
}

static void the_component_sits_where_tools_look_for_it(void)
{
	init_papi();

	const PAPI_component_info_t *info = PAPI_get_component_info(0);

	assert_string_equal(info->name, "perf_event");
	assert_contains(info->description, "evfit");
	assert_false(info->disabled);
	assert_true(info->num_cntrs > 0 && info->attach && info->inherit && info->cpu);
	assert_string_equal(PAPI_get_component_info(1)->name, "perf_event_uncore");
	assert_between(PAPI_get_component_index("evfit"), 2, 15);
}

static void the_library_is_for_one_minor_version(void)
{
	char soname[NAME_SIZE];
	int minor = PAPI_VERSION_MINOR(PAPI_VER_CURRENT);

	snprintf(soname, sizeof(soname), "libpapi.so.7.%d", minor);
	assert_non_null(dlopen(soname, RTLD_LAZY | RTLD_NOLOAD));
	assert_papi(PAPI_library_init(PAPI_VERSION_NUMBER(7, minor + 1, 0, 0)), PAPI_EINVAL);
	assert_counts_faults(set_of("perf::PAGE-FAULTS"));
}

static void every_listed_native_can_be_added(void)
{
	init_papi();

	int count = for_each_native(expect_addable_native);

	assert_true(count >= 5);
	assert_int_equal(for_each_native(expect_addable_native), count);
	assert_int_equal(count_perf_descriptors(), 0);
}

static char *listed;

static void check_and_record(int code)
{
	PAPI_event_info_t info;
	char line[PAPI_HUGE_STR_LEN + 2];

	assert_ok(PAPI_get_event_info(code, &info));
	puts(info.symbol);
	assert_between(strlen(info.symbol), 1, 99);
	assert_null(strpbrk(info.symbol, ",;|^@ \\!"));
	assert_true(*info.long_descr);
	snprintf(line, sizeof(line), "\n%s\n", info.symbol);
	assert_null(strcasestr(listed, line));
	listed = realloc(listed, strlen(listed) + strlen(line) + 1);
	assert_non_null(listed);
	memcpy(listed + strlen(listed), line, strlen(line) + 1);
}

static void list_natives(void)
{
	init_papi();
	listed = strdup("");
	for_each_native(check_and_record);
}

static void listed_names_are_unique_described_and_fit_for_tools(void)
{
	list_natives();
	assert_non_null(strcasestr(listed, "task-clock\n"));
}

static void sysfs_events_are_listed_where_permitted(void)
{
	require(has_tsc_event(), "this machine has no msr PMU");
	list_natives();
	assert_int_equal(strstr(listed, "\nmsr/tsc/\n") != NULL, may_count_kernel());
}

static void names_that_are_not_listed_are_described_too(void)
{
	static const char *const names[] = { "software/config=2/", "page-faults:u",
					     "perf::FAULTS:u=1" };
	PAPI_event_info_t info;

	init_papi();
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		assert_ok(PAPI_get_event_info(code_of(names[i]), &info));
		assert_true(*info.long_descr);
	}
}

// PAPI's test library looks for this when it wants hardware events only.
static void software_events_say_that_they_are(void)
{
	static const char *const names[] = { "task-clock", "perf::CPU-CLOCK", "perf::FAULTS" };
	PAPI_event_info_t info;

	init_papi();
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		assert_ok(PAPI_get_event_info(code_of(names[i]), &info));
		assert_contains(info.long_descr, "PERF_COUNT_SW_");
	}
}

static int check_presets(void)
{
	int code = PAPI_PRESET_MASK;
	int available = 0;

	for (int how = PAPI_ENUM_FIRST; PAPI_enum_event(&code, how) == PAPI_OK;
	     how = PAPI_ENUM_EVENTS) {
		PAPI_event_info_t info;

		assert_ok(PAPI_get_event_info(code, &info));
		if (!info.count) {
			assert_papi(PAPI_query_event(code), PAPI_ENOEVNT);
			continue;
		}
		assert_true(*info.name[0] && *info.derived && *info.long_descr);
		expect_addable(code, info.symbol);
		available++;
	}
	assert_int_equal(PAPI_get_component_info(0)->num_preset_events, available);
	return available;
}

static void presets_are_available_only_with_a_pmu(void)
{
	init_papi();
	assert_int_equal(check_presets() > 0, has_core_pmu());
}

static void every_preset_of_a_table_can_be_added(void)
{
	use_software_presets();
	init_papi();
	assert_true(check_presets() >= 4);
}

static const struct test_case cases[] = {
	TEST(the_component_sits_where_tools_look_for_it, AS_BOTH),
	TEST(the_library_is_for_one_minor_version, AS_BOTH),
	TEST(every_listed_native_can_be_added, AS_BOTH),
	TEST(listed_names_are_unique_described_and_fit_for_tools, AS_BOTH),
	TEST(sysfs_events_are_listed_where_permitted, AS_BOTH),
	TEST(names_that_are_not_listed_are_described_too, AS_BOTH),
	TEST(software_events_say_that_they_are, AS_CALLER),
	TEST(presets_are_available_only_with_a_pmu, AS_BOTH),
	TEST(every_preset_of_a_table_can_be_added, AS_BOTH),
};

LIVE_MAIN(cases)
