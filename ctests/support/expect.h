// SPDX-License-Identifier: BSD-3-Clause
// Assertions that cmocka lacks: signed ranges and text.
#ifndef CTESTS_EXPECT_H
#define CTESTS_EXPECT_H

#include "harness.h"

// Faults that a measurement may take beside those of its workload: first use of heap or shadow.
#if defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define TEST_SANITIZED 1
#endif
#endif
#if defined(TEST_SANITIZED) || defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
enum {
	SANITIZED = 1,
	STRAY_FAULTS = 48
};
#else
enum {
	SANITIZED = 0,
	STRAY_FAULTS = 8
};
#endif

#define assert_between(value, low, high)                                                    \
	expect_between((int64_t)(value), (int64_t)(low), (int64_t)(high), #value, __FILE__, \
		       __LINE__)

#define assert_near(value, expected, margin) \
	assert_between(value, (expected) - (margin), (expected) + (margin))

// A page-fault count for `touched` pages: never fewer, and at most a few strays more.
#define assert_faults(value, touched) assert_between(value, touched, (touched) + STRAY_FAULTS)

#define assert_contains(text, part) expect_text(text, part, true, __FILE__, __LINE__)
#define assert_lacks(text, part) expect_text(text, part, false, __FILE__, __LINE__)

void expect_between(int64_t value, int64_t low, int64_t high, const char *what, const char *file,
		    int line);
void expect_text(const char *text, const char *part, bool present, const char *file, int line);

#endif
