/* SPDX-License-Identifier: BSD-3-Clause */
/* Symbols as people write them, and which code belongs to a language rather than to a program. */
#ifndef MEM_NAMES_H
#define MEM_NAMES_H

#include <stdbool.h>

#include "source_lines.h"

/* Undoes C++'s and Fortran's mangling and drops compilers' suffixes. The caller frees it. */
char *readable_name(const char *symbol);

/* Code that allocates for its caller: libc, libgfortran, operator new, std::vector and so on. */
bool is_runtime_library(const char *path);
bool is_runtime_code(const struct source_line *line);

#endif
