/* SPDX-License-Identifier: BSD-3-Clause */
/* The instructions that ran just before the interrupt. */
#ifndef EVFIT_ACCESS_PATH_H
#define EVFIT_ACCESS_PATH_H

#include "access/code.h"

enum {
	PATH_LENGTH = 48,
};

struct path {
	/* The interrupted instruction, which has not run yet, and then backwards from it. */
	int16_t positions[PATH_LENGTH];
	int length;
	int sure;   /* so many come before any place where two ways join */
	int likely; /* up to here the ways at the joins are those of a loop */
};

/*
 * If just two ways meet at the first join, `other` takes the less usual one. Otherwise its length
 * is 0. Then `sure_unless_other` tells how much of `usual` is sure once `other` is ruled out.
 */
struct paths {
	struct path usual;
	struct path other;
	int sure_unless_other;
};

void paths_find(const struct code *code, struct paths *paths);
/* Extends a path backwards out of its loops, towards the start of the function. */
void path_to_entry(const struct code *code, struct path *path);

#endif
