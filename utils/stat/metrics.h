/* SPDX-License-Identifier: BSD-3-Clause */
/* The rates and ratios that perf stat shows beside its counts. */
#ifndef UTILS_STAT_METRICS_H
#define UTILS_STAT_METRICS_H

#include "measurement.h"

/* Returns an exit status. */
int add_smi_counters(struct measurement *measurement);
/* Gives each shown counter one metric at most. */
void derive_metrics(struct measurement *measurement);

#endif
