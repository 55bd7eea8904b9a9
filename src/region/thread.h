/* SPDX-License-Identifier: BSD-3-Clause */
/* A thread that opens regions, and how it takes a reading. */
#ifndef EVFIT_REGION_THREAD_H
#define EVFIT_REGION_THREAD_H

#include "region/reading.h"
#include "region/region.h"

/* In nanoseconds. */
struct cpu_times {
	int64_t own;
	int64_t others; /* of all other threads of the process */
};

struct thread {
	struct region *innermost; /* &root if none is open */
	uint32_t generation;	  /* of the process that it belongs to */
	size_t too_deep;	  /* open regions that were refused */
	bool counting;

	/* Its last reading: one row, or the team's table in the main thread of a team. */
	int64_t *now;
	size_t rows;
	struct gaps gaps;
	size_t threads; /* that the rows cover */

	struct source own;
	struct source node; /* the events that count the whole machine */
	bool opened;
	bool scaled; /* a count was an estimate, though the plan has no turns */

	pid_t id;
	bool is_main;
	clockid_t cpu_clock;
	struct cpu_times at_first_region;
	struct region root;
	struct region *last_made;
	size_t region_count;
	struct thread *next;
};

enum edge {
	AT_BEGIN,
	AT_END
};

/* The calling thread's, which is made at need. NULL with a refusal if memory runs out. */
struct thread *this_thread(void);
/* Fills thread->now and thread->gaps. */
int thread_read(struct thread *thread, enum edge edge);
/* Leaves the counters to others until the next reading. */
void thread_pause(struct thread *thread);

/* Hold region_lock for these. The threads of this process, ended ones too, by their first region.
 */
struct thread *first_thread(void);
bool thread_was_scaled(struct thread *thread);
/* For the main thread only: since its first region began. */
struct cpu_times thread_cpu_times(const struct thread *thread);

#endif
