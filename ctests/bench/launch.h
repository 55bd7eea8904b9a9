/* SPDX-License-Identifier: BSD-3-Clause */
/* Runs one program on one library, and takes its figure. A negative result means there is none. */
#ifndef BENCH_LAUNCH_H
#define BENCH_LAUNCH_H

struct library {
	const char *prefix;  /* of a PAPI installation */
	const char *preload; /* or NULL */
};

/* The number that the program prints. */
double launch_for_figure(const struct library *library, char *const argv[]);
/* The system calls between its marks, divided by the number that it prints. */
double launch_for_calls(const struct library *library, char *const argv[]);
/* The CPU nanoseconds of papi_native_avail, for each event that it lists. */
double launch_listing(const struct library *library);

#endif
