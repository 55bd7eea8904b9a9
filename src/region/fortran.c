/* SPDX-License-Identifier: BSD-3-Clause */
/* Regions for Fortran: call evfit_region_begin("solve"). It needs no module. */
#include <string.h>

#include "evfit.h"

/* Compilers pass the name's length after it, the older ones as an int. */
EVFIT_API void evfit_region_begin_(const char *name, size_t length);
EVFIT_API void evfit_region_end_(const char *name, size_t length);

/* A Fortran string has no terminator, and is padded with blanks. */
static const char *c_string(const char *name, size_t length, char copy[EVFIT_NAME_MAX + 1])
{
	length = (unsigned int)length;
	while (length > 0 && name[length - 1] == ' ')
		length--;
	if (length > EVFIT_NAME_MAX)
		length = EVFIT_NAME_MAX;
	memcpy(copy, name, length);
	copy[length] = '\0';
	return copy;
}

void evfit_region_begin_(const char *name, size_t length)
{
	char copy[EVFIT_NAME_MAX + 1];

	evfit_region_begin(c_string(name, length, copy));
}

void evfit_region_end_(const char *name, size_t length)
{
	char copy[EVFIT_NAME_MAX + 1];

	evfit_region_end(c_string(name, length, copy));
}
