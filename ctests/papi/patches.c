// SPDX-License-Identifier: BSD-3-Clause
// A case for each patch to PAPI's core. It links libpapi.a, since the other tests use libpapi.so.
#include <config.h>
#include <evfit.h>
#include <fcntl.h>
#include <stdatomic.h>

#include "../live/live.h"
#include "deferred.h"

#ifdef PAPI_MAX_COMP_QUALS
#define PAPI_EVENTS_IN_DERIVED_EVENT 8 // from papi_internal.h, which needs PAPI's whole build
#include "papi/src/papi_preset.h"
#endif

static void adds_that_core_refuses_are_explained(void)
{
	const int set = set_of("page-faults");

	assert_papi(PAPI_add_named_event(set, "page-faults"), PAPI_ECNFLCT);
	assert_contains(evfit_last_error(), "has this event already");
}

static void names_are_looked_up_safely(void)
{
	static char long_name[3 * BUFSIZ];
	int code;

	init_papi();
	assert_int_equal(code_of("PERF::PAGE-FAULTS"), code_of("perf::PAGE-FAULTS"));
	memset(long_name, 'x', sizeof(long_name) - 1);
	assert_papi(PAPI_event_name_to_code(long_name, &code), PAPI_EINVAL);
	assert_papi(PAPI_event_name_to_code("nonesuch", &code), PAPI_ENOEVNT);
	assert_papi(PAPI_event_name_to_code("page-faults:nonesuch", &code), PAPI_EINVAL);
}

static void presets_take_modifiers(void)
{
	use_software_presets();
	assert_counts_faults(set_of("PAPI_TOT_INS", "PAPI_L1_DCM:u"));
	assert_papi(PAPI_query_named_event("PAPI_TOT_INS:nonesuch"), PAPI_EINVAL);
}

static void a_lookup_leaves_strtok_alone(void)
{
	char list[] = "PAPI_TOT_INS,PAPI_L1_DCM:u,PAPI_TOT_CYC";
	int count = 0;

	use_software_presets();
	init_papi();
	for (const char *name = strtok(list, ","); name; name = strtok(NULL, ","))
		count += PAPI_query_named_event(name) == PAPI_OK;
	assert_int_equal(count, 3);
}

// As the cuda component leaves its table where there is no GPU.
static void qualifiers_of_other_presets_are_checked(void)
{
#ifdef PAPI_MAX_COMP_QUALS
	static hwi_presets_t table[] = { { .symbol = "PAPI_OTHER" } };
	int code, last;

	init_papi();
	last = PAPI_num_components() - 1;
	_papi_hwi_comp_presets[last] = table;
	_papi_hwi_max_presets[last] = 1;
	assert_ok(PAPI_event_name_to_code("PAPI_OTHER", &code));
	assert_papi(PAPI_event_name_to_code("PAPI_OTHER:device=0", &code), PAPI_EINVAL);
	assert_contains(evfit_last_error(), "qualifiers");
	assert_papi(PAPI_event_name_to_code("PAPI_NONESUCH", &code), PAPI_ENOEVNT);
#else
	test_skip("only the CPU has presets before PAPI 7.2");
#endif
}

static void preset_codes_survive_a_shutdown(void)
{
	use_software_presets();
	for (int i = 0; i < 3; i++) {
		init_papi();
		assert_int_equal(code_of("PAPI_TOT_INS"), PAPI_TOT_INS);
		PAPI_shutdown();
	}
}

static void removing_an_event_leaves_the_others_right(void)
{
	const int set = set_of("task-clock", "page-faults", "minor-faults");

	assert_ok(PAPI_remove_named_event(set, "task-clock"));
	assert_counts_faults(set);
	assert_ok(PAPI_remove_named_event(set, "minor-faults"));
	assert_counts_faults(set);
	assert_int_equal(count_perf_descriptors(), 1);
}

static void a_user_event_is_removed_whole(void)
{
	const char *table = "CPU,perf\nEVENT,BOTH,DERIVED_ADD,page-faults,minor-faults\n";
	int set;

	setenv("PAPI_USER_EVENTS_FILE", write_test_file("events.csv", table), 1);
	set = set_of("page-faults", "BOTH");
	assert_ok(PAPI_remove_named_event(set, "BOTH"));
	assert_counts_faults(set);
	assert_int_equal(count_perf_descriptors(), 1);
}

