/* SPDX-License-Identifier: BSD-3-Clause */
/* Finds which objects are arrays of structures, and writes their types. */
#ifndef MEM_LAYOUTS_H
#define MEM_LAYOUTS_H

#include "processes.h"
#include "writer.h"

struct layouts;

/* Without libdw these do nothing. */
struct layouts *layouts_new(struct writer *writer);
/* Takes a sample with an exact address, after the object of this number has been written. */
void layouts_see(struct layouts *layouts, const struct evfit_sample *sample, struct code code,
		 const struct occupant *occupant, uint64_t number);
/* Writes those that only the samples' registers tell. Call it while the modules last. */
void layouts_finish(struct layouts *layouts);

#endif
