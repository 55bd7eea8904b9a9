/* SPDX-License-Identifier: BSD-3-Clause */
/* What the name of a memory event asks for. */
#ifndef EVFIT_SAMPLE_SPEC_H
#define EVFIT_SAMPLE_SPEC_H

#include <stdint.h>

/* With the first touches and the recording, which take about 5%, a run is under 10% slower. */
#define DEFAULT_BUDGET_PERCENT 2U

enum memory_kind {
	MEMORY_LOADS,
	MEMORY_STORES,
	MEMORY_FAULTS,
	MEMORY_SAMPLES,
};

/* A number that the name does not give is 0. */
struct spec {
	enum memory_kind kind;
	uint64_t period;
	uint64_t ldlat;
	uint64_t budget; /* percent of CPU time for re-arming */
};

int spec_parse(const char *name, struct spec *spec);

#endif
