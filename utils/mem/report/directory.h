/* SPDX-License-Identifier: BSD-3-Clause */
/* Finds the files in a directory, and which of them belong to one run. */
#ifndef MEM_DIRECTORY_H
#define MEM_DIRECTORY_H

#include "counts.h"

/* Runs are numbered from 1, by their start. */
#define LATEST_RUN 0
#define ALL_RUNS SIZE_MAX

/* Adds the run's sample files to the profile, and reads all run reports. Returns an exit status. */
int scan_directory(const char *directory, size_t run, struct profile *profile,
		   struct counts *counts);

#endif
