/* SPDX-License-Identifier: BSD-3-Clause */
/* Arrays that double, and whose room follows from their length. */
#ifndef EVFIT_BASE_ARRAY_H
#define EVFIT_BASE_ARRAY_H

#include <stdlib.h>

static inline size_t array_room(size_t length)
{
	size_t room = 4;

	while (room < length)
		room *= 2;
	return room;
}

/* Gives an array of `length` items room for `wanted`. On failure it is kept, and NULL returned. */
static inline void *array_reserve(void *array, size_t length, size_t wanted, size_t item_size)
{
	if (array && wanted <= array_room(length))
		return array;
	return realloc(array, array_room(wanted) * item_size);
}

#endif
