/* SPDX-License-Identifier: BSD-3-Clause */
/* The only caller of perf_event_open. */
#ifndef EVFIT_POLICY_KERNEL_H
#define EVFIT_POLICY_KERNEL_H

#include "policy/policy.h"

/* Returns the descriptor, or a negative errno. */
int kernel_open(const struct fit *fit, int leader);
/* Opens and closes the form alone, under its helper if it has one. Returns 0 or the errno. */
int kernel_try(const struct fit *fit);
/* The same for an event that every kernel has, to test a permission alone. */
int kernel_try_target(int32_t pid, int32_t cpu, bool with_kernel);

/* Whether the errno tells of a passing shortage, and not of the event. */
bool is_shortage(int error);

#endif
