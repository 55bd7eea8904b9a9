/* SPDX-License-Identifier: BSD-3-Clause */
/* Turns a failed search into a cause and a fix. */
#ifndef EVFIT_POLICY_DIAGNOSE_H
#define EVFIT_POLICY_DIAGNOSE_H

#include "policy/search.h"

/* Returns the refusal. It may open other forms, to learn which of the user's words is at fault. */
int diagnose(const struct request *request, const struct target *target,
	     const struct outcome *failure);

#endif
