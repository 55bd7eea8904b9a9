/* SPDX-License-Identifier: BSD-3-Clause */
/* The code that time samples interrupted: where to read it, and what has been learnt from it. */
#ifndef EVFIT_SAMPLE_PLANS_H
#define EVFIT_SAMPLE_PLANS_H

#include "access/access.h"

struct plans;

/* Unless it `follows_tasks`, it reads only live processes. NULL when out of memory. */
struct plans *plans_new(enum instruction_set set, bool follows_tasks);
void plans_free(struct plans *plans);
void plans_learn_process(struct plans *plans, uint32_t pid);

/* These two are safe in a signal handler, but may change errno. */
void plans_follow(struct plans *plans, const struct evfit_task_record *task);
/* The plan for a sample's instruction, until the next call; NULL if the code cannot be had. */
const struct access_plan *plans_find(struct plans *plans, const struct evfit_sample *sample);

#endif
