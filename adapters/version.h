/* SPDX-License-Identifier: BSD-3-Clause */
/* Which version of PAPI the program was built for. */
#ifndef ADAPTERS_VERSION_H
#define ADAPTERS_VERSION_H

#include "adapter.h"

/* A layout of PAPI's structures and constants, named after the first version that had it. */
enum abi {
	ABI_NONE,
	ABI_5_1,
	ABI_5_4,
	ABI_7_0,
	ABI_7_2,
};

#if PAPI_VER_CURRENT >= MINOR_VERSION(7, 2)
#define CORE_ABI ABI_7_2
#else
#define CORE_ABI ABI_7_0
#endif

/* What it gave to PAPI_library_init; before that, the last version that had this soname. */
int program_version(void);
enum abi program_abi(void);

#endif
