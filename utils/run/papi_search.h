/* SPDX-License-Identifier: BSD-3-Clause */
/* Finds the files named libpapi.so* that the loader could choose from. */
#ifndef UTILS_RUN_PAPI_SEARCH_H
#define UTILS_RUN_PAPI_SEARCH_H

#include <stdbool.h>

/*
 * Visits them in the search path of `requester`, a handle as from dlopen(), and then in the
 * loader's cache. `pattern` is for the file's name. A file may be visited twice. The
 * search ends when `visit` returns true.
 */
void search_for_papi(void *requester, const char *pattern,
		     bool (*visit)(const char *path, void *context), void *context);

#endif
