// SPDX-License-Identifier: BSD-3-Clause
// What a simulated event counts for each page fault that a program takes in user mode.
#ifndef SIM_WEIGHTS_H
#define SIM_WEIGHTS_H

/* In user mode. The kernel does SIM_KERNEL times as much, so both together give SIM_ALL times. */
enum {
	SIM_CYCLES = 2000,
	SIM_INSTRUCTIONS = 3000,
	SIM_CACHE_REFERENCES = 400,
	SIM_CACHE_MISSES = 50,
	SIM_BRANCHES = 600,
	SIM_BRANCH_MISSES = 30,
	SIM_BUS_CYCLES = 100,
	SIM_FRONTEND_STALLS = 700,
	SIM_BACKEND_STALLS = 800,
	SIM_REF_CYCLES = 1500,

	SIM_KERNEL = 2,
	SIM_ALL = 1 + SIM_KERNEL,

	/* The length of each of the `smis` interrupts that come with a page fault. */
	SIM_SMI_CYCLES = 300
};

/* Any other raw event that is not among its PMU's .weights, and a generic cache event. */
#define SIM_RAW(code) (10LL * (1 + ((code)&0xff) + ((code) >> 8 & 0xff)))
#define SIM_CACHE(cache, op, miss) (10LL * (1 + (cache)) + 100LL * (op) + ((miss) ? 0 : 1000))

/* An s390 counter other than cycles and instructions, in all states together. */
#define SIM_CPUMF(counter) ((counter) < 32 ? 10000LL * (counter) : (long long)(counter))

#endif
