/* SPDX-License-Identifier: BSD-3-Clause */
/* The measured side of the benchmark: one operation, through PAPI or by raw system calls. */
#ifndef BENCH_WORKER_H
#define BENCH_WORKER_H

#include <stdbool.h>
#include <stddef.h>

#define EVENTS_MAX 64

struct operation {
	const char *name;
	/* Sets up `size` events or threads, and times itself with measure() or a window. */
	void (*run)(int size);
};

/* Each ends with an entry that has no name. */
extern const struct operation papi_operations[];
extern const struct operation floor_operations[];

/* Times batches of calls, and keeps the fastest. */
void measure(void (*step)(void));
/* What a page fault costs between `arm` and `disarm`, beyond what it costs before. */
void measure_extra_per_fault(void (*arm)(void), void (*disarm)(void));
/* The CPU time of `body`, for each of `count` threads that all live at once. */
void measure_threads(int count, void (*body)(void));
/* In such a body: waits for the others, with the clock stopped. */
void await_other_threads(void);
/* For what can happen only once in a process. */
void measure_once(void (*step)(void));
/* A figure that is no time. */
void report_figure(double figure);

_Noreturn void fail(const char *what, long code);

#endif
