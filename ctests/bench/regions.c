/* SPDX-License-Identifier: BSD-3-Clause */
/* What a region's begin and end cost, against two plain reads of the same two events. */
#include <err.h>
#include <evfit.h>
#include <papi.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define ROUNDS 201
#define CALLS 250

static const char *const events[] = { "page-faults", "task-clock" };
static struct evfit_set *set;
static int papi_set = PAPI_NULL;

static int read_twice(void)
{
	int64_t before[2], after[2];

	return evfit_set_read(set, before) | evfit_set_read(set, after);
}

static int region_pair(void)
{
	return evfit_region_begin("solve") | evfit_region_end("solve");
}

static int papi_read_twice(void)
{
	long long before[2], after[2];

	return PAPI_read(papi_set, before) | PAPI_read(papi_set, after);
}

static int papi_region_pair(void)
{
	return PAPI_hl_region_begin("solve") | PAPI_hl_region_end("solve");
}

static double nanoseconds_each(int (*step)(void))
{
	struct timespec start, end;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
	for (int i = 0; i < CALLS; i++)
		if (step() != 0)
			errx(1, "a call failed: %s", evfit_last_error());
	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &end);
	return ((double)(end.tv_sec - start.tv_sec) * 1e9 + (double)(end.tv_nsec - start.tv_nsec)) /
	       CALLS;
}

static int by_value(const void *left, const void *right)
{
	const double a = *(const double *)left, b = *(const double *)right;

	return (a > b) - (a < b);
}

static double median(double *values)
{
	qsort(values, ROUNDS, sizeof(*values), by_value);
	return values[ROUNDS / 2];
}

/* In turns, since a machine's speed drifts. */
static void compare(const char *label, int (*reads)(void), int (*pair)(void), double goal)
{
	double read_times[ROUNDS], pair_times[ROUNDS], ratios[ROUNDS];

	for (int i = 0; i < ROUNDS; i++) {
		read_times[i] = nanoseconds_each(reads);
		pair_times[i] = nanoseconds_each(pair);
		ratios[i] = pair_times[i] / read_times[i];
	}
	printf("%-37s %10.2f %10.2f %7.2f %5g %s\n", label, median(read_times) / 1000,
	       median(pair_times) / 1000, median(ratios), goal,
	       median(ratios) <= goal ? "met" : "MISSED");
}

int main(void)
{
	/* All regions of a process count the same events. */
	setenv("PAPI_EVENTS", "page-faults,task-clock", 1);
	if (papi_region_pair() != PAPI_OK || PAPI_create_eventset(&papi_set) != PAPI_OK ||
	    evfit_set_new(NULL, &set) != EVFIT_OK)
		errx(1, "cannot start: %s", evfit_last_error());
	for (size_t i = 0; i < 2; i++)
		if (evfit_region_add(events[i]) < 0 || evfit_set_add(set, events[i]) < 0 ||
		    PAPI_add_named_event(papi_set, events[i]) != PAPI_OK)
			errx(1, "cannot count: %s", evfit_last_error());
	if (evfit_set_start(set) != EVFIT_OK || PAPI_start(papi_set) != PAPI_OK)
		errx(1, "cannot start: %s", evfit_last_error());

	printf("\nRegions with two software events, in microseconds of CPU time: medians of %d "
	       "rounds.\n\n%-37s %10s %10s %7s %5s\n",
	       ROUNDS, "", "two reads", "pair", "ratio", "goal");
	compare("evfit_region_begin + _end", read_twice, region_pair, 1.2);
	compare("PAPI_hl_region_begin + _end", papi_read_twice, papi_region_pair, 1.5);
	fflush(stdout);
	_exit(0); /* without the file of all those calls */
}
