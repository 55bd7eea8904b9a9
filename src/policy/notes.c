/* SPDX-License-Identifier: BSD-3-Clause */
/* What a reader must know about an open event before trusting its count. */
#include "policy/policy.h"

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
		visit("one-cpu", "counts only while the task is on its CPU", argument);
	if (fit->pmu != request->pmu)
		return; /* it only samples, and a plain counter gives the value */
	if (fit_served_by(fit, PMU_IBS) || fit_served_by(fit, PMU_CPUM_SF))
		visit("counts-by-period", "the count advances a whole period at a time", argument);
	if (fit_served_by(fit, PMU_IBS) && filtered)
		visit("ibs-ignores-domain",
		      "IBS counts user and kernel mode alike; the domain filters only its samples",
		      argument);
}
