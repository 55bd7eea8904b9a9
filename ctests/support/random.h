// SPDX-License-Identifier: BSD-3-Clause
// Repeatable random numbers for property tests.
#ifndef CTESTS_RANDOM_H
#define CTESTS_RANDOM_H

#include <stdint.h>

// Each case gets the same sequence on every machine; TEST_SEED=N picks another. One thread only.
uint64_t random_u64(void);

// A number from 0 to bound - 1.
uint32_t random_below(uint32_t bound);

#endif
