/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Re-arming for all samplers of this process. They share it, because a mapping can have only one
 * userfaultfd and a process has only one budget, however many of its threads are sampled.
 */
#ifndef EVFIT_SAMPLE_REARM_H
#define EVFIT_SAMPLE_REARM_H

#include "sample/family.h"
#include "sample/method.h"

/* The best method for this process alone, or with `others` for other processes too. */
int rearm_choose(bool others, const struct method **method);

/* Between these, after rearm_choose(), a sampler may take turns. The last to leave disarms. */
int rearm_join(void);
void rearm_leave(void);

/* What became of a process that the best method does not reach. */
enum rearm_shortfall {
	REARM_FELL_BACK = 1 << 0,
	REARM_UNREACHED = 1 << 1,
};

/*
 * These are safe in a signal handler. A turn returns its shortfalls, and is skipped while another
 * thread has one.
 */
uint32_t rearm_turn(const struct family *family, const struct method *best, int64_t percent);
/* How many pages all turns so far have armed. */
uint64_t rearm_total(void);

#endif
