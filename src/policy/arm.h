/* SPDX-License-Identifier: BSD-3-Clause */
/* What Arm's core PMUs count, where the kernel does not say. */
#ifndef EVFIT_POLICY_ARM_H
#define EVFIT_POLICY_ARM_H

#include "policy/policy.h"

/* EVFIT_OK, also for every other PMU, or the refusal. */
int veto_arm(const struct request *request, const struct fit *fit);

/* The PMU's own code for a generic event, if it lists one. */
bool arm_generic_code(const struct fit *fit, uint64_t *code);

#endif
