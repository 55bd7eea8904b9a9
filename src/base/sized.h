/* SPDX-License-Identifier: BSD-3-Clause */
/* Structures that the caller passes with their size, which may be older or newer than ours. */
#ifndef EVFIT_BASE_SIZED_H
#define EVFIT_BASE_SIZED_H

#include <string.h>

/* Copies what both know, and zeroes the rest of `to`. */
static inline void copy_sized(void *to, size_t size, const void *from, size_t known)
{
	memcpy(to, from, size < known ? size : known);
	if (size > known)
		memset((char *)to + known, 0, size - known);
}

#endif
