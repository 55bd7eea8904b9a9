/* SPDX-License-Identifier: BSD-3-Clause */
/* The tables of regions that programs read: JSON and CSV. */
#ifndef MEM_REGION_DATA_H
#define MEM_REGION_DATA_H

#include "base/json.h"
#include "region_table.h"

/* These two add the member "regions" to the open object. */
void print_regions_json(struct json *json, const struct region_tables *tables);
void print_region_difference_json(struct json *json, const struct region_tables *old,
				  const struct region_tables *new);

/* A line for each figure of each region. */
void print_regions_csv(FILE *out, const struct region_tables *tables);
void print_region_difference_csv(FILE *out, const struct region_tables *old,
				 const struct region_tables *new);

#endif
