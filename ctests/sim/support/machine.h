// SPDX-License-Identifier: BSD-3-Clause
// Puts a test case on a simulated machine, and looks at what it asked of the kernel.
#ifndef SIM_SUPPORT_MACHINE_H
#define SIM_SUPPORT_MACHINE_H

#include "../../support/papi_support.h"
#include "../change.h"
#include "../weights.h"

enum {
	PAGES = 1000
};

/* As on sim-run's command line: on_machine("skylake user=root"). Once a case, before PAPI. */
void on_machine(const char *description);

/* Skips the case unless the host's libpfm4 has tables for x86, and its CPU has rdpmc. */
void needs_x86_host(void);

int empty_set_on_cpu(int cpu);
/* Gives the code with which PAPI takes PAPI_GRN_SYS. */
int count_every_task(int set);

/* How many lines of the model's log have all these words: logged("open result=EINVAL"). */
int logged(const char *words);

/* The same, among the opens of events that are still open. */
int held(const char *words);

void clear_log(void);

/* Fails the case, showing the log, unless the condition on it holds. */
#define assert_log(condition) expect_log(condition, #condition, __FILE__, __LINE__)
void expect_log(bool holds, const char *condition, const char *file, int line);

#endif
