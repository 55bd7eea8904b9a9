/* SPDX-License-Identifier: BSD-3-Clause */
/* The library's version. */
#include "evfit.h"

const char *evfit_version(void)
{
	return EVFIT_VERSION;
}
