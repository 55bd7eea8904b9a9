/* SPDX-License-Identifier: BSD-3-Clause */
/* What this process may count. It is judged by trial opens, never by its uid. */
#include "policy/access.h"

#include <errno.h>
#include <stdatomic.h>
#include <string.h>

#include "base/error.h"
#include "machine/pmu.h"
#include "policy/kernel.h"
#include "policy/memo.h"

#define EVERY_MODE (EVFIT_DOMAIN_USER | EVFIT_DOMAIN_KERNEL | EVFIT_DOMAIN_HYPERVISOR)
#define EVERY_FLAG (EVFIT_INHERIT | EVFIT_MULTIPLEX | EVFIT_ON_EXEC | EVFIT_ON_CPU)
#define ANY_THREAD (UINT64_C(1) << 21)

static atomic_int permitted; /* 0 until known */

static int refuse_everything(int error)
{
	const int32_t paranoid = evfit_settings().paranoid;

	if (is_shortage(error))
		return refuse_errno(error, "perf_event_open");
	if (error == EACCES && paranoid > 2)
		return evfit_refuse(EVFIT_EPERMISSION,
				    "sysctl kernel.perf_event_paranoid=2, or grant CAP_SYS_ADMIN",
				    "perf_event_paranoid is %d, which lets this user count nothing",
				    paranoid);
	if (error == EACCES)
		return evfit_refuse(
			EVFIT_EPERMISSION,
			"allow perf_event in the SELinux or AppArmor policy; see the audit log",
			"a security module denies perf_event_open, which "
			"perf_event_paranoid would allow");
	if (paranoid == EVFIT_SETTING_UNKNOWN && error == ENOSYS)
		return evfit_refuse(EVFIT_EFILTERED,
				    "run on a kernel built with CONFIG_PERF_EVENTS",
				    "this kernel has no perf_event_open");
	return evfit_refuse(EVFIT_EFILTERED,
			    "allow perf_event_open in the seccomp profile; with Docker, run the "
			    "container with --cap-add PERFMON",
			    "a syscall filter (seccomp) blocks perf_event_open: %s",
			    strerror(error));
}

static int probe_domains(void)
{
	int error = kernel_try_target(0, -1, true);

	if (error == 0)
		return EVERY_MODE;
	if (!is_shortage(error))
		error = kernel_try_target(0, -1, false);
	return error == 0 ? EVFIT_DOMAIN_USER : refuse_everything(error);
}

int evfit_permitted_domains(void)
{
	const int known = permitted;
	const int domains = known ? known : probe_domains();

	if (!known && domains > 0)
		permitted = domains;
	return domains;
}

void evfit_forget_probes(void)
{
	permitted = 0;
	memo_forget_all();
}

uint32_t evfit_default_domain(void)
{
	const struct pmu *core = pmu_core(0);

	/* Most s390 counters cannot leave the kernel out, and all should cover the same states. */
	if (core && core->kind == PMU_CPUM_CF && evfit_permitted_domains() == EVERY_MODE)
		return EVFIT_DOMAIN_USER | EVFIT_DOMAIN_KERNEL | EVFIT_DOMAIN_OPEN;
	return EVFIT_DOMAIN_USER | EVFIT_DOMAIN_OPEN;
}

/* Intel's AnyThread bit, for which the kernel asks as much as for a whole CPU. */
static bool counts_sibling_thread(const struct fit *fit)
{
	return fit->pmu && fit->pmu->kind == PMU_CORE && fit->attr.type == fit->pmu->id.type &&
	       (fit->attr.config & ANY_THREAD) && pmu_has(fit->pmu, "format/any");
}

