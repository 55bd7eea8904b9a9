/* SPDX-License-Identifier: BSD-3-Clause */
/* Preloaded by evfit run: warns of another PAPI behind a script, a launcher or a library. */
#include <errno.h>
#include <link.h>
#include <stdio.h>

#include "papi_version.h"

static int check_library(struct dl_phdr_info *library, size_t size, void *argument)
{
	(void)size;
	(void)argument;
	if (!is_other_papi(library->dlpi_name))
		return 0;
	dprintf(2, "evfit run: warning: " OTHER_PAPI_MESSAGE "\n", program_invocation_name,
		basename(library->dlpi_name));
	return 1;
}

__attribute__((constructor)) static void check_libraries(void)
{
	dl_iterate_phdr(check_library, NULL);
}
