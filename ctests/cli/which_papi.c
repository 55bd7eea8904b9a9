// SPDX-License-Identifier: BSD-3-Clause
// Prints which PAPI it runs on, as a program built for version MAJOR.MINOR. With -DOPENER, it is
// a program that opens its argument: a libpapi, or a plug-in. With -DDECOY, it is a stock libpapi.
#include <dlfcn.h>
#include <papi.h>
#include <stdio.h>
#include <string.h>

#define VERSION PAPI_VERSION_NUMBER(MAJOR, MINOR, 0, 0)

#if defined(DECOY)

PAPI_component_info_t components[] = { { "perf_event", "perf", "Linux perf_event" },
#ifdef WITH_CUDA
				       { "cuda", "cuda", "CUDA events" }
#endif
};

int PAPI_library_init(int version)
{
	return version;
}

const PAPI_component_info_t *PAPI_get_component_info(int cidx)
{
	return &components[cidx];
}

#elif defined(MAJOR)

static int report(int (*init)(int), const PAPI_component_info_t *(*get_info)(int))
{
	if (init(VERSION) != VERSION)
		return 1;
	puts(strstr(get_info(0)->description, "evfit") ? "on evfit" : "on stock");
	return 0;
}

#ifdef OPENER
int main(int argc, char **argv)
{
	void *library = dlopen(argv[argc - 1], RTLD_NOW);
	int (*plug_in)(void) = library ? dlsym(library, "main") : NULL;

	if (!library)
		return 2;
	if (plug_in)
		return plug_in();
	return report(dlsym(library, "PAPI_library_init"),
		      dlsym(library, "PAPI_get_component_info"));
}
#else
int main(void)
{
	return report(PAPI_library_init, PAPI_get_component_info);
}
#endif

#endif
