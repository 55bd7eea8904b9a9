/* SPDX-License-Identifier: BSD-3-Clause */
/* Where a leaf function keeps its return address. */
#ifndef EVFIT_ACCESS_CALLER_H
#define EVFIT_ACCESS_CALLER_H

#include "access/code.h"

/* Starts an empty plan with the steps that give the caller, if there are any. */
void caller_plan(const struct code *code, struct access_plan *plan);

#endif
