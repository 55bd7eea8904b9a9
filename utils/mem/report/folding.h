/* SPDX-License-Identifier: BSD-3-Clause */
/* Makes one object of the loader's and the C library's small ones. */
#ifndef MEM_FOLDING_H
#define MEM_FOLDING_H

#include "profile.h"

/* Between the two passes. */
void fold_small_objects(struct profile *profile);

#endif
