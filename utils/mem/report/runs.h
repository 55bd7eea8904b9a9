/* SPDX-License-Identifier: BSD-3-Clause */
/* Tells which of a directory's files belong to one run. */
#ifndef MEM_RUNS_H
#define MEM_RUNS_H

#include "mem/table.h"

/* A sample file or a run report. Equal commands have the same pointer. */
struct run_file {
	const char *path, *command;
	bool has_samples;
	uint64_t started, ended; /* nanoseconds since 1970 */
	uint64_t job, rank;	 /* the rank may be missing */
	uint64_t launch; /* when the evfit mem or evfit run started that wrote it; 0 without one */
	size_t run;
};

typedef ARRAY(struct run_file) run_files;

/* Numbers the runs from 1 as they began, sorts the files by run and rank, and returns how many. */
size_t number_runs(run_files *files);

#endif
