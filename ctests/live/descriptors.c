// SPDX-License-Identifier: BSD-3-Clause
// A program may close descriptors that are not its own, and get their numbers for its files.
#include <fcntl.h>

#include "live.h"

enum {
	FIRST_FREE = 3,
	MAX_DESCRIPTORS = 64,
	FILES = 8
};

static void close_all(void)
{
	for (int fd = FIRST_FREE; fd < MAX_DESCRIPTORS; fd++)
		close(fd);
}

// It begins as a group's record of two members would.
static void open_lookalikes(void)
{
	const uint64_t words[64] = { 2 };
	const char *path = write_test_file("data", "");

	for (int i = 0; i < FILES; i++) {
		const int fd = open(path, O_RDWR);

		assert_int_equal(fd, FIRST_FREE + i);
		assert_int_equal(pwrite(fd, words, sizeof(words), 0), sizeof(words));
	}
}

static void expect_files_untouched(void)
{
	for (int fd = FIRST_FREE; fd < FIRST_FREE + FILES; fd++)
		assert_int_equal(lseek(fd, 0, SEEK_CUR), 0);
}

static int fresh_set(void)
{
	close_all();
	return set_of("page-faults", "minor-faults");
}

static void a_read_fails_and_leaves_the_files_alone(void)
{
	const int set = fresh_set();
	long long values[2];

	assert_ok(PAPI_start(set));
	close_all();
	open_lookalikes();
	assert_refused(PAPI_read(set, values), PAPI_ESYS, "has closed the descriptors");
	assert_papi(PAPI_reset(set), PAPI_ESYS);
	assert_papi(PAPI_stop(set, values), PAPI_ESYS);
	expect_files_untouched();
	assert_counts_faults(set);
	PAPI_shutdown();
	expect_files_untouched();
}

static void a_set_that_never_ran_closes_none_of_them(void)
{
	const int set = fresh_set();

	close_all();
	open_lookalikes();
	destroy_set(set);
	expect_files_untouched();
}

static void another_sets_events_are_not_taken_for_its_own(void)
{
	const int old = fresh_set();
	const int new = fresh_set();

	assert_counts_faults(old);
	destroy_set(old);
	assert_int_equal(count_perf_descriptors(), 2);
	assert_counts_faults(new);
}

static void one_closed_sibling_is_noticed(void)
{
	const int set = fresh_set();
	long long values[2];

	assert_ok(PAPI_start(set));
	close(FIRST_FREE + 1);
	assert_refused(PAPI_stop(set, values), PAPI_ESYS, "has closed the descriptors");
	assert_counts_faults(set);
}

static void stay_alive(void)
{
	pause();
}

static void expect_replaced_sibling_spared(bool with_child)
{
	const int set = fresh_set();

	if (with_child)
		start_child(stay_alive); // its copy keeps the event in the group
	assert_int_equal(dup2(STDERR_FILENO, FIRST_FREE + 1), FIRST_FREE + 1);
	destroy_set(set);
	assert_int_equal(count_perf_descriptors(), 0);
	assert_int_equal(close(FIRST_FREE + 1), 0);
}

static void a_sibling_that_was_replaced_is_not_closed(void)
{
	expect_replaced_sibling_spared(false);
	expect_replaced_sibling_spared(true);
}

static const struct test_case cases[] = {
	TEST(a_read_fails_and_leaves_the_files_alone, AS_BOTH),
	TEST(a_set_that_never_ran_closes_none_of_them, AS_BOTH),
	TEST(another_sets_events_are_not_taken_for_its_own, AS_BOTH),
	TEST(a_sibling_that_was_replaced_is_not_closed, AS_BOTH),
	TEST(one_closed_sibling_is_noticed, AS_BOTH),
};

LIVE_MAIN(cases)
