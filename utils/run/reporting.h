/* SPDX-License-Identifier: BSD-3-Clause */
/* Sets the environment so that a command's processes write run reports, with their regions. */
#ifndef UTILS_RUN_REPORTING_H
#define UTILS_RUN_REPORTING_H

#include <stdbool.h>
#include <stdint.h>

#include "words.h"

/* What the regions are to count. All zeroes leaves it to the program. */
struct region_request {
	struct words metrics, events; /* each a list, as it was typed */
	bool team;
};

bool asks_for_regions(const struct region_request *request);
/* Refuses a name that is none, and warns of what cannot be had here. Returns an exit status. */
int request_reports(const char *directory, const struct region_request *request);
void region_request_free(struct region_request *request);

/* Marks the reports as those of the run that began at this time, in ns since 1970. */
void name_run(uint64_t started);

#endif
