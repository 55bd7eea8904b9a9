/* SPDX-License-Identifier: BSD-3-Clause */
/* Puts a profile's objects in order, once all samples are in. */
#ifndef MEM_RANKING_H
#define MEM_RANKING_H

#include "profile.h"

/* Settles what counts as a sample, sorts, and tells namesakes apart. */
void rank_objects(struct profile *profile);

/* An object's weight over the inputs. */
struct spread {
	double lowest, highest;
	const struct input *busiest;
};

struct spread spread_of(const struct profile *profile, const struct object *object);
/* 0 of nothing. */
double percent(double part, double whole);

#endif
