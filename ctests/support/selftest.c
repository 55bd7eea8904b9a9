// SPDX-License-Identifier: BSD-3-Clause
// Tests the harness itself: a case that goes wrong in any way must not be reported as a pass.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "support.h"

static void *fail_an_assertion(void *unused)
{
	assert_int_equal(6 * 9, 42);
	return unused;
}

static void fails_in_a_thread(void)
{
	pthread_t thread;

	pthread_create(&thread, NULL, fail_an_assertion, NULL);
	pthread_join(thread, NULL);
}

static void exits_early(void)
{
	exit(EXIT_SUCCESS);
}

static void hangs(void)
{
	pause();
}

static void skips(void)
{
	test_skip("for %d reasons", 2);
}

static const struct test_case specimens[] = {
	TEST(fails_in_a_thread, AS_CALLER),
	TEST(exits_early, AS_CALLER),
	TEST(hangs, AS_CALLER, .seconds = 1),
	TEST(skips, AS_CALLER),
};

static void each_ending_is_reported(void)
{
	char *tap;

	setenv("TEST_SPECIMENS", "1", 1);
	unsetenv("TEST_TIMEOUT_SCALE");
	assert_int_equal(run_program((const char *[]){ "/proc/self/exe", NULL }, &tap), 1);
	assert_contains(tap, "not ok 1 - fails_in_a_thread\n");
	assert_contains(tap, "not ok 2 - exits_early\n");
	assert_contains(tap, "not ok 3 - hangs\n# timed out");
	assert_contains(tap, "\nok 4 - skips # SKIP for 2 reasons\n");
	assert_contains(tap, "\n1..4\n");
	free(tap);
}

static void the_user_has_no_privilege(void)
{
	char *status = read_file("/proc/self/status");

	assert_int_not_equal(geteuid(), 0);
	assert_contains(status, "CapEff:\t0000000000000000");
	assert_int_equal(prctl(PR_GET_DUMPABLE), 1);
	assert_int_equal(access(test_directory(), W_OK), 0);
	free(status);
}

static void touching_gives_one_fault_a_page(void)
{
	struct rusage before, after;

	getrusage(RUSAGE_SELF, &before);
	touch_pages(5000);
	getrusage(RUSAGE_SELF, &after);
	assert_faults(after.ru_minflt - before.ru_minflt, 5000);
}

static const struct test_case cases[] = {
	TEST(each_ending_is_reported, AS_CALLER),
	TEST(the_user_has_no_privilege, AS_USER),
	TEST(touching_gives_one_fault_a_page, AS_BOTH),
};

int main(int argc, char **argv)
{
	if (getenv("TEST_SPECIMENS"))
		return test_main(argc, argv, specimens, ARRAY_SIZE(specimens));
	return test_main(argc, argv, cases, ARRAY_SIZE(cases));
}
