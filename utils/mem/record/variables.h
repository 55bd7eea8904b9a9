/* SPDX-License-Identifier: BSD-3-Clause */
/* Reads from a line of C, C++ or Fortran which variable gets the memory that it allocates. */
#ifndef MEM_VARIABLES_H
#define MEM_VARIABLES_H

#include <stdbool.h>
#include <stddef.h>

struct variable {
	char *name;	  /* NULL unless the text is clear about it; the caller frees it */
	bool is_returned; /* so the function's caller has the better name */
};

/* `call` points into `text`, at the place that debug information gives for the call. */
struct variable c_variable(const char *text, const char *call);
/* `line` is in `text`. Its statement made `calls` allocations, and this is number `call`, from 1.
 */
struct variable fortran_variable(const char *text, const char *line, size_t call, size_t calls);
bool is_fortran(const char *path);

#endif
