/* SPDX-License-Identifier: BSD-3-Clause */
/* Lists of CPUs, and where a CPU is. */
#ifndef EVFIT_BASE_CPUS_H
#define EVFIT_BASE_CPUS_H

#include <sched.h>
#include <stdbool.h>
#include <stdint.h>

#define CPU_DIRECTORY "/sys/devices/system/cpu"

/* Parses a list such as "0-3,8". */
bool cpu_list_parse(const char *text, cpu_set_t *cpus);
/* Its socket's number, or -1 where sysfs does not tell. */
int32_t cpu_package(int cpu);

#endif
