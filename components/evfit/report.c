/* SPDX-License-Identifier: BSD-3-Clause */
/* The component's side of libevfit's run report. */
#include "report.h"

static bool wanted;

void report_start(void)
{
	wanted = evfit_report_start();
}

bool report_wanted(void)
{
	return wanted;
}

void report_add_run(struct report_totals *totals, const struct evfit_coverage *run)
{
	totals->runs++;
	totals->sum.count = (int64_t)((uint64_t)totals->sum.count + (uint64_t)run->count);
	totals->sum.time_enabled += run->time_enabled;
	totals->sum.time_running += run->time_running;
	totals->sum.lost_samples += run->lost_samples;
	totals->sum.estimated = totals->sum.estimated || run->estimated;
}
