/* SPDX-License-Identifier: BSD-3-Clause */
/* A request: one kernel event as the user's words describe it, and which of them are binding. */
#ifndef EVFIT_BASE_REQUEST_H
#define EVFIT_BASE_REQUEST_H

#include <stdbool.h>
#include <stdint.h>

#include "base/linux_abi.h"

#define PRECISE_MAX 3U
/* A generic event names its core type in the high half of config. */
#define EXTENDED_TYPE_SHIFT 32

/* What the user wrote, which the policy never changes. */
enum pin {
	PIN_DOMAIN = 1 << 0,
	PIN_GUEST = 1 << 1,
	PIN_PRECISE = 1 << 2, /* without it, attr.precise_ip is only the highest level to try */
};

struct pmu;

struct request {
	struct perf_event_attr attr;
	const struct pmu *pmu; /* NULL where sysfs shows none */
	int32_t cpu;	       /* -1 unless the event itself names one */
	uint8_t pins;	       /* enum pin */
	uint8_t min_precise;   /* the lowest level at which the event means anything */
	bool whole_cpu;	       /* the PMU cannot follow a task */
	bool kernel_only;      /* it never fires in user mode */
	bool gauge;	       /* it reads a level, such as a temperature, and does not count */
	bool sampled;	       /* someone takes its samples, so its period matters */
};

/* Where a request is to be opened. */
struct target {
	int32_t pid;
	int32_t cpu;
	uint32_t domain; /* enum evfit_domain, never 0 */
	bool inherit;
	bool on_exec;
	bool user_read; /* the counted thread would like to read it without a system call */
};

#endif
