/* SPDX-License-Identifier: BSD-3-Clause */
/* What s390's CPU-measurement facility refuses, and why. */
#ifndef EVFIT_POLICY_CPUMF_H
#define EVFIT_POLICY_CPUMF_H

#include "policy/policy.h"

/* EVFIT_OK, also for every other PMU, or the refusal. */
int veto_cpumf(const struct request *request, const struct fit *fit);

#endif
