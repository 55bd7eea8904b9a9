/* SPDX-License-Identifier: BSD-3-Clause */
/* Which version of PAPI the program was built for. */
#include "version.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

#include "component_info.h"

/* The adapter that stands for a plain "libpapi.so" has no version of its own, and takes any. */
#ifndef ADAPTED_VERSION
#define ADAPTED_VERSION 0
#endif

static const struct {
	int first, last;
	enum abi abi;
} versions[] = {
	{ MINOR_VERSION(5, 1), MINOR_VERSION(5, 3), ABI_5_1 },
	{ MINOR_VERSION(5, 4), MINOR_VERSION(5, 7), ABI_5_4 },
	{ MINOR_VERSION(6, 0), MINOR_VERSION(6, 0), ABI_5_4 },
	{ MINOR_VERSION(7, 0), MINOR_VERSION(7, 1), ABI_7_0 },
	{ MINOR_VERSION(7, 2), PAPI_VER_CURRENT, ABI_7_2 },
};

static atomic_int given_version;

static enum abi abi_of(int version)
{
	for (size_t i = 0; i < sizeof(versions) / sizeof(versions[0]); i++) {
		if (version >= versions[i].first && version <= versions[i].last &&
		    version % MINOR_VERSION(0, 1) == 0)
			return versions[i].abi;
	}
	return ABI_NONE;
}

int program_version(void)
{
	if (given_version)
		return given_version;
	if (ADAPTED_VERSION)
		return ADAPTED_VERSION;
	return PAPI_VER_CURRENT;
}

enum abi program_abi(void)
{
	return abi_of(program_version());
}

/* A tool and the program that it measures may differ in version, as long as their layouts agree. */
static bool can_serve(int version)
{
	if (abi_of(version) == program_abi())
		return true;
	if (abi_of(version) == ABI_NONE || given_version)
		return false;
	/* Soname 5 has had two layouts. */
	if (ADAPTED_VERSION)
		return PAPI_VERSION_MAJOR(ADAPTED_VERSION) == 5 && abi_of(version) == ABI_5_1;
	return true;
}

int PAPI_library_init(int version)
{
	int result;

	/* Core refuses version 0, and keeps the error for PAPI_perror. */
	if (!can_serve(version))
		return evfit_core_calls.library_init(0);
	given_version = version;
	result = evfit_core_calls.library_init(PAPI_VER_CURRENT);
	refresh_component_infos();
	if (result != PAPI_VER_CURRENT)
		return result;
	return version;
}

int PAPI_get_opt(int option, PAPI_option_t *value)
{
	const int result = evfit_core_calls.get_opt(option, value);

	if (option == PAPI_LIB_VERSION)
		return program_version();
	if (option == PAPI_COMPONENTINFO && result == PAPI_OK)
		return PAPI_get_cmp_opt(option, value, 0);
	return result;
}

FORTRAN(papif_library_init, PAPIF_LIBRARY_INIT, (int *version))
{
	*version = PAPI_library_init(*version);
}
