/* SPDX-License-Identifier: BSD-3-Clause */
/* Looks into a program's file to learn how it gets its PAPI. */
#ifndef UTILS_RUN_PROGRAM_H
#define UTILS_RUN_PROGRAM_H

#include <stdbool.h>

struct program {
	bool is_static;
	bool holds_stock_papi; /* libpapi.a was linked into it */
	bool holds_evfit;
	char other_papi[64]; /* the libpapi of another minor version that it needs, or empty */
};

/* Finds it as execvp() would. All zeroes for a script, and for what cannot be read. */
struct program inspect_program(const char *name);

#endif
