/* SPDX-License-Identifier: BSD-3-Clause */
/* What a reader must know about an open event before trusting its count. */
#include "machine/pmu_terms.h"
#include "policy/policy.h"

#define ARM_COMMON_EVENTS 0x40

/* Arm's driver takes any code, and sysfs names the common events that the core implements. */
static bool is_unimplemented_arm_event(const struct fit *fit)
{
	const uint64_t code = fit->attr.config;

	return fit_served_by(fit, PMU_CORE) && evfit_cpu()->vendor == EVFIT_VENDOR_ARM &&
	       (fit->attr.type == PERF_TYPE_RAW || fit->attr.type == fit->pmu->id.type) &&
	       code < ARM_COMMON_EVENTS && !core_lists_event(code, code) &&
	       core_lists_event(0, ARM_COMMON_EVENTS - 1);
}

void policy_each_note(const struct request *request, const struct fit *fit, remark_visitor *visit,
		      void *argument)
{
	const struct perf_event_attr *attr = &fit->attr;
	const bool filtered = attr->exclude_user || attr->exclude_kernel;

	if (fit_is_clock(fit) && filtered)
		visit("clock-ignores-domain",
		      "a clock counts user and kernel time alike; the domain filters only its "
		      "samples",
		      argument);
	if (fit_is_software(fit) && attr->precise_ip)
		visit("software-is-exact",
		      "a software event has no skid, so precision changes nothing", argument);
	if (request->whole_cpu)
		visit("whole-machine",
		      "counts for every task on its CPUs: this PMU cannot follow one", argument);
	else if (fit->pid >= 0 && fit->cpu >= 0 && !request->sampled)
		visit("one-cpu", "counts only while the task is on its CPU, and is not scaled up",
		      argument);
	if (fit->pmu != request->pmu)
		return; /* it only samples, and a plain counter gives the value */
	if (fit_served_by(fit, PMU_IBS) || fit_served_by(fit, PMU_CPUM_SF))
		visit("counts-by-period", "the count advances a whole period at a time", argument);
	if (fit_served_by(fit, PMU_IBS) && filtered)
		visit("ibs-ignores-domain",
		      "IBS counts user and kernel mode alike; the domain filters only its samples",
		      argument);
	if (is_unimplemented_arm_event(fit))
		visit("not-implemented",
		      "the kernel does not list this event for this core; it may read 0", argument);
}
