/* SPDX-License-Identifier: BSD-3-Clause */
/* Reads the numbers of options. */
#ifndef MEM_NUMBERS_H
#define MEM_NUMBERS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Up to 18 decimal digits and nothing else; otherwise `*number` stays as it is. */
static inline bool parse_number(const char *text, uint64_t *number)
{
	const size_t digits = strspn(text, "0123456789");

	if (!digits || digits > 18 || text[digits])
		return false;
	*number = strtoull(text, NULL, 10);
	return true;
}

#endif
