/* SPDX-License-Identifier: BSD-3-Clause */
/* Opens, starts and reads the counters: one event set for each target. */
#ifndef UTILS_STAT_SETS_H
#define UTILS_STAT_SETS_H

#include "targets.h"

/* These return an exit status. A counter that cannot be opened everywhere gets a refusal. */
int open_sets(struct targets *targets, struct counters *counters, pid_t command);
int start_sets(const struct targets *targets);
int stop_sets(const struct targets *targets);
/* Brings each slot up to now, and keeps what it held as `before`. */
int read_sets(const struct targets *targets, const struct counters *counters);
void close_sets(const struct targets *targets);

#endif
