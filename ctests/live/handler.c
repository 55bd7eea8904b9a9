// SPDX-License-Identifier: BSD-3-Clause
// The overflow signal, and what its handler is given and may do.
#include <ucontext.h>

#include "live.h"

#define OVERFLOW_SIGNAL (SIGRTMIN + 2)

static long long handler_total;

static void mask_overflow_signal(int how)
{
	sigset_t signals;

	sigemptyset(&signals);
	sigaddset(&signals, OVERFLOW_SIGNAL);
	pthread_sigmask(how, &signals, NULL);
}

// Returns a running set with ten overflows that wait behind the signal mask.
static int set_with_pending_signals(void)
{
	int set = overflowing_set("perf::PAGE-FAULTS", 100, log_overflow);

	mask_overflow_signal(SIG_BLOCK);
	assert_ok(PAPI_start(set));
	touch_pages(1000);
	assert_int_equal(overflows.calls, 0);
	return set;
}

static void the_signal_is_the_one_that_tools_block(void)
{
	set_with_pending_signals();
	assert_int_equal(PAPI_get_component_info(0)->hardware_intr_sig, OVERFLOW_SIGNAL);
	mask_overflow_signal(SIG_UNBLOCK);
	assert_int_equal(overflows.calls, 10);
}

static void a_signal_pending_after_stop_is_harmless(void)
{
	int set = set_with_pending_signals();

	assert_ok(PAPI_stop(set, NULL));
	mask_overflow_signal(SIG_UNBLOCK);
	assert_int_equal(overflows.calls, 0);
	assert_counts_faults(set);
	assert_int_equal(overflows.calls, 10);
}

static void a_signal_pending_after_disarming_is_harmless(void)
{
	int set = set_with_pending_signals();

	assert_ok(PAPI_stop(set, NULL));
	assert_ok(PAPI_overflow(set, code_of("perf::PAGE-FAULTS"), 0, 0, NULL));
	mask_overflow_signal(SIG_UNBLOCK);
	assert_counts_faults(set);
	assert_int_equal(overflows.calls, 0);
}

static void a_signal_pending_after_shutdown_is_harmless(void)
{
	set_with_pending_signals();
	PAPI_shutdown();
	mask_overflow_signal(SIG_UNBLOCK);
	assert_int_equal(overflows.calls, 0);
}

static void an_old_signal_is_not_charged_to_a_new_set(void)
{
	int set = set_with_pending_signals();

	assert_ok(PAPI_stop(set, NULL));
	destroy_set(set);
	assert_ok(PAPI_start(overflowing_set("perf::MAJOR-FAULTS", 1000000, log_overflow)));
	mask_overflow_signal(SIG_UNBLOCK);
	assert_int_equal(overflows.calls, 0);
}

static uintptr_t program_counter(const ucontext_t *context)
{
#if defined(__x86_64__)
	return (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
#elif defined(__aarch64__)
	return context->uc_mcontext.pc;
#elif defined(__s390x__)
	return context->uc_mcontext.psw.addr;
#else
	(void)context;
	test_skip("the test cannot read this architecture's signal context");
#endif
}

static void check_place(int set, void *address, long long vector, void *context)
{
	assert_true(is_in_store_to_pages(address));
	assert_int_equal(program_counter(context), (uintptr_t)address);
	log_overflow(set, address, vector, context);
}

static void the_handler_gets_the_interrupted_place(void)
{
	count_touches(overflowing_set("perf::PAGE-FAULTS", 100, check_place), 1050, NULL);
	assert_int_equal(overflows.calls, 10);
}

static void spoil_errno(int set, void *address, long long vector, void *context)
{
	log_overflow(set, address, vector, context);
	errno = EDOM;
}

static void the_handlers_errno_stays_in_the_handler(void)
{
	char *pages = map_fresh_pages(1000);

	assert_ok(PAPI_start(overflowing_set("perf::PAGE-FAULTS", 100, spoil_errno)));
	errno = ERANGE;
	store_to_pages(pages, 1000);
	assert_int_equal(*(volatile int *)&errno, ERANGE);
	assert_int_equal(overflows.calls, 10);
}

static void read_and_reset(int set, void *address, long long vector, void *context)
{
	long long value;

	log_overflow(set, address, vector, context);
	assert_ok(PAPI_read(set, &value));
	assert_ok(PAPI_reset(set));
	handler_total += value;
}

static void stop_and_start(int set, void *address, long long vector, void *context)
{
	long long value;

	log_overflow(set, address, vector, context);
	assert_ok(PAPI_stop(set, &value));
	assert_ok(PAPI_start(set));
	handler_total += value;
}

static void expect_handler_collects_all(PAPI_overflow_handler_t handler)
{
	long long rest;

	count_touches(overflowing_set("perf::PAGE-FAULTS", 100, handler), 5020, &rest);
	assert_int_equal(overflows.calls, 50);
	assert_faults(handler_total + rest, 5020);
}

static void the_handler_may_read_and_reset(void)
{
	expect_handler_collects_all(read_and_reset);
}

static void the_handler_may_stop_and_start(void)
{
	expect_handler_collects_all(stop_and_start);
}

// The signal lands inside PAPI calls, where a lock that both sides take would hang the thread.
static void the_handler_may_interrupt_papi_itself(void)
{
	int set = overflowing_set("perf::TASK-CLOCK", 200000, read_and_reset);
	long long value;

	assert_ok(PAPI_start(set));
	while (overflows.calls < 100) {
		assert_ok(PAPI_read(set, &value));
		assert_between(value, 0, 60000 * NS_PER_MS);
		assert_ok(PAPI_reset(set));
		assert_ok(PAPI_query_named_event("perf::MINOR-FAULTS"));
		destroy_set(set_of("perf::PAGE-FAULTS"));
	}
	assert_ok(PAPI_stop(set, &value));
}

static void overflow_at_a_rate_of_its_own(void)
{
	static _Atomic int threads;
	int periods = 5 * ++threads;
	int set = overflowing_set("perf::PAGE-FAULTS", 200, log_overflow);

	count_touches(set, 200 * (size_t)periods, NULL);
	assert_int_equal(overflows.calls, periods);
	destroy_set(set);
}

static void each_thread_gets_its_own_overflows(void)
{
	init_papi_threads();
	run_threads(4, overflow_at_a_rate_of_its_own);
	assert_int_equal(overflows.calls, 0);
}

static const struct test_case cases[] = {
	TEST(the_signal_is_the_one_that_tools_block, AS_BOTH),
	TEST(a_signal_pending_after_stop_is_harmless, AS_BOTH),
	TEST(a_signal_pending_after_disarming_is_harmless, AS_BOTH),
	TEST(a_signal_pending_after_shutdown_is_harmless, AS_BOTH),
	TEST(an_old_signal_is_not_charged_to_a_new_set, AS_BOTH),
	TEST(the_handler_gets_the_interrupted_place, AS_BOTH),
	TEST(the_handlers_errno_stays_in_the_handler, AS_BOTH),
	TEST(the_handler_may_read_and_reset, AS_BOTH),
	TEST(the_handler_may_stop_and_start, AS_BOTH),
	TEST(the_handler_may_interrupt_papi_itself, AS_BOTH),
	TEST(each_thread_gets_its_own_overflows, AS_BOTH),
};

LIVE_MAIN(cases)
