/* SPDX-License-Identifier: BSD-3-Clause */
/* Numbers objects and places, and writes each with its name when it first comes up. */
#ifndef MEM_OBJECTS_H
#define MEM_OBJECTS_H

#include "processes.h"
#include "writer.h"

/* Starts out zeroed, but for the first two. */
struct objects {
	struct writer *writer;
	struct processes *processes;
	struct table texts, places, numbers;
	uint64_t place_count;
};

/* These return the numbers by which samples refer to them. */
uint64_t objects_number(struct objects *objects, const struct occupant *occupant);
uint64_t objects_place(struct objects *objects, struct code code);
/* Writes what is known only at the end, and frees the rest. */
void objects_finish(struct objects *objects);

#endif
