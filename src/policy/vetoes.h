/* SPDX-License-Identifier: BSD-3-Clause */
/* Forms that the kernel would take, or refuse obscurely, and that would give a wrong number. */
#ifndef EVFIT_POLICY_VETOES_H
#define EVFIT_POLICY_VETOES_H

#include "policy/policy.h"

/* EVFIT_OK, or the refusal. */
int veto(const struct request *request, const struct fit *fit);

/* Most drivers ignore precise_ip, so that a successful open proves nothing. */
bool honours_precision(const struct request *request);

#endif
