// SPDX-License-Identifier: BSD-3-Clause
// kernels SECONDS: runs kernels in turn, each on an array of its own, and prints the CPU seconds of
// each as JSON. `passed` is read by a loop whose time goes to arithmetic.
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define KERNEL static __attribute__((noinline)) void

enum {
	WORDS = 8 << 20,
	NODES = 1 << 20,
	SMALL = 512,
	STEPS = 1 << 16,
	ROUNDS = 5,
};

struct node {
	long payload[7];
	struct node *next;
};

static uint64_t scattered[WORDS], hot[SMALL], cold[WORDS / 8];
static double streamed[WORDS], stored[WORDS], passed[SMALL];
static struct node chased[NODES];

static volatile uint64_t seed = 1;
static volatile double sink;

KERNEL load_at_random(void *data)
{
	const uint64_t *words = data;
	uint64_t state = seed, sum = 0;

	for (int i = 0; i < STEPS; i++) {
		state = state * 6364136223846793005u + 1442695040888963407u;
		sum += words[state >> 41];
	}
	seed = state;
	sink = (double)sum;
}

KERNEL load_in_order(void *data)
{
	const double *values = (double *)data + seed % 8 * (WORDS / 8);
	double sum = 0;

	for (int i = 0; i < WORDS / 8; i++)
		sum += values[i];
	seed++;
	sink = sum;
}

KERNEL update_in_cache(void *data)
{
	const uint64_t stride = seed | 1;
	uint64_t *words = data;

	for (uint64_t i = 0; i < 8 * STEPS; i++)
		words[i * stride % SMALL] += i;
}

KERNEL chase_pointers(void *data)
{
	const struct node *node = (struct node *)data + seed % NODES;

	for (int i = 0; i < STEPS / 8; i++)
		node = node->next;
	seed = (uint64_t)(node - (struct node *)data);
}

KERNEL store_in_order(void *data)
{
	double *values = (double *)data + seed % 8 * (WORDS / 8);
	const double value = sink;

	for (int i = 0; i < WORDS / 8; i++)
		values[i] = value;
	seed++;
}

KERNEL divide(void *data)
{
	const double *values = data;
	double x = 2;

	for (int i = 0; i < STEPS; i++)
		x = 3 / sqrt(x + values[i % SMALL]);
	sink = x;
}

KERNEL multiply(void *data)
{
	const double *values = data;
	double x = 0.5;

	for (int i = 0; i < STEPS; i++) {
		x = (x + values[i % SMALL]) * 0.25;
		x = ((((x * 0.1 + 0.2) * x + 0.3) * x + 0.4) * x + 0.5) * x + 0.1;
		x = ((((x * 0.1 + 0.2) * x + 0.3) * x + 0.4) * x + 0.5) * x + 0.1;
	}
	sink = x;
}

static struct {
	const char *name;
	void (*run)(void *data);
	void *volatile data;
	double share;
	double seconds;
} kernels[] = {
	{ "scattered", load_at_random, scattered, 0.25, 0 },
	{ "streamed", load_in_order, streamed, 0.20, 0 },
	{ "hot", update_in_cache, hot, 0.15, 0 },
	{ "chased", chase_pointers, chased, 0.14, 0 },
	{ "stored", store_in_order, stored, 0.10, 0 },
	{ "division", divide, passed, 0.08, 0 },
	{ "polynomial", multiply, passed, 0.08, 0 },
};

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
	return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

// A store to each page, so that no kernel is timed with its page faults.
static void touch(void *array, size_t size)
{
	for (size_t i = 0; i < size; i += 4096)
		((volatile char *)array)[i] = 0;
}

int main(int argc, char **argv)
{
	const size_t count = sizeof(kernels) / sizeof(kernels[0]);

	if (argc != 2)
		return 2;
	touch(scattered, sizeof(scattered));
	touch(streamed, sizeof(streamed));
	touch(stored, sizeof(stored));
	touch(cold, sizeof(cold));
	for (uint64_t i = 0; i < NODES; i++)
		chased[i].next = &chased[(i * 1664525 + 1013904223) % NODES];

	for (int round = 1; round <= ROUNDS; round++) {
		for (size_t i = 0; i < count; i++) {
			const double goal =
				strtod(argv[1], NULL) * kernels[i].share * round / ROUNDS;
			const double start = now() - kernels[i].seconds;

			while ((kernels[i].seconds = now() - start) < goal)
				kernels[i].run(kernels[i].data);
		}
	}
	printf("{");
	for (size_t i = 0; i < count; i++)
		printf("\"%s\": %f, ", kernels[i].name, kernels[i].seconds);
	printf("\"cold\": 0}\n");
	return 0;
}
