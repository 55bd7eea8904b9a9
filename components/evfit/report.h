/* SPDX-License-Identifier: BSD-3-Clause */
/* The component's side of libevfit's run report. */
#ifndef EVFIT_REPORT_H
#define EVFIT_REPORT_H

#include "component.h"

/* Over all runs of an event. */
struct report_totals {
	uint64_t runs;
	struct evfit_coverage sum;
};

/* Reads EVFIT_REPORT. */
void report_start(void);
bool report_wanted(void);

/* Counts one more run. Safe in a signal handler. */
void report_add_run(struct report_totals *totals, const struct evfit_coverage *run);

#endif
