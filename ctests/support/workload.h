// SPDX-License-Identifier: BSD-3-Clause
// Work that causes a known number of events.
#ifndef CTESTS_WORKLOAD_H
#define CTESTS_WORKLOAD_H

#include <stddef.h>
#include <stdint.h>

#define NS_PER_MS INT64_C(1000000)

// Causes exactly `count` minor page faults in user mode.
void touch_pages(size_t count);

// The two halves of touch_pages(), for a test that needs the addresses. The caller unmaps.
char *map_fresh_pages(size_t count);
void store_to_pages(char *pages, size_t count);

// Takes now the faults that code, data and stack would take at first use. The harness calls it
// before each case; call it again on both sides of a fork.
void prefault_process(void);

// The same for the stack of a new thread.
void prefault_stack(void);

// Uses this much of the calling thread's CPU time, nearly all in user mode.
void spin_ms(int64_t milliseconds);

int64_t thread_cpu_ns(void);

// Sleeps `count` times, for at least as many context switches.
void sleep_times(int count);

#endif
