// SPDX-License-Identifier: BSD-3-Clause
// What the libFuzzer targets share.
#ifndef CTESTS_FUZZ_H
#define CTESTS_FUZZ_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

#define require(promise) require_at(promise, #promise, __LINE__)

static inline void require_at(bool kept, const char *promise, int line)
{
	if (kept)
		return;
	fprintf(stderr, "line %d: broken promise: %s\n", line, promise);
	abort();
}

// The input as a string with no room after it, which the caller frees.
static inline char *text_of(const uint8_t *bytes, size_t size)
{
	char *text = strndup((const char *)bytes, size);

	require(text);
	return text;
}

#endif
