/* SPDX-License-Identifier: BSD-3-Clause */
/* The tables of regions that people read, as text or in a page. */
#ifndef MEM_REGION_GRIDS_H
#define MEM_REGION_GRIDS_H

#include "grid.h"
#include "region_table.h"

void print_region_grids(FILE *out, const struct region_tables *tables, grid_printer *print);
void print_region_difference_grid(FILE *out, const struct region_tables *old,
				  const struct region_tables *new, grid_printer *print);

#endif
