// SPDX-License-Identifier: BSD-3-Clause
// measurer HABIT EVENT...: a PAPI program that counts 1000 page faults at a time, in various ways.
#include <papi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "pages.h"

enum {
	PAGES = 1000,
	THREADS = 3,
	MOST_EVENTS = 16
};

static const char *habit;
static char **events;

static void need(int code)
{
	if (code < PAPI_OK)
		errx(1, "%s", PAPI_strerror(code));
}

static int is(const char *name)
{
	return strcmp(habit, name) == 0;
}

static int start(void)
{
	int set = PAPI_NULL;

	need(PAPI_create_eventset(&set));
	need(PAPI_assign_eventset_component(set, 0));
	if (is("multiplex"))
		need(PAPI_set_multiplex(set));
	for (char **event = events; *event; event++) {
		if (PAPI_add_named_event(set, *event) != PAPI_OK)
			warnx("refused: %s", *event);
	}
	need(PAPI_start(set));
	return set;
}

static void stop(int set)
{
	long long values[MOST_EVENTS];

	need(PAPI_stop(set, values));
	printf("%lld\n", values[0]);
	need(PAPI_cleanup_eventset(set));
	need(PAPI_destroy_eventset(&set));
}

static void *measure(void *unused)
{
	const int set = start();

	fault_in(PAGES);
	if (!is("never-stop"))
		stop(set);
	return unused;
}

static void measure_in_threads(void)
{
	pthread_t threads[THREADS];

	need(PAPI_thread_init(pthread_self));
	for (int i = 0; i < THREADS; i++) {
		if (pthread_create(&threads[i], NULL, measure, NULL))
			errx(1, "no thread");
	}
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
}

// The parent has one finished and one running set at the fork. Neither is the child's to report.
static void measure_around_fork(void)
{
	measure(NULL);

	const int set = start();
	int status;

	fflush(stdout);
	if (fork() == 0) {
		if (is("fork")) {
			need(PAPI_library_init(PAPI_VER_CURRENT));
			measure(NULL);
		}
		exit(0);
	}
	if (wait(&status) < 0 || status)
		errx(1, "the child failed");
	fault_in(PAGES);
	stop(set);
}

int main(int argc, char **argv)
{
	if (argc < 3 || argc - 2 > MOST_EVENTS)
		errx(2, "usage: measurer plain|never-stop|multiplex|threads|fork|idle-fork|"
			"restart|chdir EVENT...");
	habit = argv[1];
	events = argv + 2;
	need(PAPI_library_init(PAPI_VER_CURRENT));
	need(PAPI_multiplex_init());
	if (is("threads"))
		measure_in_threads();
	else if (is("fork") || is("idle-fork"))
		measure_around_fork();
	else
		measure(NULL);
	if (is("restart")) {
		PAPI_shutdown();
		need(PAPI_library_init(PAPI_VER_CURRENT));
		measure(NULL);
		PAPI_shutdown();
	}
	return is("chdir") && chdir("/");
}
