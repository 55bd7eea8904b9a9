// SPDX-License-Identifier: BSD-3-Clause
// The harness and every helper that does not need PAPI.
#ifndef CTESTS_SUPPORT_H
#define CTESTS_SUPPORT_H

#include "expect.h"
#include "harness.h"
#include "old_libc.h"
#include "process.h"
#include "random.h"
#include "workload.h"

#endif
