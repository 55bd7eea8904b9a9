/* SPDX-License-Identifier: BSD-3-Clause */
/* Shows a measurement: in perf stat's layout, or as JSON. */
#ifndef UTILS_STAT_OUTPUT_H
#define UTILS_STAT_OUTPUT_H

#include <stdio.h>

#include "measurement.h"

void print_stat_text(FILE *out, const struct measurement *measurement);
void print_stat_json(FILE *out, const struct measurement *measurement);

#endif
