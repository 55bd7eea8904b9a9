/* SPDX-License-Identifier: BSD-3-Clause */
/* Learns from a library's or a program's file, without running it, which PAPI it holds. */
#ifndef UTILS_RUN_PAPI_FILE_H
#define UTILS_RUN_PAPI_FILE_H

#include <stdbool.h>

#include "elf_file.h"

#define PAPI_STEM "libpapi.so"

enum {
	COMPONENT_LIST_SIZE = 512,
	PAPI_SONAME_SIZE = 32
};

struct papi_file {
	bool is_static;			    /* a program that starts with no loader */
	bool holds_stock_papi, holds_evfit; /* by its components */
	char missing[COMPONENT_LIST_SIZE];  /* those that this build lacks, with commas */
};

struct papi_file inspect_for_papi(const struct elf_file *image);
/* All zeroes for what is no ELF file, or cannot be read. */
struct papi_file read_papi_file(const char *path);
/* For a libpapi: whether it is one of evfit's, from whichever installation. */
bool is_evfits_library(const char *path);

/* Whether the file's name is libpapi.so, with or without a version. */
bool is_libpapi(const char *path);
/* For a libpapi. By the name of the file, after links; PAPI_STEM if that has no version. */
void get_papi_soname(const char *path, char soname[PAPI_SONAME_SIZE]);
/* Whether this build has a library that can stand in for that one. */
bool is_served(const char *soname);

#endif
