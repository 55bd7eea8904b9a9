// SPDX-License-Identifier: BSD-3-Clause
// nodes SECONDS: a thread on CPU 1 reads an array that it set up, and one that CPU 0 set up.
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <time.h>

enum {
	WORDS = 1 << 17
};

_Alignas(1 << 16) volatile long ours[WORDS];
_Alignas(1 << 16) volatile long theirs[WORDS];

static void set_up(volatile long *array, int cpu)
{
	cpu_set_t cpus;

	CPU_ZERO(&cpus);
	CPU_SET(cpu, &cpus);
	if (sched_setaffinity(0, sizeof(cpus), &cpus) != 0)
		abort();
	for (long i = 0; i < WORDS; i++)
		array[i] = i;
}

static void sweep(const volatile long *array)
{
	for (long i = 0; i < WORDS; i++)
		(void)array[i];
}

static void *work(void *seconds)
{
	set_up(ours, 1);
	while (clock() < strtol(seconds, NULL, 10) * CLOCKS_PER_SEC) {
		for (int round = 0; round < 10; round++) {
			sweep(ours);
			sweep(theirs);
		}
	}
	return NULL;
}

int main(int argc, char **argv)
{
	pthread_t worker;

	set_up(theirs, 0);
	return pthread_create(&worker, NULL, work, argv[argc - 1]) || pthread_join(worker, NULL);
}
