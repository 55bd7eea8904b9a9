/* SPDX-License-Identifier: BSD-3-Clause */
/* Counts context switches from the kernel's switch records, which any user may have. */
#ifndef EVFIT_COUNTER_SWITCHES_H
#define EVFIT_COUNTER_SWITCHES_H

#include "policy/policy.h"

struct switches;

/* `fit` is an event that writes switch records. Counting begins at once, or at the task's exec. */
int switches_open(const struct fit *fit, struct switches **switches);
/* `switches` may be NULL. */
void switches_close(struct switches *switches);
/* How often the tasks have left a CPU. It makes no system call, and is safe in a signal handler. */
int switches_count(const struct switches *switches, uint64_t *count);

#endif
