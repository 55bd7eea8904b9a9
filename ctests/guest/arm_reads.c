// SPDX-License-Identifier: BSD-3-Clause
// Reading Arm's counters from user space: the same values as read(), at a fraction of the cost.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "guest.h"

#define PERF_EVENT "anon_inode:[perf_event]"

enum {
	ROUNDS = 10,
	READS = 100,
	AIM_FOR_A_READ = 150
};

static void allow_user_reads(void)
{
	set_kernel_setting("perf_user_access", 1);
	watch_system_calls();
}

static void forbid_user_reads(void)
{
	set_kernel_setting("perf_user_access", 0);
	watch_system_calls();
}

static void decline_user_reads(void)
{
	allow_user_reads();
	setenv("EVFIT_RDPMC", "0", 1);
}

static int started(int set)
{
	long long values[4];

	assert_ok(PAPI_start(set));
	assert_ok(PAPI_read(set, values));
	return set;
}

// What the first event of a running set gains between two reads with a loop between them.
static __attribute__((noinline)) long long gain(int set, int64_t instructions)
{
	long long before[4], after[4];

	assert_ok(PAPI_read(set, before));
	run_instructions(instructions);
	assert_ok(PAPI_read(set, after));
	return after[0] - before[0];
}

// The emulator is deterministic, so what the reads themselves add is a constant.
static void expect_exact_reads(int calls_a_read)
{
	int set = started(set_of("PAPI_TOT_INS"));
	long long overhead = gain(set, 2) - 2;

	system_calls();
	assert_int_equal(gain(set, 1000), 1000 + overhead);
	assert_int_equal(gain(set, 50 * MILLION), 50 * MILLION + overhead);
	assert_int_equal(system_calls(), 4 * calls_a_read);
}

static void user_reads_are_exact_and_make_no_system_call(void)
{
	expect_exact_reads(0);
}

static void reads_are_exact_where_the_kernel_forbids_user_reads(void)
{
	expect_exact_reads(1);
}

static void reads_are_exact_with_user_reads_turned_off(void)
{
	expect_exact_reads(1);
}

// The first perf event is watch_system_calls()'s, and the second leads the set.
static int leader_descriptor(void)
{
	char path[32], target[32];
	int seen = 0;

	for (int fd = 0; fd < 64; fd++) {
		snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
		if (readlink(path, target, sizeof(target)) == strlen(PERF_EVENT) &&
		    !strncmp(target, PERF_EVENT, strlen(PERF_EVENT)) && ++seen == 2)
			return fd;
	}
	test_fail("the set holds no descriptor");
}

// Both see the same counters, apart from their baselines and the instructions between the calls.
static void user_reads_equal_read(void)
{
	int set = started(set_of("PAPI_TOT_INS", "r8", "r08", "instructions:u"));
	struct {
		uint64_t events, time_enabled, time_running;
		struct {
			long long value, id;
		} members[4];
	} kernel[ROUNDS];
	long long user[ROUNDS][4];
	int leader = leader_descriptor();

	for (int i = 0; i < ROUNDS; i++) {
		run_instructions(MILLION);
		sleep_times(1);
		system_calls();
		assert_ok(PAPI_read(set, user[i]));
		assert_int_equal(read(leader, &kernel[i], sizeof(kernel[i])), sizeof(kernel[i]));
		assert_int_equal(system_calls(), 1);
	}
	// The first round binds symbols.
	for (int i = 2; i < ROUNDS; i++)
		for (int event = 0; event < 4; event++)
			assert_int_equal(user[i][event] - user[1][event],
					 kernel[i].members[event].value -
						 kernel[1].members[event].value);
	assert_between(user[ROUNDS - 1][0], ROUNDS * MILLION, ROUNDS * MILLION + 50000);
}

static void read_then_reset_makes_no_system_call(void)
{
	int set = started(set_of("PAPI_TOT_INS", "PAPI_TOT_CYC"));
	long long values[2];

	assert_ok(PAPI_reset(set));
	system_calls();
	for (int i = 0; i < READS; i++) {
		run_instructions(100000);
		assert_ok(PAPI_read(set, values));
		assert_ok(PAPI_reset(set));
		assert_between(values[0], 100000, 101500);
		assert_between(values[1], 100000, 101500);
	}
	assert_int_equal(system_calls(), 0);
}

static void a_set_with_a_software_event_takes_one_system_call(void)
{
	int set = started(set_of("PAPI_TOT_INS", "page-faults"));

	system_calls();
	assert_between(gain(set, MILLION), MILLION, MILLION + 1000);
	assert_int_equal(system_calls(), 2);
}

// The counter registers are the reader's own, and the kernel does not say that they are wrong.
static void an_attached_set_counts_the_other_process(void)
{
	pid_t child = fork();
	int set = empty_set();
	long long value;

	while (!child) { // NOLINT(bugprone-infinite-loop): the parent kills it
		raise(SIGSTOP);
		run_instructions(10 * MILLION);
	}
	waitpid(child, NULL, WUNTRACED);
	assert_ok(PAPI_attach(set, (unsigned long)child));
	assert_ok(PAPI_add_event(set, PAPI_TOT_INS));
	assert_ok(PAPI_start(set));
	for (int turn = 1; turn <= 3; turn++) {
		kill(child, SIGCONT);
		run_instructions(30 * MILLION);
		waitpid(child, NULL, WUNTRACED);
		assert_ok(PAPI_read(set, &value));
		assert_between(value, 10 * MILLION * turn, 10 * MILLION * turn + 10000);
	}
}

// From one read's register access to the next one's lies exactly one call.
static long long instructions_a_read(int set)
{
	long long first[4], second[4];

	PAPI_read(set, first);
	PAPI_read(set, second);
	return second[0] - first[0];
}

// TEST_VERBOSE=1 shows the figures.
static void a_read_of_one_event_takes_at_most_150_instructions(void)
{
	int one = started(set_of("PAPI_TOT_INS"));
	long long cost = instructions_a_read(one);
	long long value;

	assert_ok(PAPI_stop(one, &value));
	PAPI_start(one);
	PAPI_stop(one, &value);
	printf("instructions: %lld a read of 1 event, %lld of 4, %lld inside an empty region\n",
	       cost,
	       instructions_a_read(started(set_of("PAPI_TOT_INS", "PAPI_TOT_CYC", "r8", "r11"))),
	       value);
	assert_between(cost, 1, AIM_FOR_A_READ);
}

static const struct test_case cases[] = {
	TEST(user_reads_are_exact_and_make_no_system_call, AS_BOTH, .prepare = allow_user_reads),
	TEST(reads_are_exact_where_the_kernel_forbids_user_reads, AS_USER,
	     .prepare = forbid_user_reads),
	TEST(reads_are_exact_with_user_reads_turned_off, AS_USER, .prepare = decline_user_reads),
	TEST(user_reads_equal_read, AS_USER, .prepare = allow_user_reads),
	TEST(read_then_reset_makes_no_system_call, AS_USER, .prepare = allow_user_reads),
	TEST(a_set_with_a_software_event_takes_one_system_call, AS_USER,
	     .prepare = allow_user_reads),
	TEST(an_attached_set_counts_the_other_process, AS_USER, .prepare = allow_user_reads),
	TEST(a_read_of_one_event_takes_at_most_150_instructions, AS_USER,
	     .prepare = allow_user_reads),
};

TEST_MAIN(cases)
