/* SPDX-License-Identifier: BSD-3-Clause */
/* An object's samples by offset and time. */
#ifndef MEM_HEAT_MAP_H
#define MEM_HEAT_MAP_H

#include "profile.h"

enum {
	HEAT_COLUMNS = 96,
	HEAT_ROWS = 32,
};

struct cell {
	double weight;
	bool has_first_touch;
};

struct heat_map {
	uint64_t first_offset, row_bytes;
	uint64_t first_time, column_time;
	size_t rows;
	double heaviest; /* of the cells */
	struct cell cells[HEAT_ROWS][HEAT_COLUMNS];
};

/* Reads the files again, for those of the first `count` objects that have exact addresses. */
void draw_heat_maps(struct profile *profile, size_t count);

#endif
