// SPDX-License-Identifier: BSD-3-Clause
// Prints which PAPI it runs on. With -DDECOY, it is instead a libpapi that is not evfit's.
#include <papi.h>
#include <stdio.h>
#include <string.h>

#ifdef DECOY

int PAPI_library_init(int version)
{
	return version;
}

const PAPI_component_info_t *PAPI_get_component_info(int cidx)
{
	static const PAPI_component_info_t info;

	return cidx ? NULL : &info;
}

#else

int main(void)
{
	if (PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT)
		return 1;
	puts(strstr(PAPI_get_component_info(0)->description, "evfit") ? "on evfit" : "on stock");
	return 0;
}

#endif
