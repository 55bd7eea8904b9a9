/* SPDX-License-Identifier: BSD-3-Clause */
/* What the EVFIT_REPORT files of PAPI programs say, merged over their processes. */
#ifndef MEM_COUNTS_H
#define MEM_COUNTS_H

#include "profile.h"
#include "region_table.h"

/* One event of one command. */
struct counted_event {
	const char *command, *name;
	uint64_t processes; /* that ran it */
	int64_t lowest, highest;
	double coverage; /* the least share of its time that it was on a counter, in percent */
	uint64_t lost_samples;
	ARRAY(const char *) remarks; /* moves and notes, or a refusal's cause and fix */
	bool refused;
};

/* Starts out zeroed. */
struct counts {
	ARRAY(struct counted_event *) events; /* as they were first seen */
	ARRAY(char *) documents;	      /* each file as one line of JSON */
	struct region_tables regions;
	struct table events_by_name, repeats, seen_remarks;
};

/* What tells which run a report belongs to. The profile keeps the texts. */
struct run_report_header {
	const char *command, *host;
	uint64_t pid;
	uint64_t rank;	  /* or MISSING */
	uint64_t job;	  /* as in a sample file */
	uint64_t started; /* when the process first measured; 0 in a report of evfit 0.1 */
	uint64_t run;	  /* when its evfit run or evfit mem started; 0 without one */
};

/* False if the file cannot be used, which becomes a problem of the profile. */
bool peek_run_report(struct profile *profile, const char *path, struct run_report_header *header);
/* A file that cannot be used becomes a problem of the profile, which also keeps the texts. */
void counts_add_file(struct counts *counts, struct profile *profile, const char *path);
void counts_free(struct counts *counts);

#endif
