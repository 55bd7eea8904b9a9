/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * compare WORKER SHIM EVFIT_PREFIX STOCK_PREFIX [OPERATION]: runs each operation on evfit, on stock
 * PAPI and as the floor, in turns, and prints the medians with the ratios.
 */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "launch.h"
#include "software_events.h"

#define ROUNDS_MIN 9
#define ROUNDS_MAX 201
#define ROW_SECONDS 4

enum {
	STOCK,
	EVFIT,
	FLOOR,
	CONTENDERS
};

struct row {
	const char *label;
	const char *operation;
	int size;
	double goal;   /* times faster than stock; 0 for none */
	int per;       /* the figure is divided by this */
	bool no_calls; /* system calls are not counted */
};

static const struct row rows[] = {
	{ "Init and the first count", "init", 1, 1.2, 1, false },
	{ "A set's whole life, 4 events", "life", 4, 2.5, 1, false },
	{ "A set's whole life, 16", "life", 16, 10, 1, false },
	{ "A set's whole life, 64", "life", 64, 60, 1, false },
	{ "Read, 1", "read", 1, 1, 1, false },
	{ "Read, 16", "read", 16, 1, 1, false },
	{ "Read, 16, multiplexed", "read-multiplexed", 16, 5, 1, false },
	{ "Read, 16, inherited", "read-inherited", 16, 5, 1, false },
	{ "Start + stop, 16", "start-stop", 16, 1.7, 1, false },
	{ "Start + stop, 16, multiplexed", "start-stop-multiplexed", 16, 6, 1, false },
	{ "Alternating two sets of 4", "alternate", 4, 6, 1, false },
	{ "Reset, 16", "reset", 16, 5, 1, false },
	{ "Accum, 16", "accum", 16, 3.5, 1, false },
	{ "One overflow delivery", "overflow", 1, 1.25, 1, false },
	{ "One PAPI_profil sample", "profil", 1, 8, 1, false },
	{ "Thread set-up, 4 events, 20 threads", "threads", 20, 2, 1, false },
	{ "papi_native_avail, for each event", "listing", 0, 1, 1, true },
	{ "Scale: life for each event, of 6", "life", 6, 0, 6, true },
	{ "Scale: life for each event, of 64", "life", 64, 0, 64, true },
	{ "Scale: thread set-up, 200 threads", "threads", 200, 0, 1, true },
	{ "Scale: each of 128 processes at once", "processes", 128, 0, 1, true },
	{ "Scale: a set's heap in kB, 1 event", "memory", 1, 0, 1, true },
	{ "Scale: a set's heap in kB, 64", "memory", 64, 0, 1, true },
};

static char *worker;
static struct library libraries[CONTENDERS];

static double run(const struct row *row, int contender, bool count_calls)
{
	char size[16];
	char *const argv[] = {
		worker, contender == FLOOR ? "floor" : "papi", (char *)row->operation,
		size,	count_calls ? "once" : NULL,	       NULL
	};

	snprintf(size, sizeof(size), "%d", row->size);
	if (strcmp(row->operation, "listing") == 0)
		return contender == FLOOR ? -1 : launch_listing(&libraries[contender]);
	if (count_calls)
		return launch_for_calls(&libraries[contender], argv);
	return launch_for_figure(&libraries[contender], argv);
}

static void print_cell(const struct row *row, int contender, double figure)
{
	char calls[16] = "";

	if (figure < 0) {
		printf(" %18s", "");
		return;
	}
	if (!row->no_calls)
		snprintf(calls, sizeof(calls), "(%.0f)", run(row, contender, true));
	printf(" %10.2f %-7s", figure / 1000 / row->per, calls);
}

struct rounds {
	double figures[CONTENDERS][ROUNDS_MAX];
	double ratios[ROUNDS_MAX]; /* within each round, since a machine's speed drifts */
	size_t count;
};

static void run_rounds(const struct row *row, struct rounds *rounds)
{
	const time_t end = time(NULL) + ROW_SECONDS;
	size_t round;

	for (round = 0; round < ROUNDS_MIN || (round < ROUNDS_MAX && time(NULL) < end); round++) {
		/* Each goes first in turn. */
		for (size_t turn = round; turn < round + CONTENDERS; turn++) {
			const int contender = (int)(turn % CONTENDERS);

			rounds->figures[contender][round] = run(row, contender, false);
		}
		rounds->ratios[round] =
			rounds->figures[STOCK][round] / rounds->figures[EVFIT][round];
	}
	rounds->count = round;
}

static int by_value(const void *left, const void *right)
{
	const double a = *(const double *)left;
	const double b = *(const double *)right;

	return (a > b) - (a < b);
}

static double quartile(double *values, size_t count, size_t which)
{
	qsort(values, count, sizeof(*values), by_value);
	return values[(count - 1) * which / 4];
}

static void compare(const struct row *row)
{
	struct rounds rounds;
	double ratios[3];
	char spread[32];

	run_rounds(row, &rounds);
	printf("%-37s", row->label);
	for (int contender = 0; contender < CONTENDERS; contender++)
		print_cell(row, contender, quartile(rounds.figures[contender], rounds.count, 2));
	for (size_t i = 0; i < 3; i++)
		ratios[i] = quartile(rounds.ratios, rounds.count, i + 1);
	snprintf(spread, sizeof(spread), "%.2f-%.2f", ratios[0], ratios[2]);
	printf(" %7.2f %-13s", ratios[1], spread);
	if (row->goal > 0)
		printf(" %5g %s", row->goal,
		       ratios[1] >= row->goal	? "met"
		       : ratios[2] >= row->goal ? "within the spread"
						: "MISSED");
	printf("\n");
	fflush(stdout);
}

int main(int argc, char **argv)
{
	if (argc < 5) {
		fprintf(stderr,
			"Usage: compare WORKER SHIM EVFIT_PREFIX STOCK_PREFIX [OPERATION]\n");
		return 2;
	}
	worker = argv[1];
	libraries[EVFIT] = libraries[FLOOR] = (struct library){ argv[3], NULL };
	libraries[STOCK] = (struct library){ argv[4], argv[2] };
	/* The kernel patches its text when the first event of a kind opens and the last closes. */
	for (int kind = 0; kind < EVENT_KINDS; kind++) {
		if (open_software_event(kind, -1, (struct perf_event_attr){ .size = 0 }) < 0) {
			perror("bench: perf_event_open");
			return 1;
		}
	}
	printf("Microseconds of CPU time (system calls): medians of %d to %d rounds, in turns.\n\n",
	       ROUNDS_MIN, ROUNDS_MAX);
	printf("%-37s %10s %18s %18s %15s %-13s %5s\n", "", "stock", "evfit", "floor", "faster",
	       "quartiles", "goal");
	fflush(stdout);
	for (size_t i = 0; i < sizeof(rows) / sizeof(rows[0]); i++)
		if (argc == 5 || strcmp(argv[5], rows[i].operation) == 0)
			compare(&rows[i]);
	return 0;
}
