/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Turns a failed search into a cause and a fix. The kernel's errno says little, so each suspect
 * relaxes one thing in the request: if it then opens, that was the cause.
 */
#include "policy/diagnose.h"

#include <errno.h>
#include <string.h>

#include "base/text.h"
#include "machine/pmu.h"
#include "policy/access.h"
#include "policy/kernel.h"

struct inquiry {
	const struct request *request;
	const struct target *target;
	const struct outcome *failure;
};

static const char *pmu_name(const struct fit *fit)
{
	return fit->pmu ? fit->pmu->id.name : "that serves it";
}

static bool opens(const struct inquiry *inquiry, const struct request *relaxed)
{
	return search(relaxed, inquiry->target, inquiry->failure->fit.attr.precise_ip).error == 0;
}

static int suspect_precision(const struct inquiry *inquiry)
{
	const struct fit *fit = &inquiry->failure->fit;
	const bool on_ibs = fit_served_by(fit, PMU_IBS);
	const uint32_t wanted = fit->attr.precise_ip;
	uint32_t best = wanted;

	do {
		if (best == 0)
			return EVFIT_OK;
	} while (search(inquiry->request, inquiry->target, --best).error != 0);
	if (on_ibs && best == 0 && inquiry->failure->error == EINVAL &&
	    (fit->attr.exclude_kernel || fit->attr.exclude_user) &&
	    !pmu_has(fit->pmu, "format/swfilt"))
		return evfit_refuse(
			EVFIT_EUNSUPPORTED,
			"write :P to keep the domain, or :ukpp to keep the precision (which "
			"needs perf_event_paranoid 1 or less), or run a kernel with swfilt",
			"AMD's IBS gives the precision, and without swfilt it cannot keep "
			"to user or kernel mode");
	if (best < inquiry->request->min_precise)
		return evfit_refuse(
			EVFIT_EUNSUPPORTED, "run where the PMU has PEBS",
			"this event needs precise sampling, which this PMU does not grant");
	return evfit_refuse(EVFIT_EUNSUPPORTED, "write :P for the best precision available",
			    "precision %u is refused: this event gets at most %u here%s", wanted,
			    best,
			    on_ibs && best == 0 ? " (IBS serves only cycles and r00c1, and before "
						  "Linux 6.2 only whole CPUs)"
						: "");
}

static int suspect_sampling(const struct inquiry *inquiry)
{
	const struct perf_event_attr *attr = &inquiry->request->attr;
	struct request relaxed = *inquiry->request;

	relaxed.sampled = false;
	relaxed.attr.sample_period = 0;
	relaxed.attr.freq = 0;
	if (!attr->sample_period || !opens(inquiry, &relaxed))
		return EVFIT_OK;
	/* Unlike other PMUs, cpum_sf holds a fixed period against the rate limit at the open. */
	if (fit_served_by(&inquiry->failure->fit, PMU_CPUM_SF) && inquiry->failure->error == EINVAL)
		return evfit_refuse(
			EVFIT_EUNSUPPORTED,
			"sample less often, or raise sysctl kernel.perf_event_max_sample_rate",
			"the sampling facility would pass the kernel's limit on samples a second");
	return evfit_refuse(EVFIT_EUNSUPPORTED, "sample another event, such as task-clock",
			    "the PMU %s counts this event, but cannot sample it at the %s %llu",
			    pmu_name(&inquiry->failure->fit), attr->freq ? "frequency" : "period",
			    (unsigned long long)attr->sample_period);
}

static int suspect_guest_filter(const struct inquiry *inquiry)
{
	struct request relaxed = *inquiry->request;

	relaxed.pins &= (uint8_t)~PIN_GUEST;
	relaxed.attr.exclude_guest = 0;
	relaxed.attr.exclude_host = 0;
	if (!(inquiry->request->pins & PIN_GUEST) || !opens(inquiry, &relaxed))
		return EVFIT_OK;
	return evfit_refuse(
		EVFIT_EUNSUPPORTED, "leave out the modifiers G, H, mg and mh",
		"this kernel or the PMU %s refuses exclude_guest=%u with exclude_host=%u",
		pmu_name(&inquiry->failure->fit), inquiry->request->attr.exclude_guest,
		inquiry->request->attr.exclude_host);
}

static struct request in_every_mode(const struct request *request)
{
	struct request relaxed = *request;

	relaxed.pins |= PIN_DOMAIN;
	relaxed.attr.exclude_user = 0;
	relaxed.attr.exclude_kernel = 0;
	relaxed.attr.exclude_hv = 0;
	return relaxed;
}

static int suspect_domain(const struct inquiry *inquiry)
{
	const struct fit *fit = &inquiry->failure->fit;
	const struct request relaxed = in_every_mode(inquiry->request);
	int error;

	if (fit_is_software(fit) || !fit->pmu || inquiry->failure->error == ENOENT ||
	    (!fit->attr.exclude_user && !fit->attr.exclude_kernel))
		return EVFIT_OK;
	error = search(&relaxed, inquiry->target, fit->attr.precise_ip).error;
	if (error == 0)
		return evfit_refuse(EVFIT_EUNSUPPORTED,
				    "leave the domain at its default, or write :uk",
				    "the PMU %s cannot tell user from kernel mode for this event",
				    pmu_name(fit));
	/* A core PMU can filter, so there a denial only hides the real fault. */
	if (error != EACCES || fit->pmu->kind == PMU_CORE)
		return EVFIT_OK;
	if (fit->pid == -1)
		return refuse_denied(fit, false);
	return evfit_refuse(EVFIT_EPERMISSION, FIX_KERNEL_ACCESS,
			    "the PMU %s cannot leave the kernel out of this event%s, and "
			    "perf_event_paranoid %d does not let this user count there",
			    pmu_name(fit), fit->pmu->kind == PMU_IBS ? " without swfilt" : "",
			    evfit_settings().paranoid);
}

