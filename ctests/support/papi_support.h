// SPDX-License-Identifier: BSD-3-Clause
// Assertions and short cuts for tests that go through PAPI.
#ifndef CTESTS_PAPI_SUPPORT_H
#define CTESTS_PAPI_SUPPORT_H

#include <papi.h>

#include "support.h"

// On failure these print both codes by name, and evfit's last refusal.
#define assert_papi(call, expected) expect_papi(call, expected, #call, __FILE__, __LINE__)
#define assert_ok(call) assert_papi(call, PAPI_OK)

// A new set with these events: set_of("page-faults", "task-clock"). Starts PAPI if need be.
#define set_of(...) set_of_names((const char *const[]){ __VA_ARGS__, NULL })

void expect_papi(int code, int expected, const char *call, const char *file, int line);

void init_papi(void);

// A new set with no events, bound to the CPU component so that it takes options.
int empty_set(void);

int set_of_names(const char *const names[]);
int code_of(const char *name);

// Starts the set, touches `pages` pages and stops it.
void count_touches(int set, size_t pages, long long *values);

void destroy_set(int set);

// evfit_last_error(), or "" where the program runs on stock PAPI.
const char *last_refusal(void);

#endif
