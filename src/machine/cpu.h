/* SPDX-License-Identifier: BSD-3-Clause */
/* The CPU's identity and, on s390, its measurement facility. evfit_cpu() gives this machine's. */
#ifndef EVFIT_MACHINE_CPU_H
#define EVFIT_MACHINE_CPU_H

#include "evfit_private.h"

/* From the text of /proc/cpuinfo. */
void cpu_parse(const char *cpuinfo, struct evfit_cpu *cpu);
/* From the text of /proc/service_levels. */
void cpumf_parse(const char *service_levels, struct evfit_cpumf *cpumf);

#endif
