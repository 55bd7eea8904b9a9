/* SPDX-License-Identifier: BSD-3-Clause */
/* IBM's metrics for the s390 CPU-measurement counter facility. */
#ifndef UTILS_STAT_S390_H
#define UTILS_STAT_S390_H

#include "measurement.h"

/* For a measurement that has "cycles" and "instructions". The first refusal, if any, is shown. */
void add_s390_counters(struct measurement *measurement);
void derive_s390_metrics(struct measurement *measurement);

#endif
