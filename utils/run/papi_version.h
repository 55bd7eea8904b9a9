/* SPDX-License-Identifier: BSD-3-Clause */
/* Tells the libpapi that evfit can stand in for from those of other minor versions. */
#ifndef UTILS_RUN_PAPI_VERSION_H
#define UTILS_RUN_PAPI_VERSION_H

#include <config.h>

#include <stdbool.h>
#include <string.h>

#define PAPI_STEM "libpapi.so."
#define PAPI_SONAME PAPI_STEM EVFIT_PAPI_VERSION

/* A format for the program's name and the library's. */
#define OTHER_PAPI_MESSAGE                                                                 \
	"%s needs %s, but this evfit stands in for " PAPI_SONAME "\n"                      \
	"  fix: build evfit for that version (configure --with-papi=...), or rebuild the " \
	"program on PAPI " EVFIT_PAPI_VERSION

static inline bool is_other_papi(const char *path)
{
	const char *name = basename(path);
	size_t length = strlen(PAPI_SONAME);

	if (strncmp(name, PAPI_SONAME, length) == 0 && (!name[length] || name[length] == '.'))
		return false;
	return strncmp(name, PAPI_STEM, strlen(PAPI_STEM)) == 0;
}

#endif
