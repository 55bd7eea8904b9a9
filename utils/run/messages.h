/* SPDX-License-Identifier: BSD-3-Clause */
/* What evfit run, its part in the loader, and evfit doctor all say about another PAPI. */
#ifndef UTILS_RUN_MESSAGES_H
#define UTILS_RUN_MESSAGES_H

#include <config.h>

/* evfit run sets it, to hear of more than a loaded module would tell. */
#define RUN_VARIABLE "EVFIT_RUN"

#define LINKED_IN_CAUSE "%s has stock PAPI linked into it, and stays on that"
#define LINKED_IN_FIX "link it again with -L%s/papi-" EVFIT_PAPI_VERSION "/lib -lpapi"

#define UNSERVED_CAUSE "evfit cannot stand in for %s, so programs that need it stay on stock PAPI"
#define UNSERVED_FIX \
	"build evfit on the newest PAPI, or the program on one of PAPI " EVFIT_SERVED_PAPIS

#define MISSING_CAUSE "%s has components that evfit's PAPI lacks: %s"
#define MISSING_FIX "if programs use them, configure evfit with --with-papi-components=%s"

#endif
