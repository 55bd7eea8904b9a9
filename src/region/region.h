/* SPDX-License-Identifier: BSD-3-Clause */
/* A region of one thread, within one parent, and what its calls have added up to. */
#ifndef EVFIT_REGION_REGION_H
#define EVFIT_REGION_REGION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct region_key {
	const char *name;
	/* Of a worker's outermost region: the number of the main thread's innermost one. */
	size_t during;
};

struct region {
	struct region_key key; /* first, for tfind() */
	const char *path;      /* such as "outer/inner"; NULL for the root */
	struct region *parent;
	void *children;	     /* for tfind() */
	struct region *next; /* of the thread, in the order of their first calls */
	size_t number;	     /* in that order, from 1; the root is 0 */
	size_t depth;

	uint64_t calls;
	uint64_t unfinished; /* calls that were still open when their parent ended */
	bool open;
	bool inherited; /* the open call began in the process's parent */
	uint64_t lost;	/* of event_bit(): the events that some reading lacked */
	size_t threads; /* the most that a call covered */

	int64_t first_begin, last_end; /* they tell threads that ran together from those in turn */
	int64_t first_system_time, last_system_time; /* the thread's, at those two moments */

	size_t rows;	/* readings in each of these */
	int64_t *begun; /* at the beginning of the open call */
	int64_t *total;
};

/* Adds readings of zero. On failure the table is kept. */
bool grow_rows(int64_t **table, size_t rows, size_t wanted);
/* For a forked child: forgets all that was counted below a root, and keeps what is open. */
void regions_disown(struct region *root);
void regions_free(struct region *root);

#endif
