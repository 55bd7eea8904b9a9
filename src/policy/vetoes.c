/* SPDX-License-Identifier: BSD-3-Clause */
/* Forms that the kernel would take, or refuse obscurely, and that would give a wrong number. */
#include "policy/vetoes.h"

#include "base/text.h"
#include "policy/arm.h"
#include "policy/cpumf.h"

#define CLOCK_PERIOD_MIN 10000U /* nanoseconds; the kernel lengthens a shorter one */
#define IBS_PERIOD_MIN 144U

bool honours_precision(const struct request *request)
{
	const struct pmu *pmu = request->pmu;
	enum evfit_vendor vendor;

	if (!pmu || pmu->kind != PMU_CORE)
		return false;
	vendor = evfit_cpu()->vendor;
	return vendor == EVFIT_VENDOR_INTEL || vendor == EVFIT_VENDOR_AMD ||
	       pmu_has(pmu, "caps/max_precise");
}

static int veto_missing_pmu(const struct request *request, const struct fit *fit)
{
	return request->pmu || fit_is_software(fit) ? EVFIT_OK : evfit_require_core_pmu();
}

static int veto_offline(const struct request *request, const struct fit *fit)
{
	(void)request;
	if (!fit_served_by(fit, PMU_OFFLINE))
		return EVFIT_OK;
	return evfit_refuse(EVFIT_ENOPMU, "choose an event from `evfit list`",
			    "no core of the PMU %s is online", fit->pmu->id.name);
}

/* The kernel would add up the levels that each task saw. */
static int veto_inherited_gauge(const struct request *request, const struct fit *fit)
{
	if (!request->gauge || !fit->attr.inherit)
		return EVFIT_OK;
	return evfit_refuse(EVFIT_EUNSUPPORTED, "read it for one thread, or for a CPU",
			    "this event is a level and not a count, so it has no sum over threads "
			    "and children");
}

static int veto_spe(const struct request *request, const struct fit *fit)
{
	(void)request;
	if (!fit_served_by(fit, PMU_SPE))
		return EVFIT_OK;
	return evfit_refuse(
		EVFIT_EUNSUPPORTED, "use MEM_TIME, which needs no sampling hardware",
		"Arm SPE counts nothing: it writes packets, which evfit does not yet decode");
}

static int veto_empty_domain(const struct request *request, const struct fit *fit)
{
	const struct perf_event_attr *attr = &fit->attr;
	enum evfit_vendor vendor;

	if (request->kernel_only && attr->exclude_kernel)
		return evfit_refuse(
			EVFIT_EUNSUPPORTED, "leave out :u, or write :k",
			"this event fires only in the kernel, so in user mode it would read 0");
	if (!attr->exclude_user || !attr->exclude_kernel)
		return EVFIT_OK;
	vendor = evfit_cpu()->vendor;
	if (fit_served_by(fit, PMU_CORE) &&
	    (vendor == EVFIT_VENDOR_POWER || vendor == EVFIT_VENDOR_ARM))
		return EVFIT_OK;
	return evfit_refuse(EVFIT_EUNSUPPORTED, "count user or kernel mode too; H is for the host",
			    "this event has no hypervisor mode here, so it would read 0");
}

static int veto_precision(const struct request *request, const struct fit *fit)
{
	const uint32_t level = fit->attr.precise_ip;

	if (level < request->min_precise)
		return evfit_refuse(EVFIT_EUNSUPPORTED, "leave the precision out, or write :pp",
				    "this event counts nothing unless it is precise");
	if (level == 0 || honours_precision(request) || fit_is_software(fit) ||
	    fit_served_by(fit, PMU_IBS))
		return EVFIT_OK;
	return evfit_refuse(EVFIT_EUNSUPPORTED, "write :P for the best precision available",
			    "this PMU has no precise sampling, and would ignore precision %u",
			    level);
}

static int veto_short_period(const struct request *request, const struct fit *fit)
{
	const struct perf_event_attr *attr = &fit->attr;
	const bool is_clock = fit_is_clock(fit);
	const uint32_t least = is_clock ? CLOCK_PERIOD_MIN : IBS_PERIOD_MIN;

	if (!(is_clock || fit_served_by(fit, PMU_IBS)) || attr->freq || attr->sample_period == 0 ||
	    attr->sample_period >= least)
		return EVFIT_OK;
	return evfit_refuse(EVFIT_EUNSUPPORTED, "choose a longer period",
			    "the period %llu is below the least that %s keeps to, which is %u",
			    (unsigned long long)request->attr.sample_period,
			    is_clock ? "a clock" : "IBS", least);
}

int veto(const struct request *request, const struct fit *fit)
{
	static int (*const vetoes[])(const struct request *, const struct fit *) = {
		veto_missing_pmu,  veto_offline,      veto_inherited_gauge,
		veto_spe,	   veto_empty_domain, veto_precision,
		veto_short_period, veto_cpumf,	      veto_arm,
	};
	int status = EVFIT_OK;

	for (size_t i = 0; status == EVFIT_OK && i < ARRAY_SIZE(vetoes); i++)
		status = vetoes[i](request, fit);
	return status;
}
