/* SPDX-License-Identifier: BSD-3-Clause */
/* What this process may count. It is judged by trial opens, never by its uid. */
#ifndef EVFIT_POLICY_ACCESS_H
#define EVFIT_POLICY_ACCESS_H

#include "policy/policy.h"

/* Finds out which permission a form lacks, after EACCES, EPERM or ENOSYS. */
int refuse_denied(const struct fit *fit, bool kernel_only);
/* For the causes of is_shortage(). */
int refuse_shortage(const struct fit *fit, int error);

/* How to be allowed to count the kernel. */
#define FIX_KERNEL_ACCESS "sysctl kernel.perf_event_paranoid=1, or grant CAP_PERFMON"
/* How to be allowed to count a whole CPU. */
#define FIX_CPU_ACCESS "sysctl kernel.perf_event_paranoid=0, or grant CAP_PERFMON"

#endif