static void information_shows_the_true_terms(void)
{
	PAPI_event_info_t info;

	setenv("PAPI_CSV_EVENT_FILE",
	       write_test_file(
		       "events.csv",
		       "CPU,perf\nPRESET,PAPI_TLB_TL,DERIVED_ADD,minor-faults,major-faults\n"
		       "EVENT,LESS,DERIVED_SUB,faults,minor-faults,major-faults\n"),
	       1);
	init_papi();
	assert_ok(PAPI_get_event_info(PAPI_TLB_TL, &info));
	assert_int_equal(info.count, 2);
	assert_string_equal(info.derived, "DERIVED_ADD");
	assert_string_equal(info.name[1], "major-faults");
	assert_int_equal((int)info.code[1], code_of("major-faults"));
	assert_ok(PAPI_get_event_info(code_of("LESS"), &info));
	assert_int_equal(info.count, 3);
	assert_string_equal(info.postfix, "N0|N1|-|N2|-|");
	assert_string_equal(info.name[2], "major-faults");
}

static atomic_int arrivals;
static atomic_bool table_is_grown;

static void read_or_grow(void)
{
	if (arrivals++ == 0) {
		while (!table_is_grown)
			assert_int_equal(PAPI_num_events(0), 1);
		return;
	}
	for (int i = 1; i < 5000; i++) {
		int set = PAPI_NULL;

		assert_papi(PAPI_num_events(i), PAPI_ENOEVST);
		assert_ok(PAPI_create_eventset(&set));
	}
	table_is_grown = true;
}

static void the_table_of_sets_grows_under_a_reader(void)
{
	init_papi_threads();
	assert_int_equal(set_of("page-faults"), 0);
	run_threads(2, read_or_grow);
}

static void enumeration_starts_with_no_event_known(void)
{
	int code = PAPI_NATIVE_MASK;

	setenv("PAPI_CSV_EVENT_FILE", write_test_file("none.csv", "CPU,nonesuch\n"), 1);
	init_papi();
	assert_ok(PAPI_enum_event(&code, PAPI_ENUM_FIRST));
	assert_int_equal(PAPI_get_event_component(code), 0);
	assert_ok(PAPI_add_event(empty_set(), code));
}

static int deferred_components(void)
{
	int count = 0;

	for (int component = 0; component < PAPI_num_components(); component++)
		count += evfit_hook_is_deferred(component);
	return count;
}

// Where the component has events here, and this user may count them.
static void count_first_event(int component)
{
	int code = PAPI_NATIVE_MASK, set = PAPI_NULL;
	long long value;

	assert_ok(PAPI_create_eventset(&set));
	if (PAPI_enum_cmp_event(&code, PAPI_ENUM_FIRST, component) == PAPI_OK &&
	    PAPI_add_event(set, code) == PAPI_OK && PAPI_start(set) == PAPI_OK)
		assert_ok(PAPI_stop(set, &value));
}

static void components_start_at_their_first_use(void)
{
	const int null = open("/dev/null", O_WRONLY | O_CLOEXEC);
	long long written;
	int waiting, set = PAPI_NULL;

	if (!strstr(EVFIT_PAPI_COMPONENT_NAMES, " io ") || access("/proc/self/io", R_OK) != 0)
		test_skip("this build has no io component, or this kernel no /proc/self/io");
	init_papi();
	waiting = deferred_components();
	assert_in_range(waiting, 6, 11);
	assert_counts_faults(set_of("page-faults"));
	assert_papi(PAPI_query_named_event("nonesuch"), PAPI_ENOEVNT);
	assert_int_equal(deferred_components(), waiting);

	assert_ok(PAPI_create_eventset(&set));
	assert_ok(PAPI_add_named_event(set, "io:::wchar"));
	assert_int_equal(deferred_components(), waiting - 1);
	assert_ok(PAPI_start(set));
	assert_int_equal(write(null, "12345", 5), 5);
	assert_ok(PAPI_stop(set, &written));
	assert_int_equal(written, 5);

	assert_int_equal(PAPI_get_component_info(PAPI_get_component_index("net"))->disabled, 0);
	assert_int_equal(deferred_components(), waiting - 2);

	PAPI_shutdown();
	init_papi();
	assert_int_equal(deferred_components(), waiting);
	assert_ok(PAPI_query_named_event("wchar"));
	assert_ok(PAPI_query_named_event("lo:rx:bytes"));
	assert_ok(PAPI_query_named_event("TOTAL"));
	for (int component = 1; component < PAPI_num_components(); component++)
		count_first_event(component);
}

