/* SPDX-License-Identifier: BSD-3-Clause */
/* How the time of each object changed between two runs. */
#ifndef MEM_DIFFERENCE_H
#define MEM_DIFFERENCE_H

#include "profile.h"

/* In nanoseconds. */
struct change {
	const char *name, *label;
	const struct object *old, *new; /* NULL where the run has none */
	double before, after;
	double noise; /* a change of this much tells nothing */
};

struct difference {
	const struct profile *old, *new;
	struct change total, unexplained;
	struct change kernel;	      /* its name is NULL unless both runs tell */
	ARRAY(struct change) objects; /* the greatest change first */
};

/* Both must be ranked by time. */
struct difference difference_between(const struct profile *old, const struct profile *new);
void difference_free(struct difference *difference);
bool is_within_noise(const struct change *change);

#endif
