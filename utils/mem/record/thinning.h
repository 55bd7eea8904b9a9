/* SPDX-License-Identifier: BSD-3-Clause */
/* Keeps a sample file small. A sample that is kept stands for those that were passed over. */
#ifndef MEM_THINNING_H
#define MEM_THINNING_H

#include "evfit.h"

struct thinned_source {
	uint64_t gap;	 /* the next sample to be kept stands for this many */
	uint64_t passed; /* of that gap, so far */
	double spent;	 /* of its allowance, in samples */
	uint64_t time;	 /* up to which the allowance was renewed */
};

/* All zeroes are the start of a run. */
struct thinning {
	struct thinned_source ticks, faults, hardware;
};

/* Whether to keep the sample, whose period then grows by what it stands for. */
bool thinning_keeps(struct thinning *thinning, struct evfit_sample *sample, uint64_t file_size);

#endif
