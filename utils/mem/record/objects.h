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
	struct table places, numbers;
	struct table parts; /* by occupant: its object, and what it adds to the size */
	uint64_t place_count;
};

/* These return the numbers by which samples refer to them. */
uint64_t objects_number(struct objects *objects, const struct occupant *occupant);
/* `caller` is where the function at `code` will return to, less 1; its module may be NULL. */
uint64_t objects_place(struct objects *objects, struct code code, struct code caller);
/* Writes what is known only at the end, and frees the rest. */
void objects_finish(struct objects *objects);

#endif
