/* SPDX-License-Identifier: BSD-3-Clause */
/* The overflow signal's handler. It neither allocates nor locks. */
#include <errno.h>
#include <string.h>

#include "core_threads.h"
#include "overflow.h"

/* A callback that outlasts its period would never let the program run again. */
#define BACKLOG_MAX 8

static void drain_profiles(struct control *control)
{
	EventSetInfo_t *event_set = control->event_set;
	const EventSetProfileInfo_t *list = &event_set->profile;
	struct evfit_overflow sample;

	if (list->event_counter == 0 || control->draining)
		return;
	control->draining = 1;
	evfit_set_begin_drain(control->set, EVFIT_DELIVER_BATCHED);
	while (evfit_set_next_overflow(control->set, EVFIT_DELIVER_BATCHED, &sample,
				       sizeof(sample))) {
		const int entry = overflow_find(event_set, list->EventIndex, list->event_counter,
						sample.slot);

		if (entry >= 0)
			_papi_hwi_dispatch_profile(event_set, (vptr_t)(uintptr_t)sample.ip, 0,
						   entry);
	}
	control->draining = 0;
}

void overflow_finish(struct control *control)
{
	drain_profiles(control);
	/* Only a blocked signal leaves any, and there is no context to give a callback now. */
	if (control->handler)
		evfit_set_drop_overflows(control->set, EVFIT_DELIVER_EACH);
}

/* overflow_finish() has drained them. */
int overflow_stop_profiling(ThreadInfo_t *thread, EventSetInfo_t *event_set)
{
	(void)thread;
	(void)event_set;
	return PAPI_OK;
}

/* A callback may stop its set, or even destroy it, so the set is looked up afresh each time. */
static struct control *running_control(int component)
{
	const ThreadInfo_t *thread = own_thread();
	const EventSetInfo_t *event_set = thread ? thread->running_eventset[component] : NULL;
	struct control *control = event_set ? event_set->ctl_state : NULL;

	return control && control->set ? control : NULL;
}

static void call_back(struct control *control, _papi_hwi_context_t *context)
{
	struct evfit_overflow sample;

	if (!control->handler || !evfit_set_begin_drain(control->set, EVFIT_DELIVER_EACH))
		return;
	while (evfit_set_next_overflow(control->set, EVFIT_DELIVER_EACH, &sample, sizeof(sample))) {
		void *address = sample.in_user ? (void *)(uintptr_t)sample.ip
					       : (void *)GET_OVERFLOW_ADDRESS((*context));

		control->handler(control->event_set->EventSetIndex, address,
				 (long long)(UINT64_C(1) << sample.slot), context->ucontext);
		if (running_control(CPU_COMPONENT) != control)
			return;
	}
	if (!evfit_set_begin_drain(control->set, EVFIT_DELIVER_EACH))
		control->backlog = 0;
	else if (control->backlog < BACKLOG_MAX)
		control->backlog++;
	else
		evfit_set_drop_overflows(control->set, EVFIT_DELIVER_EACH);
}

/* A memory event's samples stay in its ring for the program to take, so only the signal tells. */
static bool announce_sample(struct control *control, _papi_hwi_context_t *context)
{
	EventSetInfo_t *event_set = control->event_set;
	const EventSetProfileInfo_t *list = &event_set->profile;
	vptr_t address = (vptr_t)GET_OVERFLOW_ADDRESS((*context));

	for (int slot = 0; slot < control->position_count; slot++) {
		const struct evfit_sampler *sampler = evfit_set_sampler(control->set, slot);

		if (!sampler || !evfit_sampler_owns(sampler, context->si->si_fd))
			continue;

		const int entry =
			overflow_find(event_set, list->EventIndex, list->event_counter, slot);

		if (entry >= 0)
			_papi_hwi_dispatch_profile(event_set, address, 0, entry);
		else if (control->handler)
			control->handler(event_set->EventSetIndex, address, 1LL << slot,
					 context->ucontext);
		return true;
	}
	return false;
}

static void deliver(_papi_hwi_context_t *context)
{
	struct control *control = running_control(MEMORY_COMPONENT);

	if (control && announce_sample(control, context))
		return;
	control = running_control(CPU_COMPONENT);
	if (control) {
		drain_profiles(control);
		call_back(control, context);
	}
}

/* Core keeps only the first component's handler for its timer, so serve every set that polls. */
static void poll_in_software(_papi_hwi_context_t *context)
{
	ThreadInfo_t *thread = own_thread();

	for (int component = 0; thread && component < papi_num_components; component++) {
		const EventSetInfo_t *event_set = thread->running_eventset[component];

		if (event_set && !(event_set->overflow.flags & PAPI_OVERFLOW_HARDWARE))
			_papi_hwi_dispatch_overflow_signal(context,
							   (vptr_t)GET_OVERFLOW_ADDRESS((*context)),
							   NULL, 0, 0, &thread, component);
	}
}

void overflow_dispatch(int signal, hwd_siginfo_t *info, void *context)
{
	_papi_hwi_context_t interrupted = { .si = info, .ucontext = context };
	const int saved_errno = errno;

	if (signal != OVERFLOW_SIGNAL)
		poll_in_software(&interrupted);
	else if (overflow_has_signal())
		deliver(&interrupted);
	errno = saved_errno;
}
