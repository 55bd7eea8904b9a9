// SPDX-License-Identifier: BSD-3-Clause
// What the guest tests share: a loop of known length, system settings and a count of system calls.
#ifndef CTESTS_GUEST_H
#define CTESTS_GUEST_H

#include "../support/papi_support.h"

#define MILLION INT64_C(1000000)

// The event cannot be added to a new set, and the refusal has this code and holds these words.
#define assert_cannot_add(name, code, words) \
	expect_cannot_add(name, code, words, __FILE__, __LINE__)
void expect_cannot_add(const char *name, int code, const char *words, const char *file, int line);

// Why a preset is unavailable; fails if it is available. The text lasts until the next call.
const char *why_unavailable(const char *preset);

// Executes `count` instructions, an even number above 0, and a few more for the call.
void run_instructions(int64_t count);

// Starts the set, runs that loop and stops the set.
void count_loop(int set, int64_t instructions, long long *values);

// Writes a file under /proc/sys/kernel. Outside a guest it skips the case instead.
void set_kernel_setting(const char *name, int value);

// Keeps other tasks off the CPU. s390's counters start and stop one by one at each context switch.
void keep_the_cpu(void);

// Needs root, so call it from .prepare. system_calls() then gives those made since its last call.
void watch_system_calls(void);
int64_t system_calls(void);

// The environment's MACHINE, by which a boot's script tells a test what to expect.
const char *machine_name(void);

#endif
