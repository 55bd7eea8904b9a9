// SPDX-License-Identifier: BSD-3-Clause
// workloads random|huge|temporaries|faults STEPS: fixed work, whose cost under evfit mem is
// measured.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define MIB ((size_t)1 << 20)

static void fill(volatile long *block, size_t size, size_t stride)
{
	if (!block)
		abort();
	for (size_t i = 0; i < size; i += stride)
		block[i / sizeof(*block)] = 1;
}

// A million updates a step.
static void update_at_random(long steps, int advice)
{
	const size_t count = 32 * MIB;
	volatile uint64_t *table = aligned_alloc(2 * MIB, count * sizeof(*table));
	uint64_t state = 88172645463325252;

	madvise((void *)table, count * sizeof(*table), advice);
	fill((volatile long *)table, count * sizeof(*table), 4096);
	for (long i = 0; i < steps * 1000000; i++) {
		state ^= state << 13;
		state ^= state >> 7;
		state ^= state << 17;
		table[state % count] ^= state;
	}
	free((void *)table);
}

// The C library gives the memory back at each step, so that it is mapped and faulted in again.
static void make_temporaries(long steps, size_t stride)
{
	for (long step = 0; step < steps; step++) {
		long *temporaries[8];

		for (int i = 0; i < 8; i++) {
			temporaries[i] = malloc(MIB / 2);
			fill(temporaries[i], MIB / 2, stride);
		}
		for (int i = 0; i < 8; i++)
			free(temporaries[i]);
	}
}

int main(int argc, char **argv)
{
	if (argc != 3)
		return 2;

	const long steps = strtol(argv[2], NULL, 10);

	if (strcmp(argv[1], "temporaries") == 0)
		make_temporaries(steps, sizeof(long));
	else if (strcmp(argv[1], "faults") == 0)
		make_temporaries(steps, 4096);
	else
		update_at_random(steps,
				 strcmp(argv[1], "huge") == 0 ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
	return 0;
}
