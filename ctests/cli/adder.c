// SPDX-License-Identifier: BSD-3-Clause
// Prints each of its arguments that PAPI can add to a set, if need be a multiplexed one.
#include <papi.h>
#include <stdbool.h>
#include <stdio.h>

static bool can_add(const char *name)
{
	int set = PAPI_NULL;
	int result = PAPI_create_eventset(&set);

	if (result == PAPI_OK)
		result = PAPI_add_named_event(set, name);
	if (result == PAPI_ECNFLCT && PAPI_set_multiplex(set) == PAPI_OK)
		result = PAPI_add_named_event(set, name);
	PAPI_cleanup_eventset(set);
	PAPI_destroy_eventset(&set);
	return result == PAPI_OK;
}

int main(int argc, char **argv)
{
	if (PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT)
		return 1;
	for (int i = 1; i < argc; i++)
		if (can_add(argv[i]))
			puts(argv[i]);
	return 0;
}
