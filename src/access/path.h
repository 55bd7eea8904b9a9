/* SPDX-License-Identifier: BSD-3-Clause */
/* The instructions that ran just before the interrupt. */
#ifndef EVFIT_ACCESS_PATH_H
#define EVFIT_ACCESS_PATH_H

#include "access/code.h"

enum {
	PATH_LENGTH = 28,
};

struct path {
	/* The interrupted instruction, which has not run yet, and then backwards from it. */
	int16_t positions[PATH_LENGTH];
	int length;
	int sure; /* so many lie before any place where two ways join; the rest is the likely way */
};

/*
 * If just two ways meet at the first join, `other` takes the less likely one. Otherwise its length
 * is 0. Then `sure_unless_other` tells how much of `likely` is sure once `other` is ruled out.
 */
struct paths {
	struct path likely;
	struct path other;
	int sure_unless_other;
};

void paths_find(const struct code *code, struct paths *paths);

#endif
