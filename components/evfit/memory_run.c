/* SPDX-License-Identifier: BSD-3-Clause */
/* A memory set's runs, signals and samples. All but explaining is safe in an overflow handler. */
#include "memory_set.h"

#include "evfit_papi.h"
#include "overflow.h"

/* Core stops a set that fails to start. */
int memory_start(hwd_context_t *context, hwd_control_state_t *state)
{
	struct memory_set *set = state;
	int status = EVFIT_OK;

	(void)context;
	overflow_mend_indices(set->event_set);
	set->running = true;
	for (int i = 0; i < MEMORY_EVENTS_MAX; i++) {
		struct memory_event *event = &set->events[i];

		event->at_reset = 0;
		if (event->sampler && status == EVFIT_OK)
			status = evfit_sampler_start(event->sampler);
	}
	return papi_code(status);
}

void memory_end_run(struct memory_set *set)
{
	for (int i = 0; set->running && i < MEMORY_EVENTS_MAX; i++) {
		struct memory_event *event = &set->events[i];
		struct evfit_sample_totals run;

		if (event->sampler && report_wanted() &&
		    evfit_sampler_totals(event->sampler, &run, sizeof(run)) == EVFIT_OK)
			report_add_run(&event->totals,
				       &(struct evfit_coverage){ .count = (int64_t)run.count,
								 .time_enabled = run.time_enabled,
								 .time_running = run.time_running,
								 .lost_samples = run.lost });
	}
	set->running = false;
}

int memory_stop(hwd_context_t *context, hwd_control_state_t *state)
{
	struct memory_set *set = state;

	(void)context;
	for (int i = 0; set->running && i < MEMORY_EVENTS_MAX; i++)
		if (set->events[i].sampler)
			evfit_sampler_stop(
				set->events[i].sampler); /* an error would wedge the set */
	memory_end_run(set);
	return PAPI_OK;
}

static int refresh(struct memory_set *set, bool reset)
{
	for (int i = 0; i < MEMORY_EVENTS_MAX; i++) {
		struct memory_event *event = &set->events[i];
		struct evfit_sample_totals totals = { .count = 0 };
		const int status = event->sampler ? evfit_sampler_totals(event->sampler, &totals,
									 sizeof(totals))
						  : EVFIT_OK;

		if (status != EVFIT_OK)
			return papi_code(status);
		if (reset)
			event->at_reset = totals.count;
		set->values[i] = (long long)(totals.count - event->at_reset);
	}
	return PAPI_OK;
}

int memory_read(hwd_context_t *context, hwd_control_state_t *state, long long **values, int flags)
{
	(void)context;
	(void)flags;
	*values = ((struct memory_set *)state)->values;
	return refresh(state, false);
}

int memory_reset(hwd_context_t *context, hwd_control_state_t *state)
{
	(void)context;
	return refresh(state, true);
}

bool memory_dispatch(_papi_hwi_context_t *context)
{
	const int component = _evfit_vector.cmp_info.CmpIdx;
	ThreadInfo_t *thread = _papi_hwi_lookup_thread(0);
	const EventSetInfo_t *event_set = thread ? thread->running_eventset[component] : NULL;
	const struct memory_set *set = event_set ? event_set->ctl_state : NULL;

	for (int i = 0; set && set->running && i < MEMORY_EVENTS_MAX; i++) {
		struct evfit_sampler *sampler = set->events[i].sampler;

		if (sampler && evfit_sampler_owns(sampler, context->si->si_fd)) {
			_papi_hwi_dispatch_overflow_signal(context,
							   (vptr_t)GET_OVERFLOW_ADDRESS((*context)),
							   NULL, 1LL << i, 0, &thread, component);
			return true;
		}
	}
	return false;
}

static int find_set(int handle, struct memory_set **set)
{
	const EventSetInfo_t *found = find_event_set(handle);

	if (!found)
		return PAPI_ENOEVST;
	if (found->CmpIdx != _evfit_vector.cmp_info.CmpIdx)
		return papi_code(evfit_refuse(EVFIT_EINVALID,
					      "add evfit:::MEM_SAMPLES to a new set",
					      "event set %d holds no memory event", handle));
	*set = found->ctl_state;
	return PAPI_OK;
}

int evfit_papi_samples(int event_set, struct evfit_sample *samples, size_t capacity, size_t size)
{
	const size_t room = capacity < INT32_MAX ? capacity : INT32_MAX;
	struct memory_set *set = NULL;
	const int result = find_set(event_set, &set);
	size_t taken = 0;

	for (int i = 0; set && i < MEMORY_EVENTS_MAX && taken < room; i++) {
		if (!set->events[i].sampler)
			continue;

		void *next = taken ? (char *)samples + taken * size : (void *)samples;
		const int count =
			evfit_sampler_drain(set->events[i].sampler, next, room - taken, size);

		if (count < 0)
			return papi_code(count);
		taken += (size_t)count;
	}
	return set ? (int)taken : result;
}

int evfit_papi_sample_totals(int event_set, int event_code, struct evfit_sample_totals *totals,
			     size_t size)
{
	struct memory_set *set = NULL;
	const int result = find_set(event_set, &set);

	for (int i = 0; set && i < MEMORY_EVENTS_MAX; i++)
		if (set->events[i].native && set->events[i].native->papi_code == event_code)
			return papi_code(
				evfit_sampler_totals(set->events[i].sampler, totals, size));
	return set ? PAPI_ENOEVNT : result;
}

int memory_explain(const EventSetInfo_t *event_set, int position, struct evfit_decision **decision)
{
	const struct memory_set *set = event_set->ctl_state;

	return evfit_sampler_explain(set->events[position].sampler, decision);
}
