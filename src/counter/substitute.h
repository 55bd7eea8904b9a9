/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Substitutes for the scheduler's events, which fire in the kernel and so are closed to most users.
 * The kernel tells the same numbers in other ways.
 */
#ifndef EVFIT_COUNTER_SUBSTITUTE_H
#define EVFIT_COUNTER_SUBSTITUTE_H

#include "policy/policy.h"

struct substitute;

/* For a form whose `substitute` is set. It begins switched off, and holds no descriptor. */
int substitute_open(const struct fit *fit, struct substitute **substitute);
/* `substitute` may be NULL. */
void substitute_close(struct substitute *substitute);

/* Both are safe in a signal handler. The count and the time cover all the times that it was on. */
int substitute_switch(struct substitute *substitute, bool on);
int substitute_read(const struct substitute *substitute, uint64_t *count, uint64_t *time);

#endif
