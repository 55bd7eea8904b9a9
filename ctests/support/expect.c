// SPDX-License-Identifier: BSD-3-Clause
// Assertions that cmocka lacks: signed ranges and text.
#include "expect.h"

#include <inttypes.h>
#include <string.h>

void expect_between(int64_t value, int64_t low, int64_t high, const char *what, const char *file,
		    int line)
{
	if (value < low || value > high)
		test_fail_at(file, line, "%s is %" PRId64 ", expected %" PRId64 " to %" PRId64,
			     what, value, low, high);
}

void expect_text(const char *text, const char *part, bool present, const char *file, int line)
{
	if (!text || (strstr(text, part) != NULL) != present)
		test_fail_at(file, line, "expected %s\"%s\" in: %s", present ? "" : "no ", part,
			     text ? text : "(null)");
}
