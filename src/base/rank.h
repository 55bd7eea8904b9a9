/* SPDX-License-Identifier: BSD-3-Clause */
/* The process's place in a parallel job, as its launcher tells it. */
#ifndef EVFIT_BASE_RANK_H
#define EVFIT_BASE_RANK_H

#include <stdbool.h>
#include <stdint.h>

/* -1 outside a job. */
long job_rank(void);
/* False outside a job, in a job of one rank, and in a batch script before it launches any. */
bool job_has_other_ranks(void);
/*
 * Whether this process is the one on its node to count what belongs to the whole machine, such as
 * memory traffic and energy. Where the launcher tells no rank within the node, all say so.
 */
bool counts_for_node(void);
/* The same in every rank of a job. Some launchers give all their jobs the same. */
uint64_t job_identity(void);

#endif
