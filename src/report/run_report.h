/* SPDX-License-Identifier: BSD-3-Clause */
/* The run report: with EVFIT_REPORT=DIR, one JSON file of what this process really measured. */
#ifndef EVFIT_REPORT_RUN_REPORT_H
#define EVFIT_REPORT_RUN_REPORT_H

#include "base/json.h"
#include "evfit.h"

/* Adds members to the report's outermost object, each time that it is written. */
typedef void report_section(struct json *json);
void report_add_section(report_section *print);

#endif
