// SPDX-License-Identifier: BSD-3-Clause
// neighbours false|true|padded|read|turns: two threads count for a while, in these ways.
// Exits with 77 if they did not run side by side for a tenth of a second.
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <string.h>
#include <time.h>

enum {
	BATCH = 100000,
	MILLISECONDS = 300,
};

static _Alignas(256) struct {
	volatile long hits, misses;
	char gap[240];
	volatile long far;
} counters;

static _Alignas(256) struct {
	_Alignas(256) atomic_long batches;
	long together;
} threads[2];

static const char *way;
static cpu_set_t allowed;
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

static long cpu_microseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static void count(volatile long *counter)
{
	if (strcmp(way, "read") == 0) {
		for (long i = 0; i < BATCH; i++)
			(void)*counter;
	} else {
		for (long i = 0; i < BATCH; i++)
			++*counter;
	}
}

static void take_own_cpu(int self)
{
	cpu_set_t own;

	CPU_ZERO(&own);
	for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
		if (CPU_ISSET(cpu, &allowed) && self-- == 0)
			CPU_SET(cpu, &own);
	}
	sched_setaffinity(0, sizeof(own), &own);
}

static void *work(void *second)
{
	const int self = second != NULL;
	volatile long *counter = &counters.hits;

	take_own_cpu(self);
	if (second && strcmp(way, "true") != 0)
		counter = strcmp(way, "padded") == 0 ? &counters.far : &counters.misses;
	if (strcmp(way, "turns") == 0)
		pthread_mutex_lock(&turn);
	for (long start; (start = cpu_microseconds()) < 1000 * MILLISECONDS;) {
		const long seen = threads[!self].batches;

		count(counter);
		threads[self].batches++;
		if (threads[!self].batches > seen && threads[!self].batches < seen + 4)
			threads[self].together += cpu_microseconds() - start;
	}
	if (strcmp(way, "turns") == 0)
		pthread_mutex_unlock(&turn);
	return NULL;
}

int main(int argc, char **argv)
{
	pthread_t other;

	way = argv[argc - 1];
	sched_getaffinity(0, sizeof(allowed), &allowed);
	if (pthread_create(&other, NULL, work, &other) != 0)
		return 1;
	work(NULL);
	pthread_join(other, NULL);
	return threads[0].together < 100000 ? 77 : 0;
}
