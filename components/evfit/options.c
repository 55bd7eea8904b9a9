/* SPDX-License-Identifier: BSD-3-Clause */
/* PAPI_set_opt on a set: each option reopens the events, or is refused and changes nothing. */
#include <sched.h>

#include "accounts.h"
#include "control.h"
#include "refusals.h"

/* The parts of a control that options change. */
struct choice {
	struct evfit_options options;
	pid_t task;
	bool has_cpu;
	bool whole_cpu;
};

static struct choice choice_of(const EventSetInfo_t *event_set)
{
	const struct control *control = event_set->ctl_state;

	return (struct choice){ control->options, control->task, control->has_cpu,
				control->whole_cpu };
}

/* A set that is attached to a CPU counts its thread there; with PAPI_GRN_SYS, everything there. */
static int apply(EventSetInfo_t *event_set, struct choice choice)
{
	struct control *control = event_set->ctl_state;
	const bool whole_cpu = choice.whole_cpu && choice.task == 0;
	int status;

	choice.options.pid = whole_cpu ? -1 : choice.task;
	choice.options.flags &= ~(uint32_t)EVFIT_ON_CPU;
	if (whole_cpu || choice.has_cpu)
		choice.options.flags |= EVFIT_ON_CPU;
	control->event_set = event_set;
	status = control_open(control);
	if (status == EVFIT_OK) {
		accounts_begin_change(control);
		status = evfit_set_configure(control->set, &choice.options);
		accounts_end_change();
	}
	if (status != EVFIT_OK) {
		refusals_announce();
		return refused("PAPI_set_opt", status);
	}
	control->options = choice.options;
	control->task = choice.task;
	control->has_cpu = choice.has_cpu;
	control->whole_cpu = choice.whole_cpu;
	return PAPI_OK;
}

static int set_flag(EventSetInfo_t *event_set, enum evfit_flag flag, bool on)
{
	struct choice choice = choice_of(event_set);

	choice.options.flags = (choice.options.flags & ~(uint32_t)flag) | (on ? flag : 0);
	return apply(event_set, choice);
}

static int set_task(EventSetInfo_t *event_set, unsigned long task)
{
	struct choice choice = choice_of(event_set);

	if (task > INT32_MAX)
		return papi_code(evfit_refuse(EVFIT_EINVALID, "pass the kernel's id, from gettid()",
					      "%lu is no task id", task));
	choice.task = (pid_t)task;
	return apply(event_set, choice);
}

static int set_cpu(EventSetInfo_t *event_set, unsigned int cpu)
{
	struct choice choice = choice_of(event_set);

	choice.has_cpu = true;
	choice.options.cpu = (int32_t)cpu;
	return apply(event_set, choice);
}

static int set_domain(EventSetInfo_t *event_set, int domain)
{
	struct choice choice = choice_of(event_set);

	choice.options.domain = domain_from_papi(domain, true);
	return apply(event_set, choice);
}

static int set_granularity(EventSetInfo_t *event_set, int granularity)
{
	struct choice choice = choice_of(event_set);

	choice.whole_cpu = granularity == PAPI_GRN_SYS;
	if (!choice.has_cpu)
		choice.options.cpu = sched_getcpu();
	return apply(event_set, choice);
}

int control_option(hwd_context_t *context, int code, _papi_int_option_t *option)
{
	(void)context;
	switch (code) {
	case PAPI_MULTIPLEX:
		return set_flag(option->multiplex.ESI, EVFIT_MULTIPLEX, true);
	case PAPI_INHERIT:
		return set_flag(option->inherit.ESI, EVFIT_INHERIT, option->inherit.inherit != 0);
	case PAPI_ATTACH:
		return set_task(option->attach.ESI, option->attach.tid);
	case PAPI_DETACH:
		return set_task(option->attach.ESI, 0);
	case PAPI_CPU_ATTACH:
		return set_cpu(option->cpu.ESI, option->cpu.cpu_num);
	case PAPI_DOMAIN:
		return set_domain(option->domain.ESI, option->domain.domain);
	case PAPI_GRANUL:
		return set_granularity(option->granularity.ESI, option->granularity.granularity);
	case PAPI_DEF_ITIMER:
	case PAPI_DEF_ITIMER_NS:
		return PAPI_OK; /* core's own timer */
	default:
		return papi_code(evfit_refuse(EVFIT_EUNSUPPORTED, "leave the option out",
					      "perf_event has nothing for PAPI's option %d", code));
	}
}
