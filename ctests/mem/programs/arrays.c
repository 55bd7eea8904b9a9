// SPDX-License-Identifier: BSD-3-Clause
// arrays write|read MIB SWEEPS [MILLISECONDS]: three equal arrays, of which the second is swept,
// SWEEPS times and for at least that much CPU time.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define NOINLINE __attribute__((noinline))

static NOINLINE void fill(long *array, size_t count)
{
	for (size_t i = 0; i < count; i++)
		array[i] = (long)i;
}

static NOINLINE long sweep_writing(volatile long *array, size_t count)
{
	for (size_t i = 0; i < count; i++)
		array[i]++;
	return array[0];
}

static NOINLINE long sweep_reading(const volatile long *array, size_t count)
{
	long sum = 0;

	for (size_t i = 0; i < count; i++)
		sum += array[i];
	return sum;
}

int main(int argc, char **argv)
{
	if (argc < 4)
		return 2;
	const size_t bytes = strtoul(argv[2], NULL, 10) << 20, count = bytes / sizeof(long);
	const long sweeps = strtol(argv[3], NULL, 10);
	const clock_t until = argc > 4 ? strtol(argv[4], NULL, 10) * (CLOCKS_PER_SEC / 1000) : 0;
	long *before = malloc(bytes); // site: before
	long *hot = malloc(bytes);    // site: hot
	long *after = malloc(bytes);  // site: after
	long sum = 0;

	if (count < 2 || !before || !hot || !after)
		abort();
	fill(before, count);
	fill(hot, count);
	fill(after, count);
	for (long sweep = 0; sweep < sweeps || clock() < until; sweep++)
		sum += argv[1][0] == 'r' ? sweep_reading(hot, count) : sweep_writing(hot, count);
	printf("%ld\n", sum + before[1] + after[1]);
	free(before);
	free(hot);
	free(after);
	return 0;
}
