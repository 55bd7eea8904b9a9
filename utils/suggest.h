/* SPDX-License-Identifier: BSD-3-Clause */
/* Finds the event names that are nearest to a mistyped one. */
#ifndef UTILS_SUGGEST_H
#define UTILS_SUGGEST_H

#include <evfit.h>
#include <stdio.h>

#include "words.h"

/* Whether the name itself is at fault, rather than the machine or the user's rights. */
bool is_mistyped(const char *name, const struct evfit_refusal *refusal);
/* A few at most, and none if nothing is near. */
struct words nearest_names(const char *name);
/* An indented line, if there are any. */
void print_nearest(FILE *out, const struct words *names);

#endif
