// SPDX-License-Identifier: BSD-3-Clause
// Runs test cases, each in a process of its own, and reports them as TAP.
#ifndef CTESTS_HARNESS_H
#define CTESTS_HARNESS_H

// cmocka.h needs these first.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdbool.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

enum test_roles {
	AS_CALLER = 0,
	AS_ROOT = 1,
	AS_USER = 2,
	AS_BOTH = AS_ROOT | AS_USER,
};

struct test_case {
	const char *name;
	void (*run)(void);
	enum test_roles roles;
	void (*prepare)(void); // optional; runs in the case's process before root is given up
	const void *data;      // optional; see test_data()
	unsigned int seconds;  // the time-out, if the default is too short
};

// An entry of a case table: TEST(function, AS_BOTH) or TEST(function, AS_ROOT, .seconds = 120).
#define TEST(function, ...)                                              \
	{                                                                \
		.name = #function, .run = function, .roles = __VA_ARGS__ \
	}

#define TEST_MAIN(cases)                                                \
	int main(int argc, char **argv)                                 \
	{                                                               \
		return test_main(argc, argv, cases, ARRAY_SIZE(cases)); \
	}

/*
 * Runs every case, or those that argv names as NAME, NAME/root or NAME/user; --list prints them.
 * TEST_TIMEOUT_SCALE multiplies the time-outs, and TEST_VERBOSE shows the output of passing cases.
 * cmocka's assertions may be used in any thread or child: a failed one aborts that process.
 */
int test_main(int argc, char **argv, const struct test_case *cases, size_t count);

// Ends the case as skipped. Use this and not cmocka's skip(), which carries no reason.
_Noreturn void test_skip(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Ends the case as failed, naming the caller's line.
#define test_fail(...) test_fail_at(__FILE__, __LINE__, __VA_ARGS__)
_Noreturn void test_fail_at(const char *file, int line, const char *format, ...)
	__attribute__((format(printf, 3, 4)));

// The running case's .data.
const void *test_data(void);

// An empty directory that belongs to the running case and is removed after it.
const char *test_directory(void);

#endif
