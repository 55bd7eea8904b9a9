/* SPDX-License-Identifier: BSD-3-Clause */
/* Waits for the end of what evfit stat counts: the command, the processes of -p, or a signal. */
#ifndef UTILS_STAT_ENDING_H
#define UTILS_STAT_ENDING_H

#include "child.h"
#include "options.h"

/* Seconds of CLOCK_MONOTONIC. */
double seconds_now(void);
/* Without a command, SIGINT and SIGTERM end the counting from here on, and not evfit. */
void catch_interruptions(void);
/* True at the end, and false at `deadline`, which may be INFINITY. `child` may be NULL. */
bool await_end(const struct stat_options *options, const struct child *child, double deadline);

#endif
