// SPDX-License-Identifier: BSD-3-Clause
// Running out of descriptors or locked memory, and a filter that forbids perf_event_open.
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include "live.h"

static rlim_t set_limit(int resource, rlim_t value)
{
	struct rlimit limit;

	assert_int_equal(getrlimit(resource, &limit), 0);

	rlim_t before = limit.rlim_cur;

	limit.rlim_cur = value;
	assert_int_equal(setrlimit(resource, &limit), 0);
	return before;
}

static rlim_t allow_no_more_descriptors(void)
{
	int lowest_free = dup(STDERR_FILENO);

	close(lowest_free);
	return set_limit(RLIMIT_NOFILE, (rlim_t)lowest_free);
}

static void expect_limit(int code, const char *setting, const char *command)
{
	if (code != PAPI_ECOUNT && code != PAPI_ENOMEM)
		assert_papi(code, PAPI_ESYS);
	if (!strstr(last_refusal(), setting))
		assert_contains(last_refusal(), command);
}

static void expect_descriptor_limit(int code)
{
	expect_limit(code, "RLIMIT_NOFILE", "ulimit -n");
}

static void an_add_without_descriptors_leaves_the_set(void)
{
	int set = set_of("perf::PAGE-FAULTS");
	int code = code_of("perf::MINOR-FAULTS");
	rlim_t before = allow_no_more_descriptors();

	expect_descriptor_limit(PAPI_add_event(set, code));
	assert_int_equal(PAPI_num_events(set), 1);
	assert_counts_faults(set);
	set_limit(RLIMIT_NOFILE, before);
	assert_ok(PAPI_add_event(set, code));
	assert_counts_faults(set);
}

static void a_shortage_is_not_remembered_as_a_missing_event(void)
{
	static const char *const names[] = { "perf::MINOR-FAULTS", "software/config=2/",
					     "faults:u" };
	int set = set_of("perf::PAGE-FAULTS");

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		rlim_t before = allow_no_more_descriptors();

		assert_true(PAPI_add_named_event(set, names[i]) < 0);
		assert_contains(last_refusal(), "ulimit -n");
		set_limit(RLIMIT_NOFILE, before);
		assert_ok(PAPI_add_named_event(set, names[i]));
	}
	assert_counts_faults(set);
}

static void an_option_without_descriptors_leaves_the_set(void)
{
	int set = set_of("perf::PAGE-FAULTS", "perf::MINOR-FAULTS");
	rlim_t before = allow_no_more_descriptors();
	int code = set_inherit(set);

	if (code != PAPI_OK)
		expect_descriptor_limit(code);
	assert_counts_faults(set);
	assert_ok(PAPI_remove_named_event(set, "perf::PAGE-FAULTS"));
	assert_counts_faults(set);
	set_limit(RLIMIT_NOFILE, before);
}

// All of a user's processes share one allowance, so the only way to be short of it is to use it up.
static void use_up_locked_memory(void)
{
	size_t page = (size_t)sysconf(_SC_PAGESIZE);
	size_t taken = 0;

	set_limit(RLIMIT_MEMLOCK, 0);
	for (size_t pages = 1024; taken < (size_t)1 << 16;) {
		int descriptor = open_raw_page_faults();
		void *ring = mmap(NULL, (1 + pages) * page, PROT_READ, MAP_SHARED, descriptor, 0);

		close(descriptor);
		if (ring != MAP_FAILED)
			taken += 1 + pages;
		else if (pages)
			pages /= 2;
		else
			return;
	}
	test_skip("this user's locked memory has no small limit");
}

static void counting_needs_no_locked_memory(void)
{
	use_up_locked_memory();
	assert_counts_faults(set_of("perf::PAGE-FAULTS", "perf::MINOR-FAULTS"));
}

static void overflow_works_or_names_the_locked_memory_limit(void)
{
	int set = set_of("perf::PAGE-FAULTS");

	use_up_locked_memory();

	int code = PAPI_overflow(set, code_of("perf::PAGE-FAULTS"), 100, 0, log_overflow);

	if (code != PAPI_OK)
		expect_limit(code, "perf_event_mlock_kb", "ulimit -l");
	assert_counts_faults(set);
	assert_int_equal(overflows.calls, code == PAPI_OK ? 10 : 0);
}

static void profiling_works_or_names_the_locked_memory_limit(void)
{
	use_up_locked_memory();

	int set = set_of("perf::PAGE-FAULTS");
	uint32_t samples = 0;
	// The smallest scale puts all code after the offset in one bucket.
	PAPI_sprofil_t region = { &samples, sizeof(samples), (void *)(uintptr_t)store_to_pages, 2 };
	int code = PAPI_sprofil(&region, 1, set, code_of("perf::PAGE-FAULTS"), 100,
				PAPI_PROFIL_BUCKET_32);

	if (code != PAPI_OK)
		expect_limit(code, "perf_event_mlock_kb", "ulimit -l");
	assert_counts_faults(set);
	assert_between(samples, code == PAPI_OK ? 9 : 0, code == PAPI_OK ? 10 : 0);
	destroy_set(set);
}

static void a_ring_shrinks_to_what_is_left(void)
{
	use_up_locked_memory();
	set_limit(RLIMIT_MEMLOCK, 3 * (rlim_t)sysconf(_SC_PAGESIZE));
	count_touches(overflowing_set("perf::PAGE-FAULTS", 100, log_overflow), 1000, NULL);
	assert_int_equal(overflows.calls, 10);
}

// As a container's default profile does; it binds only this process.
static void expect_filter_is_blamed(unsigned int error)
{
	struct sock_filter filter[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_perf_event_open, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | error),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};
	struct sock_fprog program = { ARRAY_SIZE(filter), filter };

	if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
	    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program))
		test_skip("cannot install a seccomp filter: %s", strerror(errno));
	init_papi();
	assert_true(PAPI_get_component_info(0)->disabled);
	assert_contains(PAPI_get_component_info(0)->disabled_reason, "seccomp");
	assert_true(PAPI_query_named_event("page-faults") < 0);
	PAPI_shutdown();
}

static void eperm_on_every_open_points_to_a_filter(void)
{
	expect_filter_is_blamed(EPERM);
}

static void enosys_on_every_open_points_to_a_filter(void)
{
	expect_filter_is_blamed(ENOSYS);
}

static const struct test_case cases[] = {
	TEST(an_add_without_descriptors_leaves_the_set, AS_BOTH),
	TEST(a_shortage_is_not_remembered_as_a_missing_event, AS_BOTH),
	TEST(an_option_without_descriptors_leaves_the_set, AS_BOTH),
	TEST(counting_needs_no_locked_memory, AS_USER),
	TEST(overflow_works_or_names_the_locked_memory_limit, AS_USER),
	TEST(profiling_works_or_names_the_locked_memory_limit, AS_USER),
	TEST(a_ring_shrinks_to_what_is_left, AS_USER),
	TEST(eperm_on_every_open_points_to_a_filter, AS_BOTH),
	TEST(enosys_on_every_open_points_to_a_filter, AS_BOTH),
};

LIVE_MAIN(cases)
