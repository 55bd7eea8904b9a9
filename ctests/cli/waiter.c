// SPDX-License-Identifier: BSD-3-Clause
// waiter: a running process to attach to. It prints a line when ready, and at each line that it
// reads, its threads "light" and "heavy" touch 1000 and 3000 fresh pages and it prints another.
#include <pthread.h>
#include <stdio.h>

#include "pages.h"

struct worker {
	const char *name;
	size_t pages;
};

static pthread_barrier_t step;

static void *work(void *argument)
{
	const struct worker *worker = argument;

	pthread_setname_np(pthread_self(), worker->name);
	// The first round takes the faults of the code itself.
	for (;;) {
		fault_in(worker->pages);
		pthread_barrier_wait(&step);
		pthread_barrier_wait(&step);
	}
	return NULL;
}

int main(void)
{
	static struct worker workers[] = { { "light", 1000 }, { "heavy", 3000 } };
	pthread_t thread;

	pthread_barrier_init(&step, NULL, 3);
	if (pthread_create(&thread, NULL, work, &workers[0]) ||
	    pthread_create(&thread, NULL, work, &workers[1]))
		errx(1, "cannot start the threads");
	for (;;) {
		pthread_barrier_wait(&step);
		puts("done");
		fflush(stdout);
		if (getchar() != '\n')
			return 0;
		pthread_barrier_wait(&step);
	}
}