static int suspect_task(const struct inquiry *inquiry)
{
	const struct fit *fit = &inquiry->failure->fit;
	/* Such a PMU often refuses the exclude bits as well. */
	const struct request relaxed = in_every_mode(inquiry->request);
	struct target whole_cpu = *inquiry->target;

	whole_cpu.pid = -1;
	whole_cpu.cpu = sched_getcpu();
	if (fit->pid == -1 || search(&relaxed, &whole_cpu, fit->attr.precise_ip).error != 0)
		return EVFIT_OK;
	return evfit_refuse(EVFIT_EUNSUPPORTED, "count all tasks on a CPU, and not one task",
			    "on this kernel the PMU %s counts whole CPUs, not tasks",
			    pmu_name(fit));
}

/* The driver judges an event before the kernel asks whether this user may count a whole CPU. */
static int suspect_ibs_on_cpus(const struct inquiry *inquiry)
{
	struct fit fit = inquiry->failure->fit;

	/* Where kernel mode is denied, that denial comes before the driver's word. */
	if (fit.pid == -1 || !fit_served_by(&fit, PMU_IBS) || kernel_try_target(0, -1, true) != 0)
		return EVFIT_OK;
	fit.pid = -1;
	fit.cpu = sched_getcpu();
	fit.attr.exclude_user = fit.attr.exclude_kernel = fit.attr.exclude_hv = 0;
	fit.attr.exclude_guest = 0;
	if (kernel_try(&fit) != EACCES)
		return EVFIT_OK;
	return evfit_refuse(EVFIT_EPERMISSION, FIX_CPU_ACCESS,
			    "on this kernel the PMU %s counts only whole CPUs, which "
			    "perf_event_paranoid %d does not allow",
			    pmu_name(&fit), evfit_settings().paranoid);
}

static int suspect_cpu(const struct inquiry *inquiry)
{
	struct request relaxed = *inquiry->request;

	relaxed.cpu = -1;
	if (inquiry->request->cpu < 0 || !opens(inquiry, &relaxed))
		return EVFIT_OK;
	return evfit_refuse(EVFIT_EINVALID, "choose one from /sys/devices/system/cpu/online",
			    "there is no CPU %d, or it is offline or of another core type",
			    inquiry->request->cpu);
}

static int refuse_event(const struct fit *fit, int error)
{
	if (fit->attr.type == PERF_TYPE_BREAKPOINT && error != ENOENT)
		return evfit_refuse(
			EVFIT_EUNSUPPORTED,
			"give an aligned user address, a length of 1, 2, 4 or 8, and w, rw or x",
			"the debug registers cannot watch this: %s", strerror(error));
	if (error == E2BIG)
		return evfit_refuse(
			EVFIT_EUNSUPPORTED, "leave out its newer terms, or run a newer kernel",
			"this event sets a field of perf_event_attr that this kernel lacks");
	if (!fit->pmu && pmu_count() > 0)
		return evfit_refuse(EVFIT_ENOPMU, "choose an event from `evfit list`",
				    "this kernel has no PMU of type %u", fit->attr.type);
	return evfit_refuse(EVFIT_EUNKNOWN, "choose an event from `evfit list`",
			    "the PMU %s does not have this event (%s)", pmu_name(fit),
			    strerror(error));
}

int diagnose(const struct request *request, const struct target *target,
	     const struct outcome *failure)
{
	static int (*const suspects[])(const struct inquiry *) = {
		suspect_precision, suspect_sampling, suspect_guest_filter, suspect_cpu,
		suspect_domain,	   suspect_task,     suspect_ibs_on_cpus,
	};
	const struct inquiry inquiry = { request, target, failure };
	const int error = failure->error;
	int status = EVFIT_OK;

	if (is_shortage(error))
		return refuse_shortage(&failure->fit, error);
	if (error == EACCES || error == EPERM || error == ENOSYS)
		return refuse_denied(&failure->fit, request->kernel_only);
	for (size_t i = 0; status == EVFIT_OK && i < ARRAY_SIZE(suspects); i++)
		status = suspects[i](&inquiry);
	return status != EVFIT_OK ? status : refuse_event(&failure->fit, error);
}

static bool watchdog_competes(const struct fit *fit)
{
	return fit_served_by(fit, PMU_CORE) && evfit_settings().watchdog_counters > 0;
}

int refuse_crowded(const struct fit *fit)
{
	if (watchdog_competes(fit))
		return evfit_refuse(
			EVFIT_ECONFLICT,
			"use fewer events, multiplex the set, or free a counter with "
			"sysctl kernel.nmi_watchdog=0",
			"no free counter: the PMU %s cannot count this together with the "
			"set's other events, while the NMI watchdog holds one",
			pmu_name(fit));
	return evfit_refuse(EVFIT_ECONFLICT, "use fewer events, or multiplex the set",
			    "no free counter: the PMU %s cannot count this together with the set's "
			    "other events",
			    pmu_name(fit));
}

int refuse_busy(const struct fit *fit)
{
	if (watchdog_competes(fit))
		return evfit_refuse(
			EVFIT_ECONFLICT,
			"stop the other user, or free a counter with sysctl "
			"kernel.nmi_watchdog=0",
			"no free counter: the PMU %s is busy with the NMI watchdog, or with "
			"another user such as a monitoring daemon or `perf -a`",
			pmu_name(fit));
	return evfit_refuse(EVFIT_ECONFLICT, "stop the other user, and try again",
			    "no free counter: the PMU %s is busy with another user, such as a "
			    "monitoring daemon or `perf -a`",
			    pmu_name(fit));
}