static void query_and_add_in_vain(void)
{
	const int set = empty_set();

	assert_papi(PAPI_query_named_event("cs:u"), PAPI_ENOSUPP);
	assert_papi(PAPI_add_named_event(set, "nonesuch"), PAPI_ENOEVNT);
}

static void a_refused_add_is_printed_and_a_query_is_not(void)
{
	char *output = output_of(query_and_add_in_vain);

	assert_contains(output, "evfit: nonesuch: ");
	assert_lacks(output, "cs:u");
	free(output);
}

static void a_set_that_cannot_be_read_still_stops(void)
{
	const int first_free = dup(STDIN_FILENO);
	long long value = 0;
	int set;

	close(first_free);
	set = set_of("page-faults");
	assert_counts_faults(set);
	assert_ok(PAPI_start(set));
	for (int fd = first_free; fd < first_free + 8; fd++)
		close(fd);
	assert_papi(PAPI_stop(set, &value), PAPI_ESYS);
	assert_papi(PAPI_read(set, &value), PAPI_ECNFLCT);
	assert_papi(PAPI_accum(set, &value), PAPI_ECNFLCT);
	destroy_set(set);
}

static void initialise_often(void)
{
	for (int i = 0; i < 2000; i++)
		assert_int_equal(PAPI_library_init(PAPI_VER_CURRENT), PAPI_VER_CURRENT);
}

static void threads_initialise_and_shut_down_at_once(void)
{
	for (int round = 0; round < 10; round++) {
		run_threads(8, initialise_often);
		assert_string_equal(PAPI_strerror(PAPI_ENOEVNT), "Event does not exist");
		assert_null(PAPI_strerror(-100));

		const int set = set_of("page-faults");

		assert_counts_faults(set);
		destroy_set(set);
		run_threads(8, PAPI_shutdown);
		assert_int_equal(PAPI_is_initialized(), PAPI_NOT_INITED);
	}
}

static void the_length_of_a_turn_cannot_be_set(void)
{
	PAPI_option_t option = { .multiplex.ns = 1000000 };

	init_papi();
	assert_papi(PAPI_set_opt(PAPI_DEF_MPX_NS, &option), PAPI_ENOSUPP);
}

static const struct test_case cases[] = {
	TEST(adds_that_core_refuses_are_explained, AS_CALLER),
	TEST(a_refused_add_is_printed_and_a_query_is_not, AS_CALLER),
	TEST(a_set_that_cannot_be_read_still_stops, AS_CALLER),
	TEST(names_are_looked_up_safely, AS_CALLER),
	TEST(presets_take_modifiers, AS_CALLER),
	TEST(a_lookup_leaves_strtok_alone, AS_CALLER),
	TEST(qualifiers_of_other_presets_are_checked, AS_CALLER),
	TEST(preset_codes_survive_a_shutdown, AS_CALLER),
	TEST(removing_an_event_leaves_the_others_right, AS_CALLER),
	TEST(a_user_event_is_removed_whole, AS_CALLER),
	TEST(information_shows_the_true_terms, AS_CALLER),
	TEST(the_table_of_sets_grows_under_a_reader, AS_CALLER),
	TEST(enumeration_starts_with_no_event_known, AS_CALLER),
	TEST(components_start_at_their_first_use, AS_CALLER),
	TEST(threads_initialise_and_shut_down_at_once, AS_CALLER),
	TEST(the_length_of_a_turn_cannot_be_set, AS_CALLER),
};

LIVE_MAIN(cases)
