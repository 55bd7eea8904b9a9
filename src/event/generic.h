/* SPDX-License-Identifier: BSD-3-Clause */
/* The kernel's generic events, under perf's names. */
#ifndef EVFIT_EVENT_GENERIC_H
#define EVFIT_EVENT_GENERIC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct generic {
	char name[32];
	const char *description;
	uint32_t type;
	uint64_t config;
};

/* Each event once, under its usual name; false past the last. */
bool generic_at(size_t index, struct generic *generic);
/* By its usual name or another, in any letter case. */
bool generic_find(const char *name, struct generic *generic);

#endif
