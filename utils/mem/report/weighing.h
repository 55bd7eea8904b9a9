/* SPDX-License-Identifier: BSD-3-Clause */
/* The second pass over a sample file: adds each sample to all that it belongs to. */
#ifndef MEM_WEIGHING_H
#define MEM_WEIGHING_H

#include "profile.h"
#include "progress.h"

void weigh_input(struct profile *profile, struct input *input, struct progress *progress);

#endif
