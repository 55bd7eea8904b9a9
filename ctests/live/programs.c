// SPDX-License-Identifier: BSD-3-Clause
// Whole programs on the library: PAPI's utilities, one built for stock PAPI, and Fortran.
#include <dlfcn.h>
#include <libgen.h>
#include <sys/prctl.h>

#include "live.h"

static const char *library_directory(void)
{
	static char path[PATH_MAX];
	Dl_info library;

	assert_true(dladdr(dlsym(RTLD_NEXT, "PAPI_library_init"), &library));
	snprintf(path, sizeof(path), "%s", library.dli_fname);
	return dirname(path);
}

// The caller frees the output.
static char *run(const char *const argv[])
{
	char *output;

	if (access(argv[0], X_OK))
		test_skip("%s: %s", argv[0], strerror(errno));
	// PAPI's utilities exit without freeing.
	setenv("LSAN_OPTIONS", "detect_leaks=0", 1);
	if (run_program(argv, &output))
		test_fail("%s failed: %s", argv[0], output);
	return output;
}

static char *run_utility(const char *name, const char *option)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/../bin/%s", library_directory(), name);
	return run((const char *[]){ path, option, NULL });
}

// Adds each event whose line in the output starts with `margin` and its name. Returns how many.
static int add_each_listed(char *output, const char *margin, const char *prefix)
{
	int count = 0;

	for (const char *line; (line = strsep(&output, "\n"));) {
		char name[PAPI_MAX_STR_LEN];

		if (strncmp(line, margin, strlen(margin)) != 0)
			continue;
		line += strlen(margin);
		if (*line == ' ' || strncmp(line, prefix, strlen(prefix)) != 0 ||
		    sscanf(line, "%127[^ |]", name) != 1)
			continue;

		int set = PAPI_NULL;

		assert_ok(PAPI_create_eventset(&set));
		expect_papi(PAPI_add_named_event(set, name), PAPI_OK, name, __FILE__, __LINE__);
		destroy_set(set);
		count++;
	}
	return count;
}

static void expect_papi_avail_is_right(int at_least)
{
	char *output = run_utility("papi_avail", "-a");

	init_papi();

	int count = add_each_listed(output, "", "PAPI_");

	assert_true(count >= at_least);
	assert_int_equal(count, PAPI_get_component_info(0)->num_preset_events);
	free(output);
}

static void papi_avail_shows_what_can_be_added(void)
{
	expect_papi_avail_is_right(has_core_pmu());
}

static void papi_avail_shows_the_presets_of_a_table(void)
{
	use_software_presets();
	expect_papi_avail_is_right(4);
}

static void papi_native_avail_and_papi_component_avail_agree_with_add(void)
{
	char *natives = run_utility("papi_native_avail", NULL);
	char *components = run_utility("papi_component_avail", NULL);
	const char *active = strstr(components, "Active components");
	const char *heading = "Native Events in Component:";
	char *first = strstr(natives, heading);
	char *second = first ? strstr(first + 1, heading) : NULL;

	// Later components are not this one's to vouch for: stock uncore lists PMUs that are
	// absent.
	if (second)
		*second = '\0';
	init_papi();

	int count = add_each_listed(natives, "| ", "");

	assert_true(count >= 5);
	assert_contains(active, "evfit");
	assert_int_equal(number_after(active, "Native:"), count);
	assert_int_equal(number_after(active, "Preset:"),
			 PAPI_get_component_info(0)->num_preset_events);
	free(natives);
	free(components);
}

static void the_distributions_own_tool_counts_on_this_library(void)
{
	const char *tool = "/usr/bin/papi_command_line";
	bool with_tsc = has_tsc_event() && may_count_kernel();
	const char *directory = library_directory();

	require(!SANITIZED, "a sanitized library needs a sanitized program");
	setenv("LD_LIBRARY_PATH", directory, 1);
	setenv("LD_TRACE_LOADED_OBJECTS", "1", 1);

	char *output = run((const char *[]){ tool, NULL });
	char library[PATH_MAX + 16];

	snprintf(library, sizeof(library), "%s/libpapi.so", directory);
	require(strstr(output, library), "the tool is for another PAPI, or cannot reach this one");
	free(output);
	unsetenv("LD_TRACE_LOADED_OBJECTS");
	output = run((const char *[]){ tool, "task-clock:u", with_tsc ? "msr/tsc/" : NULL, NULL });
	assert_true(number_after(output, "task-clock:u :") > 0);
	if (with_tsc)
		assert_true(number_after(output, "msr/tsc/ :") > 0);
	free(output);
}

static void fortran_counts_with_blank_padded_names(void)
{
	char self[PATH_MAX] = "", path[PATH_MAX];

	assert_true(readlink("/proc/self/exe", self, sizeof(self) - 1) > 0);
	snprintf(path, sizeof(path), "%s/fortran_faults", dirname(self));

	prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);

	char *output = run((const char *[]){ path, NULL });
	long long pages = (16 << 20) / sysconf(_SC_PAGESIZE);
	long long most = pages + 50 + SANITIZED * pages / 8; // the shadow of each page

	assert_between(number_after(output, "page-faults"), pages, most);
	assert_between(number_after(output, "perf::MINOR-FAULTS"), pages, most);
	free(output);
}

static const struct test_case cases[] = {
	TEST(papi_avail_shows_what_can_be_added, AS_BOTH),
	TEST(papi_avail_shows_the_presets_of_a_table, AS_BOTH),
	TEST(papi_native_avail_and_papi_component_avail_agree_with_add, AS_BOTH),
	TEST(the_distributions_own_tool_counts_on_this_library, AS_BOTH),
	TEST(fortran_counts_with_blank_padded_names, AS_BOTH),
};

LIVE_MAIN(cases)
