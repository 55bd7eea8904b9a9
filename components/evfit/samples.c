/* SPDX-License-Identifier: BSD-3-Clause */
/* A memory set's samples, for the program. Both calls are safe in an overflow handler. */
#include "control.h"
#include "evfit_papi.h"

static int find_control(int handle, const struct control **control)
{
	const EventSetInfo_t *found = _papi_hwi_lookup_EventSet(handle);

	if (!found)
		return PAPI_ENOEVST;
	if (found->CmpIdx != MEMORY_COMPONENT)
		return papi_code(evfit_refuse(EVFIT_EINVALID, "add evfit:::MEM_TIME to a new set",
					      "event set %d holds no memory event", handle));
	*control = found->ctl_state;
	return PAPI_OK;
}

int evfit_papi_samples(int event_set, struct evfit_sample *samples, size_t capacity, size_t size)
{
	const size_t room = capacity < INT32_MAX ? capacity : INT32_MAX;
	const struct control *control = NULL;
	const int result = find_control(event_set, &control);
	size_t taken = 0;

	for (int i = 0; control && i < control->position_count && taken < room; i++) {
		struct evfit_sampler *sampler = evfit_set_sampler(control->set, i);
		void *next = taken ? (char *)samples + taken * size : (void *)samples;
		const int count =
			sampler ? evfit_sampler_drain(sampler, next, room - taken, size) : 0;

		if (count < 0)
			return papi_code(count);
		taken += (size_t)count;
	}
	return control ? (int)taken : result;
}

int evfit_papi_sample_totals(int event_set, int event_code, struct evfit_sample_totals *totals,
			     size_t size)
{
	const struct control *control = NULL;
	const int result = find_control(event_set, &control);

	for (int i = 0; control && i < control->position_count; i++) {
		struct evfit_sampler *sampler = evfit_set_sampler(control->set, i);

		if (sampler && control->positions[i].native->papi_code == event_code)
			return papi_code(evfit_sampler_totals(sampler, totals, size));
	}
	return control ? PAPI_ENOEVNT : result;
}
