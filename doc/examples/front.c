// SPDX-License-Identifier: BSD-3-Clause
// An ordinary program for `evfit mem`: a front crosses a field, and now and then is tallied.
#include <stdio.h>
#include <stdlib.h>

enum {
	CELLS = 1 << 22,
	FRONT = CELLS / 4,
	BINS = 1 << 19,
	STEPS = 3000,
};

static long histogram[BINS];

static void advance(double *field, const double *speed, long start)
{
	for (long i = start; i < start + FRONT; i++)
		field[i] += speed[i];
}

static void tally(const double *field, long start)
{
	for (long i = start; i < start + FRONT; i++)
		histogram[(i + (long)field[i]) % BINS]++;
}

int main(void)
{
	double *field = malloc(CELLS * sizeof(*field));
	double *speed = malloc(CELLS * sizeof(*speed));

	if (!field || !speed)
		abort();
	for (long i = 0; i < CELLS; i++)
		field[i] = speed[i] = (double)(i % 7);
	for (long step = 0; step < STEPS; step++) {
		const long start = step * (CELLS - FRONT) / STEPS;

		advance(field, speed, start);
		if (step / 500 % 2)
			tally(field, start);
	}
	printf("%ld\n", histogram[0]);
	free(field);
	free(speed);
	return 0;
}
