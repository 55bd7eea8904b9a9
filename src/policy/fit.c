/* SPDX-License-Identifier: BSD-3-Clause */
/* What kind of event a form is. */
#include "policy/policy.h"

bool fit_is_software(const struct fit *fit)
{
	return fit->attr.type == PERF_TYPE_SOFTWARE || fit->attr.type == PERF_TYPE_TRACEPOINT ||
	       fit->attr.type == PERF_TYPE_BREAKPOINT;
}

bool fit_is_raw(const struct fit *fit)
{
	return fit->pmu && (fit->attr.type == fit->pmu->id.type || fit->attr.type == PERF_TYPE_RAW);
}

bool fit_is_clock(const struct fit *fit)
{
	return fit->attr.type == PERF_TYPE_SOFTWARE &&
	       (fit->attr.config == PERF_COUNT_SW_CPU_CLOCK ||
		fit->attr.config == PERF_COUNT_SW_TASK_CLOCK);
}

/* A tracepoint's hit may count for many, and so bring more samples than the kernel allows. */
bool fit_may_be_throttled(const struct fit *fit)
{
	return !fit_is_software(fit) || fit_is_clock(fit) || fit->attr.type == PERF_TYPE_TRACEPOINT;
}

bool fit_served_by(const struct fit *fit, enum pmu_kind kind)
{
	return fit->pmu && fit->pmu->kind == kind;
}