int refuse_denied(const struct fit *fit, bool kernel_only)
{
	const int domains = probe_domains(); /* afresh: the process may have dropped privileges */
	const int32_t paranoid = evfit_settings().paranoid;

	if (domains < 0)
		return domains;
	if (fit->pid == -1 && kernel_try_target(-1, fit->cpu, false) != 0)
		return evfit_refuse(
			EVFIT_EPERMISSION, FIX_CPU_ACCESS,
			"this counts a whole CPU, which perf_event_paranoid %d does not allow",
			paranoid);
	if (counts_sibling_thread(fit) && kernel_try_target(-1, sched_getcpu(), false) != 0)
		return evfit_refuse(EVFIT_EPERMISSION, FIX_CPU_ACCESS,
				    "this counts both threads of a core (any=1), which "
				    "perf_event_paranoid %d does not allow",
				    paranoid);
	if (fit->pid > 0 && kernel_try_target(fit->pid, -1, false) != 0)
		return evfit_refuse(EVFIT_EPERMISSION, "run as its owner, or grant CAP_PERFMON",
				    "task %d belongs to another user, or may not be traced",
				    fit->pid);
	if (!fit->attr.exclude_kernel && !(domains & EVFIT_DOMAIN_KERNEL))
		return evfit_refuse(
			EVFIT_EPERMISSION,
			kernel_only ? FIX_KERNEL_ACCESS
				    : "count user mode only (:u), or " FIX_KERNEL_ACCESS,
			"%s, and perf_event_paranoid %d does not let this user count there",
			kernel_only ? "this event fires only in the kernel"
				    : "this takes in kernel mode",
			paranoid);
	return evfit_refuse(
		EVFIT_EPERMISSION,
		"run as root, or grant CAP_PERFMON; under kernel lockdown neither helps",
		"the kernel denies this event to this user (perf_event_paranoid is %d)", paranoid);
}

int refuse_shortage(const struct fit *fit, int error)
{
	if (error == ESRCH)
		return evfit_refuse(EVFIT_EINVALID, "attach to a task that is running",
				    "there is no task %d", fit->pid);
	if (error == ENOSPC && fit->attr.type == PERF_TYPE_BREAKPOINT)
		return evfit_refuse(EVFIT_ECONFLICT, "use fewer breakpoints, and no debugger's",
				    "no debug register is free");
	if (error == ENOSPC || error == EBUSY)
		return evfit_refuse(EVFIT_ECONFLICT,
				    "stop the other user of the PMU, and try again",
				    "no counter is free: the PMU is busy");
	return refuse_errno(error, "perf_event_open");
}

static int check_options(const struct evfit_options *options)
{
	const unsigned char *bytes = (const unsigned char *)options;
	const bool on_cpu = options->flags & EVFIT_ON_CPU;
	bool known = options->size >= sizeof(*options) &&
		     !(options->flags & ~(uint32_t)EVERY_FLAG) &&
		     !(options->domain & ~(uint32_t)(EVERY_MODE | EVFIT_DOMAIN_OPEN));

	/* A program built for a later release may pass more, if it leaves that at zero. */
	for (size_t i = sizeof(*options); known && i < options->size; i++)
		known = bytes[i] == 0;
	if (!known)
		return evfit_refuse(
			EVFIT_EINVALID, "zero the options, then set their size",
			"the options have a wrong size, or a part that this release lacks");
	if (options->pid < (on_cpu ? -1 : 0) || (on_cpu && options->cpu < 0))
		return evfit_refuse(EVFIT_EINVALID, "name a task, or a CPU with EVFIT_ON_CPU",
				    "task %d and CPU %d are no target", options->pid, options->cpu);
	return EVFIT_OK;
}

static int check_target(const struct target *target)
{
	const bool with_kernel =
		(target->domain & EVFIT_DOMAIN_KERNEL) && !(target->domain & EVFIT_DOMAIN_OPEN);
	const struct fit fit = { .attr.exclude_kernel = !with_kernel,
				 .pid = target->pid,
				 .cpu = target->cpu };
	int error;

	if (target->pid == 0 && target->cpu < 0)
		return EVFIT_OK;
	error = kernel_try_target(target->pid, target->cpu, with_kernel);
	if (error == 0)
		return EVFIT_OK;
	if (error == EINVAL || error == ENODEV)
		return evfit_refuse(EVFIT_EINVALID,
				    "choose one from /sys/devices/system/cpu/online",
				    "there is no CPU %d, or it is offline", target->cpu);
	return is_shortage(error) ? refuse_shortage(&fit, error) : refuse_denied(&fit, false);
}

int policy_target(const struct evfit_options *options, struct target *target)
{
	static const struct evfit_options defaults = { .size = sizeof(defaults) };
	const int status = check_options(options ? options : &defaults);

	if (status != EVFIT_OK)
		return status;
	if (!options)
		options = &defaults;
	*target = (struct target){
		.pid = options->pid,
		.cpu = options->flags & EVFIT_ON_CPU ? options->cpu : -1,
		.domain = options->domain & EVERY_MODE ? options->domain : evfit_default_domain(),
		.inherit = options->flags & EVFIT_INHERIT,
		.on_exec = options->flags & EVFIT_ON_EXEC,
	};
	return check_target(target);
}
