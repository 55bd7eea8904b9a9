// SPDX-License-Identifier: BSD-3-Clause
// A test case as data: what a PAPI program asks on a machine, and the right outcome.
#ifndef SIM_SUPPORT_REQUEST_H
#define SIM_SUPPORT_REQUEST_H

#include <evfit.h>

#include "machine.h"

enum {
	MAX_EVENTS = 16
};

/* Short forms for the tables. */
#define CYCLES_AND_INSTRUCTIONS \
	"PAPI_TOT_CYC PAPI_TOT_INS", .weights = { SIM_CYCLES, SIM_INSTRUCTIONS }
#define TEN_OVERFLOWS(weight) .weights = { weight }, .threshold = (weight)*PAGES / 10, .calls = 10

/* An event with no known count, such as a clock. */
#define ANY_COUNT (-1)

struct request {
	const char *machine;
	const char *events; /* names, with a space between them */
	bool x86_names;	    /* the outcome rests on libpfm4's x86 tables */
	int domain;	    /* 0 leaves the default */
	bool multiplex;
	bool inherit;
	int threshold; /* for PAPI_overflow on the first event */

	/* Of the last call: PAPI_overflow where there is a threshold, else the last add. */
	int refusal;
	const char *says;	       /* a part of evfit_last_error() */
	long long weights[MAX_EVENTS]; /* what each event that was added counts for a page fault */
	bool estimated;		       /* scaled by times, which are rounded */
	int calls;		       /* of the overflow handler, over PAGES page faults */
	const char *holds, *lacks;     /* words in the log's line for an event that is then open */
	const char *remark;	       /* a move or note in the decision on the first event */
};

#define REQUEST(title, ...)                                                          \
	{                                                                            \
		.name = (title), .run = run_request, .data = &(const struct request) \
		{                                                                    \
			__VA_ARGS__                                                  \
		}                                                                    \
	}

void run_request(void);

/* Checks a request on the machine that the case is already on. Gives the event set. */
int check_request(const struct request *request);

/* Checks what the set's events count for each page fault: assert_weights(set, 2000, 3000). */
#define assert_weights(set, ...) \
	check_counts(set, &(const struct request){ .weights = { __VA_ARGS__ } })
void check_counts(int set, const struct request *request);

/* What evfit opened for an event of the set. It lasts as long as the case. */
struct evfit_decision *decision_on(int set, const char *name);

#endif
