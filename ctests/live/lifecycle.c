// SPDX-License-Identifier: BSD-3-Clause
// Initialising and shutting down, again and again and untidily.
#include <malloc.h>

#include "live.h"

size_t __sanitizer_get_current_allocated_bytes(void) __attribute__((weak));

// The stock uncore component loses the strings of the events that it has listed.
const char *__lsan_default_suppressions(void)
{
	return "leak:allocate_native_event";
}

static int id_calls;

static unsigned long always_thread_zero(void)
{
	id_calls++;
	return 0;
}

static void initialising_again_changes_nothing(void)
{
	int set = set_of("perf::PAGE-FAULTS");

	for (int round = 0; round < 3; round++) {
		init_papi();
		assert_ok(PAPI_thread_init(always_thread_zero));
		assert_ok(PAPI_multiplex_init());
		assert_counts_faults(set);
	}
}

// The callback is a tool's own code. Stock PAPI keeps the answer in thread-local storage.
static void the_thread_id_callback_is_not_called_while_counting(void)
{
	init_papi();
	assert_ok(PAPI_thread_init(always_thread_zero));

	int set = empty_set();
	long long value;

	id_calls = 0;
	assert_ok(PAPI_add_named_event(set, "perf::PAGE-FAULTS"));
	assert_ok(PAPI_overflow(set, code_of("perf::PAGE-FAULTS"), 100, 0, log_overflow));
	assert_ok(PAPI_start(set));
	touch_pages(1000);
	assert_ok(PAPI_accum(set, &(long long){ 0 }));
	assert_ok(PAPI_stop(set, &value));
	assert_int_equal(overflows.calls, 10);
	assert_int_equal(id_calls, 0);
}

static void the_library_starts_no_thread(void)
{
	assert_ok(PAPI_start(overflowing_set("perf::TASK-CLOCK", 1000000, log_overflow)));
	spin_ms(10);

	char *status = read_file("/proc/self/status");

	assert_int_equal(number_after(status, "Threads:"), 1);
	free(status);
}

static void codes_survive_shutdown(void)
{
	static const char *const names[] = { "minor-faults", "software/config=2/",
					     "perf::PAGE-FAULTS:u", "PAPI_TOT_INS" };
	int codes[ARRAY_SIZE(names)];
	char name[PAPI_MAX_STR_LEN];

	use_software_presets();
	init_papi();
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		// Where the uncore component has events, its codes leave gaps between ours.
		PAPI_enum_cmp_event(&(int){ PAPI_NATIVE_MASK }, PAPI_ENUM_FIRST, 1);
		codes[i] = code_of(names[i]);
	}
	for (int round = 0; round < 2; round++) {
		PAPI_shutdown();

		int set = empty_set();

		code_of(round ? "major-faults" : "task-clock");
		assert_ok(PAPI_add_events(set, codes, ARRAY_SIZE(codes)));
		assert_counts_faults(set);
		for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
			assert_ok(PAPI_event_code_to_name(codes[i], name));
			assert_string_equal(name, names[i]);
			assert_int_equal(code_of(names[i]), codes[i]);
		}
	}
}

static void leave_a_set_running(void)
{
	assert_ok(PAPI_start(set_of("perf::PAGE-FAULTS")));
}

static void leave_a_set_overflowing(void)
{
	assert_ok(PAPI_start(overflowing_set("page-faults", 2, log_overflow)));
	touch_pages(4);
}

static void leave_sets_stopped(void)
{
	empty_set();
	assert_true(PAPI_add_named_event(set_of("PAPI_L1_TCM", "task-clock"), "nonesuch") < 0);
}

// Not PAPI_profil, whose record of the region PAPI's core frees only on a threshold of 0.
static void leave_a_set_profiling(void)
{
	static uint16_t bucket;
	static PAPI_sprofil_t region = { &bucket, sizeof(bucket), NULL, 2 };
	int set = set_of("PAPI_TOT_INS");

	assert_ok(PAPI_sprofil(&region, 1, set, PAPI_TOT_INS, 2, 0));
	assert_ok(PAPI_start(set));
}

static void leave_a_set_in_a_dead_thread(void)
{
	run_threads(1, leave_a_set_running);
}

static void leave_a_set_attached(void)
{
	int set = set_of("perf::PAGE-FAULTS");

	assert_ok(PAPI_attach(set, (unsigned long)gettid()));
	assert_ok(PAPI_start(set));
}

// glibc counts the blocks in its per-thread cache as in use, so the cache must be equally full.
static void fill_allocator_cache(void)
{
	for (size_t size = 16; size <= 1032; size += 8) {
		void *volatile blocks[16];

		for (size_t i = 0; i < ARRAY_SIZE(blocks); i++)
			blocks[i] = malloc(size);
		for (size_t i = 0; i < ARRAY_SIZE(blocks); i++)
			free(blocks[i]);
	}
}

static size_t heap_in_use(void)
{
	if (__sanitizer_get_current_allocated_bytes)
		return __sanitizer_get_current_allocated_bytes();
	fill_allocator_cache();
	return mallinfo2().uordblks + mallinfo2().hblkhd;
}

static void untidy_cycles(int count)
{
	static void (*const habits[])(void) = {
		leave_a_set_running,   leave_a_set_overflowing,	     leave_sets_stopped,
		leave_a_set_profiling, leave_a_set_in_a_dead_thread, leave_a_set_attached,
	};

	for (int cycle = 0; cycle < count; cycle++) {
		init_papi_threads();
		habits[(size_t)cycle % ARRAY_SIZE(habits)]();
		PAPI_shutdown();
	}
}

static void a_thousand_untidy_cycles_leak_nothing(void)
{
	// Without one held open, the kernel rewrites its own code at each first open and last
	// close.
	open_raw_page_faults();
	use_software_presets();
	untidy_cycles(60);

	size_t before = heap_in_use();

	untidy_cycles(1000);
	assert_int_equal(count_perf_descriptors(), 1);
	assert_int_equal(count_perf_mappings(), 0);
	// Blocks that stay may be padded differently; one block lost in any habit is more.
	assert_near((int64_t)heap_in_use(), (int64_t)before, 1024);
}

static const struct test_case cases[] = {
	TEST(initialising_again_changes_nothing, AS_BOTH),
	TEST(the_thread_id_callback_is_not_called_while_counting, AS_BOTH),
	TEST(the_library_starts_no_thread, AS_BOTH),
	TEST(codes_survive_shutdown, AS_BOTH),
	TEST(a_thousand_untidy_cycles_leak_nothing, AS_CALLER, .seconds = 240),
};

LIVE_MAIN(cases)
