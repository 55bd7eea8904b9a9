/* SPDX-License-Identifier: BSD-3-Clause */
/* The scheduler's own count of a thread's moves between CPUs. */
#ifndef EVFIT_MACHINE_MIGRATIONS_H
#define EVFIT_MACHINE_MIGRATIONS_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* Whether /proc tells it for this task, or with 0 for the caller. */
bool migrations_are_known(pid_t task);
/* Safe in a signal handler. */
bool migrations_count(pid_t task, uint64_t *count);

#endif
