/* SPDX-License-Identifier: BSD-3-Clause */
/* Reads presets, user events and metrics in the format of PAPI's papi_events.csv. */
#ifndef EVFIT_PRESET_CSV_H
#define EVFIT_PRESET_CSV_H

#include "preset/definition.h"

#define CSV_LINE_MAX 4096

/* Its texts last until the visitor returns. */
struct csv_row {
	unsigned int line;
	const char *fault;	      /* NULL, or why the rest must not be used */
	struct definition definition; /* with no name if the line is too broken to tell */
};

struct csv_reader {
	/* Whether a "CPU,name[,qualifier]" line selects this machine; the qualifier may be NULL. */
	bool (*applies)(const char *name, const char *qualifier, void *argument);
	void (*visit)(const struct csv_row *row, void *argument);
	void *argument;
	uint64_t (*hertz)(void); /* what # stands for in a formula; 0 if it is unknown */
};

/* Visits each definition for this machine, and each line that is none of the format's. */
void csv_read(const char *text, const struct csv_reader *reader);

#endif
