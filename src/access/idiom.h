/* SPDX-License-Identifier: BSD-3-Clause */
/* Idioms that show in a few instructions of straight code. */
#ifndef EVFIT_ACCESS_IDIOM_H
#define EVFIT_ACCESS_IDIOM_H

#include "access/code.h"

/* Whether the instruction loads something that one of the next few stores to. */
bool idiom_is_update(const struct code *code, int position);
/* Whether the code runs on from `head` to the backward jump at `end`, as a loop's does. */
bool idiom_is_loop(const struct code *code, int head, int end);

#endif
