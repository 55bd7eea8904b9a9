/* SPDX-License-Identifier: BSD-3-Clause */
/* How a refusal reaches the person: PAPI's codes say little, and many tools swallow them. */
#ifndef EVFIT_REFUSALS_H
#define EVFIT_REFUSALS_H

#include "component.h"

/* As papi_code(), for a refusal that belongs in the run report too. */
int refused(const char *name, int status);

/* Reads the environment; call it at each PAPI_library_init. */
void refusals_start(void);
/*
 * Prints the thread's last refusal on standard error, unless its cause has been printed already,
 * or enough others have. Safe in a signal handler.
 */
void refusals_announce(void);
/* The same, and returns PAPI's code for `status`. It prints nothing for EVFIT_OK. */
int announced(int status);

#endif
