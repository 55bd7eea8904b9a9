// SPDX-License-Identifier: BSD-3-Clause
// What the test process holds, and its files and children.
#ifndef CTESTS_PROCESS_H
#define CTESTS_PROCESS_H

#include <sys/types.h>

int count_perf_descriptors(void);
int count_perf_mappings(void);

// Writes a file in test_directory() and returns its path, which lasts until the next call.
const char *write_test_file(const char *name, const char *text);

// The whole file as a string, which the caller frees.
char *read_file(const char *path);

// Runs `body` in a forked child. await_success() fails the case unless it got to its end.
pid_t start_child(void (*body)(void));
void await_success(pid_t child);

// The exit status, or 128 and the number of the signal that ended the child.
int await_status(pid_t child);

// Runs a program, found through PATH, and returns its exit status. *output gets what it wrote to
// stdout and stderr; the caller frees it.
int run_program(const char *const argv[], char **output);

// Keeps the calling thread on one CPU.
void pin_to_cpu(int cpu);

// The number of the nth CPU that this process was allowed at the first call; skips if it has none.
int allowed_cpu(int nth);

#endif
