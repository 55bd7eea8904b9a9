// SPDX-License-Identifier: BSD-3-Clause
// Repeatable random numbers for property tests.
#include "random.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

// nrand48's sequence is fixed by POSIX, so a seed means the same everywhere.
static uint32_t next_31_bits(void)
{
	static unsigned short state[3];
	static bool seeded;

	if (!seeded) {
		const char *text = getenv("TEST_SEED");
		uint32_t seed = text ? (uint32_t)strtoul(text, NULL, 0) : 1;

		printf("TEST_SEED=%" PRIu32 "\n", seed);
		state[1] = (unsigned short)seed;
		state[2] = (unsigned short)(seed >> 16);
		seeded = true;
	}
	return (uint32_t)nrand48(state);
}

uint64_t random_u64(void)
{
	uint64_t value = 0;

	for (int i = 0; i < 4; i++)
		value = value << 16 | next_31_bits() >> 15;
	return value;
}

uint32_t random_below(uint32_t bound)
{
	return (uint32_t)(random_u64() % bound);
}
