/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * worker papi|floor OPERATION SIZE [once]: prints the nanoseconds of thread CPU time that one
 * operation takes. With `once` it prints how many it did between two marks, for a tracer.
 */
#include "worker.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#define BATCHES 5
#define BATCH_NS 2e6
#define PAGES 4096

static bool traced;

void fail(const char *what, long code)
{
	fprintf(stderr, "worker: %s failed: %ld\n", what, code);
	exit(1);
}

static double now(void)
{
	struct timespec time = { 0, 0 };

	if (!traced)
		clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
	return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

/* The tracer counts the system calls between each pair of these. */
static void mark(void)
{
	if (traced)
		getppid();
}

void report_figure(double figure)
{
	printf("%.1f\n", figure);
}

static double time_calls(void (*step)(void), long calls)
{
	const double start = now();

	mark();
	for (long i = 0; i < calls; i++)
		step();
	mark();
	return now() - start;
}

void measure_once(void (*step)(void))
{
	const double time = time_calls(step, 1);

	report_figure(traced ? 1 : time);
}

void measure(void (*step)(void))
{
	double best = 1e18;
	long calls = 1;

	step();
	if (traced) {
		measure_once(step);
		return;
	}
	while (time_calls(step, calls) < BATCH_NS)
		calls *= 2;
	for (int batch = 0; batch < BATCHES; batch++) {
		const double time = time_calls(step, calls) / (double)calls;

		best = time < best ? time : best;
	}
	report_figure(best);
}

static volatile char *pages;

static void touch(void)
{
	const size_t size = (size_t)sysconf(_SC_PAGESIZE);

	for (size_t page = 0; page < PAGES; page++)
		pages[page * size] = 1;
}

static double time_faults(void)
{
	madvise((void *)pages, PAGES * (size_t)sysconf(_SC_PAGESIZE), MADV_DONTNEED);
	return time_calls(touch, 1) / PAGES;
}

void measure_extra_per_fault(void (*arm)(void), void (*disarm)(void))
{
	const size_t size = PAGES * (size_t)sysconf(_SC_PAGESIZE);
	double plain = 1e18;
	double armed = 1e18;

	pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (pages == MAP_FAILED)
		fail("mmap", 0);
	madvise((void *)pages, size, MADV_NOHUGEPAGE);
	for (int batch = 0; batch < (traced ? 1 : BATCHES); batch++) {
		double time = time_faults();

		plain = time < plain ? time : plain;
		arm();
		time = time_faults();
		disarm();
		armed = time < armed ? time : armed;
	}
	report_figure(traced ? PAGES : armed - plain);
}

static pthread_barrier_t all_alive;
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
static void (*thread_body)(void);
static double thread_time;

/* The threads take turns, so that the time is the operation's and not the scheduler's. */
static void begin_turn(void)
{
	pthread_mutex_lock(&turn);
	thread_time -= now();
	mark();
}

static void end_turn(void)
{
	mark();
	thread_time += now();
	pthread_mutex_unlock(&turn);
}

void await_other_threads(void)
{
	end_turn();
	pthread_barrier_wait(&all_alive);
	begin_turn();
}

static void *run_thread(void *unused)
{
	begin_turn();
	thread_body();
	end_turn();
	return unused;
}

static double time_threads(int count)
{
	pthread_t *threads = calloc((size_t)count, sizeof(*threads));

	thread_time = 0;
	pthread_barrier_init(&all_alive, NULL, (unsigned int)count);
	for (int i = 0; i < count; i++)
		if (!threads || pthread_create(&threads[i], NULL, run_thread, NULL) != 0)
			fail("pthread_create", i);
	for (int i = 0; i < count; i++)
		pthread_join(threads[i], NULL);
	pthread_barrier_destroy(&all_alive);
	free(threads);
	return thread_time / count;
}

void measure_threads(int count, void (*body)(void))
{
	double best = 1e18;

	thread_body = body;
	for (int batch = 0; batch < (traced ? 1 : BATCHES); batch++) {
		const double time = time_threads(count);

		best = time < best ? time : best;
	}
	report_figure(traced ? count : best);
}

int main(int argc, char **argv)
{
	const struct operation *operation;

	if (argc < 4) {
		fprintf(stderr, "Usage: worker papi|floor OPERATION SIZE [once]\n");
		return 2;
	}
	traced = argc > 4;
	operation = strcmp(argv[1], "floor") == 0 ? floor_operations : papi_operations;
	while (operation->name && strcmp(operation->name, argv[2]) != 0)
		operation++;
	if (operation->name)
		operation->run((int)strtol(argv[3], NULL, 10));
	return 0;
}
