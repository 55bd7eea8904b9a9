/* SPDX-License-Identifier: BSD-3-Clause */
/* Puts a profile's objects, lines and regions in order, once all samples are in. */
#ifndef MEM_RANKING_H
#define MEM_RANKING_H

#include "profile.h"

/* Also drops what has no samples, names the objects, and adds the notes that follow from all this.
 */
void rank_profile(struct profile *profile);

/* An object's weight over the inputs. */
struct spread {
	double lowest, highest;
	const struct input *busiest;
};

struct spread spread_of(const struct profile *profile, const struct object *object);

#endif
