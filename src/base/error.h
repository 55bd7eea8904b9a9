/* SPDX-License-Identifier: BSD-3-Clause */
/* Refusals: each has a cause and a fix. evfit_refuse() records one. */
#ifndef EVFIT_BASE_ERROR_H
#define EVFIT_BASE_ERROR_H

#include "evfit_private.h"

/* Puts the name of what was refused before the last cause, once, and returns its status. */
int refusal_about(const char *name);
int refuse_memory(void);
/* For a forked child that reads what its parent started. */
int refuse_forked(void);
/* For a failed system call; it knows the limits behind EMFILE, ENFILE and ENOMEM. */
int refuse_errno(int error, const char *call);

#endif
