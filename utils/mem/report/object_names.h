/* SPDX-License-Identifier: BSD-3-Clause */
/* Gives each of a profile's objects a name that tells it from the others. */
#ifndef MEM_OBJECT_NAMES_H
#define MEM_OBJECT_NAMES_H

#include "profile.h"

/* Sets each object's name, which is whole, and its label, which is for people. */
void name_objects(struct profile *profile);

#endif
