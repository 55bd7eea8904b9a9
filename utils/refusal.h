/* SPDX-License-Identifier: BSD-3-Clause */
/* Keeps libevfit's refusals, and shows them. */
#ifndef UTILS_REFUSAL_H
#define UTILS_REFUSAL_H

#include <evfit.h>
#include <stdio.h>

/* A copy of the last refusal, whose cause does not begin by naming `subject`, if that is given. */
struct evfit_refusal keep_refusal(const char *subject);
void free_refusal(struct evfit_refusal *refusal);
/* Two indented lines: the cause and the fix. */
void print_refusal(FILE *out, const struct evfit_refusal *refusal);

#endif
