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
bool is_c_library(const char *path);
/* A library that takes the place of malloc(). */
bool is_allocator(const char *path);
/* Whether this function of this module takes memory in bulk, to hand it out in pieces. */
bool is_pool(const char *path, const char *symbol);
/* Whether all that this module maps is for its pools, which needs no symbols to know. */
bool maps_only_pools(const char *path);
/* "memcpy" for any of its variants, and so on; otherwise NULL. */
const char *string_function(const char *symbol);

/* The shell patterns end with NULL. */
bool matches_any(const char *text, const char *const *patterns);

#endif
