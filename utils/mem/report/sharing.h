/* SPDX-License-Identifier: BSD-3-Clause */
/* Finds the cache lines that threads contend for. */
#ifndef MEM_SHARING_H
#define MEM_SHARING_H

#include "profile.h"

/* What one thread does to some bytes of a line, from one place. */
struct shared_access {
	struct tally tally;
	const struct object *object;
	const struct place *place;
	uint64_t thread, offset, size;
	uint64_t byte; /* the offset in the line */
	uint64_t stores;
};

/* One line, in all the processes that contend for it alike. */
struct sharing {
	struct tally tally;
	const struct object *object;	      /* that has most of the time */
	uint64_t offset;		      /* the lowest that is used */
	bool is_true;			      /* the threads use the same bytes */
	ARRAY(struct shared_access) accesses; /* heaviest first */
};

struct contention;

/* Follows the samples of one input, in order of time. */
struct contention *contention_begin(const struct input *input);
void contention_add(struct contention *contention, const struct sample_record *sample);
/* Adds the lines that cost enough to the profile. */
void contention_end(struct contention *contention, struct profile *profile);

/* Once all inputs are in. */
void sharing_sort(struct profile *profile);
void sharing_free(struct profile *profile);

#endif
