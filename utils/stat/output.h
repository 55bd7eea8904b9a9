/* SPDX-License-Identifier: BSD-3-Clause */
/* Where the report of evfit stat goes, and what its three formats share. */
#ifndef UTILS_STAT_OUTPUT_H
#define UTILS_STAT_OUTPUT_H

#include <stdio.h>

#include "base/json.h"
#include "results.h"

struct output;

struct format {
	/* One interval of -I, at `time` seconds from the start. */
	void (*interval)(struct output *output, const struct results *results, double time);
	/* The results of all runs; after intervals, only what they have left to say. */
	void (*total)(struct output *output, const struct results *results, int exit_status);
};

extern const struct format stat_text, stat_csv, stat_json;

struct output {
	const struct stat_options *options;
	const struct format *format;
	FILE *file;
	bool replaces_file; /* at the first write, so that a failed start leaves an old report whole
			     */
	long rank;	    /* -1 unless the job has other ranks */
	char mark[32];	    /* for each line of a stream that the ranks share; may be empty */
	char host[256];
	size_t intervals;   /* so far */
	struct words notes; /* that have been referred to, and not yet written */
	struct json json;
};

/* Call it before the command runs, so that no run is wasted. These return an exit status. */
int output_open(struct output *output, const struct stat_options *options);
int output_interval(struct output *output, const struct results *results, double time);
int output_total(struct output *output, const struct results *results, int exit_status);
void output_close(struct output *output);

/* Whether the text and the CSV have a line for this counter or metric. */
bool shows_counter(const struct output *output, const struct results *results, size_t scope,
		   size_t counter);
bool shows_metric(const struct results *results, size_t scope, const struct evfit_metric *metric,
		  double value);
/* The counter's unit as perf shows it, and the factor that takes a count there. */
const char *unit_of(const struct counter *counter, double *factor);
/* Allocates "CAUSE. Fix: FIX". */
char *refusal_text(const struct evfit_refusal *refusal);
/* Why an event that was not refused has no count. */
const char *why_not_counted(const struct output *output, const struct counter *counter,
			    const struct cell *cell);

#endif
