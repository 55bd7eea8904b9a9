/* SPDX-License-Identifier: BSD-3-Clause */
/* Chooses the instruction that an interrupted thread was waiting for. */
#ifndef EVFIT_ACCESS_BLAME_H
#define EVFIT_ACCESS_BLAME_H

#include "access/path.h"

/* Its index on the path, or NO_POSITION if the thread was not waiting for memory. */
int blame_access(const struct code *code, const struct path *path, bool frame);

#endif
