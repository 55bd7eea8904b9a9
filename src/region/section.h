/* SPDX-License-Identifier: BSD-3-Clause */
/* The regions' part of the run report. */
#ifndef EVFIT_REGION_SECTION_H
#define EVFIT_REGION_SECTION_H

#include "base/json.h"

void print_regions(struct json *json);

#endif
