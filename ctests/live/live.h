// SPDX-License-Identifier: BSD-3-Clause
// What the live tests share: what this kernel allows, and short cuts for PAPI's options.
#ifndef CTESTS_LIVE_H
#define CTESTS_LIVE_H

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../support/papi_support.h"

// TEST_MAIN, but a case is skipped where the kernel lets its user count nothing at all.
#define LIVE_MAIN(cases)                                                \
	int main(int argc, char **argv)                                 \
	{                                                               \
		return live_main(argc, argv, cases, ARRAY_SIZE(cases)); \
	}

int live_main(int argc, char **argv, const struct test_case *cases, size_t count);

// The answers come from the kernel itself, never from the code under test.
int open_raw_page_faults(void);
bool may_count_kernel(void);
bool may_count_cpus(void);
bool has_core_pmu(void);
bool has_breakpoints(void);
bool has_tsc_event(void);

#define require(condition, reason) ((condition) ? (void)0 : test_skip("%s", reason))
#define require_kernel_access() require(may_count_kernel(), "this user may not count the kernel")
#define require_no_kernel_access() require(!may_count_kernel(), "this user may count the kernel")
#define require_no_core_pmu() require(!has_core_pmu(), "this machine has a core PMU")

// A clock's count for spin_ms(). Time that a hypervisor steals makes it longer, never shorter.
#define assert_spun(value, ms) \
	assert_between(value, (ms)*NS_PER_MS * 9 / 10, ((ms)*3 + 100) * NS_PER_MS)

// The call fails with this code, and the refusal's text holds `words`.
#define assert_refused(call, code, words)               \
	do {                                            \
		assert_papi(call, code);                \
		assert_contains(last_refusal(), words); \
	} while (0)

// The set, whose events all count page faults, reads 1000 for 1000 pages.
#define assert_counts_faults(set) expect_counts_faults(set, __FILE__, __LINE__)
void expect_counts_faults(int set, const char *file, int line);

enum {
	MAX_EVENTS = 512,
	NAME_SIZE = 64
};

// As many different events as a test needs, each of which counts page faults.
const char *nth_fault_event(int nth, char name[NAME_SIZE]);
int set_of_fault_events(int count);

// A write breakpoint's name, and stores that hit it.
const char *breakpoint_on(const volatile long *variable, char name[NAME_SIZE]);
void store_times(volatile long *variable, int count);

// Causes `count` page faults in kernel mode and none in user mode.
void touch_pages_in_kernel(size_t count);

/*
 * Before init_papi(), gives any machine these presets: PAPI_TOT_CYC is the task clock, PAPI_TOT_INS
 * page faults, PAPI_L1_DCM minor faults, and PAPI_L1_TCM the sum of the last two.
 */
void use_software_presets(void);

int set_domain(int set, int domain);
int set_granularity(int set, int granularity);
int set_inherit(int set);
int attach_to_cpu(int set, int cpu);

void init_papi_threads(void);
void run_threads(int count, void (*body)(void));

// What log_overflow() has seen on this thread.
extern _Thread_local struct overflow_log {
	volatile int calls;
	volatile int calls_for[64]; // by the event's index in its set
	volatile long long vector;  // of the last call
	void *volatile address;
} overflows;

void log_overflow(int set, void *address, long long vector, void *context);

// A set of one event that calls `handler` each `threshold` counts.
int overflowing_set(const char *name, int threshold, PAPI_overflow_handler_t handler);

// Whether an instruction address is that of the store in store_to_pages().
bool is_in_store_to_pages(const void *address);

// All that `body`, run in a child, writes to stdout and stderr. The caller frees it.
char *output_of(void (*body)(void));

// The number that follows `label` in the text.
long long number_after(const char *text, const char *label);

#endif
