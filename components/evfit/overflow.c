/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Arms events for PAPI_overflow and PAPI_profil. Core repeats its calls, some with stale indices,
 * so each call just brings the set in line with core's lists, which are keyed by event code.
 */
#include "overflow.h"

#include "accounts.h"
#include "refusals.h"

#define VECTOR_BITS 64

static void mend(const EventSetInfo_t *event_set, int *indices, const int *codes, int count)
{
	for (int i = 0; i < count; i++)
		indices[i] = _papi_hwi_lookup_EventCodeIndex(event_set, (unsigned int)codes[i]);
}

void overflow_mend_indices(EventSetInfo_t *event_set)
{
	EventSetOverflowInfo_t *overflow = &event_set->overflow;
	EventSetProfileInfo_t *profile = &event_set->profile;

	mend(event_set, overflow->EventIndex, overflow->EventCode, overflow->event_counter);
	mend(event_set, profile->EventIndex, profile->EventCode, profile->event_counter);
}

int overflow_find(const EventSetInfo_t *event_set, const int *indices, int count, int position)
{
	for (int i = count - 1; i >= 0; i--)
		if (indices[i] >= 0 && event_set->EventInfoArray[indices[i]].pos[0] == position)
			return i;
	return -1;
}

static int find_overflow(const EventSetInfo_t *event_set, int position)
{
	const EventSetOverflowInfo_t *list = &event_set->overflow;

	if (list->flags & PAPI_OVERFLOW_FORCE_SW)
		return -1;
	return overflow_find(event_set, list->EventIndex, list->event_counter, position);
}

static int find_profile(const EventSetInfo_t *event_set, int position)
{
	const EventSetProfileInfo_t *list = &event_set->profile;

	return overflow_find(event_set, list->EventIndex, list->event_counter, position);
}

/* Core can poll any event from a timer. */
static int suggest_polling(void)
{
	const struct evfit_refusal *refusal = evfit_last_refusal();
	char fix[512];

	snprintf(fix, sizeof(fix), "%s, or pass PAPI_OVERFLOW_FORCE_SW", refusal->fix);
	return evfit_refuse(refusal->status, fix, "%s", refusal->cause);
}

static int arm_position(EventSetInfo_t *event_set, int index)
{
	struct control *control = event_set->ctl_state;
	struct position *position = &control->positions[index];
	const int overflow = find_overflow(event_set, index);
	const int profile = find_profile(event_set, index);
	struct evfit_overflow_options wanted = { .size = sizeof(wanted),
						 .signal = OVERFLOW_SIGNAL };
	int status;

	if (profile >= 0) {
		wanted.period = (uint64_t)event_set->profile.threshold[profile];
		wanted.delivery = EVFIT_DELIVER_BATCHED;
	} else if (overflow >= 0) {
		wanted.period = (uint64_t)event_set->overflow.threshold[overflow];
	}
	/* PAPI_PROFIL_FORCE_SW reaches the component as an overflow, and so is in both lists. */
	if (profile >= 0 && overflow >= 0 && !(event_set->profile.flags & PAPI_PROFIL_FORCE_SW))
		return evfit_refuse(EVFIT_ECONFLICT, "end the one before you begin the other",
				    "%.100s cannot be profiled and overflow at once",
				    position->native->name);
	if (wanted.period == position->sampling.period &&
	    wanted.delivery == position->sampling.delivery)
		return EVFIT_OK;
	if (profile < 0 && index >= VECTOR_BITS)
		return evfit_refuse(EVFIT_ECONFLICT, "add it among the set's first 64 events",
				    "%.100s has no bit in the overflow vector",
				    position->native->name);
	accounts_begin_change(control);
	status = evfit_set_overflow(control->set, index, &wanted);
	accounts_end_change();
	if (status == EVFIT_OK)
		position->sampling = wanted;
	return status == EVFIT_EUNSUPPORTED ? suggest_polling() : status;
}

static int arm(EventSetInfo_t *event_set)
{
	const struct control *control = event_set->ctl_state;
	int result = overflow_take_signal();

	if (result != PAPI_OK)
		return result;
	overflow_mend_indices(event_set);
	for (int i = 0; result == PAPI_OK && i < control->position_count; i++)
		if (control->positions[i].native)
			result = refused(control->positions[i].native->name,
					 arm_position(event_set, i));
	if (result != PAPI_OK)
		refusals_announce();
	return result;
}

/* Core enters an event in its list before it asks, and leaves it there when refused. */
static void take_back(const EventSetInfo_t *event_set, int index, enum evfit_delivery delivery,
		      const int *indices, int *thresholds, int *count)
{
	const struct control *control = event_set->ctl_state;
	const int position = event_set->EventInfoArray[index].pos[0];
	const int entry = overflow_find(event_set, indices, *count, position);

	if (entry < 0)
		return;
	if (control->positions[position].sampling.period &&
	    control->positions[position].sampling.delivery == delivery)
		thresholds[entry] = (int)control->positions[position].sampling.period;
	else if (entry == *count - 1)
		--*count;
}

int overflow_set(EventSetInfo_t *event_set, int index, int threshold)
{
	struct control *control = event_set->ctl_state;
	EventSetOverflowInfo_t *list = &event_set->overflow;
	int result;

	if (!control->set)
		return papi_code(
			evfit_refuse(EVFIT_EUNSUPPORTED, "leave out PAPI_MULTIPLEX_FORCE_SW",
				     "a set that PAPI multiplexes by timer cannot overflow"));
	result = arm(event_set);
	if (result == PAPI_OK && list->handler && list->handler != _papi_hwi_dummy_handler)
		control->handler = list->handler;
	if (result == PAPI_OK || threshold == 0)
		return result;
	take_back(event_set, index, EVFIT_DELIVER_EACH, list->EventIndex, list->threshold,
		  &list->event_counter);
	list->flags = event_set->state & PAPI_OVERFLOWING ? PAPI_OVERFLOW_HARDWARE : 0;
	list->handler = control->handler;
	return result;
}

int overflow_set_profile(EventSetInfo_t *event_set, int index, int threshold)
{
	const struct control *control = event_set->ctl_state;
	EventSetProfileInfo_t *list = &event_set->profile;
	int result;

	if (!control->set || (list->flags & (PAPI_PROFIL_DATA_EAR | PAPI_PROFIL_INST_EAR))) {
		list->event_counter -= threshold > 0;
		return papi_code(evfit_refuse(EVFIT_EUNSUPPORTED,
					      "leave out the EAR flags and PAPI_MULTIPLEX_FORCE_SW",
					      "perf_event cannot profile this set in that way"));
	}
	result = arm(event_set);
	if (result != PAPI_OK && threshold > 0)
		take_back(event_set, index, EVFIT_DELIVER_BATCHED, list->EventIndex,
			  list->threshold, &list->event_counter);
	/* Core sets these for a profile, and leaves clearing them to the component. */
	if (list->event_counter == 0 && event_set->overflow.event_counter == 0) {
		event_set->state &= ~PAPI_OVERFLOWING;
		event_set->overflow.flags = 0;
	}
	return result;
}
