/* SPDX-License-Identifier: BSD-3-Clause */
/* Keeps a memory set's samplers in step with core's list, options and overflows. */
#include "memory_set.h"

#include <unistd.h>

#include "overflow.h"
#include "refusals.h"

static LIST_HEAD(, memory_set) sets;

int memory_init(hwd_control_state_t *state)
{
	((struct memory_set *)state)->options = default_options();
	return PAPI_OK;
}

/* Core calls this only for a new set. Unless this component's default was moved, the CPU's holds.
 */
int memory_set_domain(hwd_control_state_t *state, int domain)
{
	if (domain != domain_to_papi(evfit_default_domain()))
		((struct memory_set *)state)->options.domain = domain_from_papi(domain, true);
	return PAPI_OK;
}

int memory_adopt(EventSetInfo_t *event_set)
{
	struct memory_set *set = event_set->ctl_state;

	if (set->enlisted)
		return PAPI_OK;
	set->enlisted = true;
	component_lock(SETS_LOCK);
	set->event_set = event_set;
	set->process = getpid();
	LIST_INSERT_HEAD(&sets, set, others);
	component_unlock(SETS_LOCK);
	return PAPI_OK;
}

/* Hold SETS_LOCK. */
static void settle(const struct memory_set *set, struct memory_event *event)
{
	struct evfit_decision *decision = NULL;
	char name[EVFIT_NAME_MAX + 16];

	if (!report_wanted() || !event->sampler || set->process != getpid() ||
	    evfit_sampler_explain(event->sampler, &decision) != EVFIT_OK)
		return;
	snprintf(name, sizeof(name), "evfit:::%s", event->native->name);
	evfit_decision_amend(decision, name, NULL, NULL);
	report_event(decision, NULL, &event->totals);
	evfit_decision_free(decision);
}

void memory_close_accounts(void)
{
	for (struct memory_set *set = LIST_FIRST(&sets); set; set = LIST_NEXT(set, others)) {
		memory_end_run(set);
		for (int i = 0; i < MEMORY_EVENTS_MAX; i++)
			settle(set, &set->events[i]);
		set->process = -1; /* nothing must be reported twice */
	}
}

/* Reports the old event, unless it only gives way to a new form of itself and never ran. */
static void replace(struct memory_set *set, int position, struct memory_event event)
{
	const struct memory_event old = set->events[position];

	component_lock(SETS_LOCK);
	if (!event.native || old.totals.runs > 0)
		settle(set, &set->events[position]);
	set->events[position] = event;
	component_unlock(SETS_LOCK);
	evfit_sampler_free(old.sampler);
}

static int open_event(struct memory_event *event, const struct native *native,
		      const struct evfit_options *options, int threshold)
{
	const struct evfit_sampler_options extras = { .size = sizeof(extras),
						      .period = (uint64_t)threshold,
						      .signal = threshold ? OVERFLOW_SIGNAL : 0 };
	struct evfit_sampler *sampler = NULL;
	int status = evfit_sampler_open(native->name, options, &extras, &sampler);

	if (status != EVFIT_OK)
		return status;
	if (threshold && overflow_take_signal() != PAPI_OK)
		status = evfit_refuse(EVFIT_ESYSTEM, "leave PAPI its signal",
				      "the overflow signal's handler cannot be installed");
	if (status == EVFIT_OK)
		*event = (struct memory_event){ native, sampler, .threshold = threshold };
	else
		evfit_sampler_free(sampler);
	return status;
}

static bool uses_ibs(const struct memory_event *event)
{
	return event->sampler && evfit_sampler_source(event->sampler)->source == EVFIT_SOURCE_IBS;
}

static int add_native(struct memory_set *set, NativeInfo_t *info)
{
	const struct native *native = native_of((unsigned int)info->ni_event);
	struct memory_event event = { .native = NULL };
	bool has_ibs = false;
	int position = 0;

	if (!native)
		return PAPI_ENOEVNT;
	for (int i = MEMORY_EVENTS_MAX - 1; i >= 0; i--) {
		has_ibs |= uses_ibs(&set->events[i]);
		position = set->events[i].native ? position : i;
	}

	int status = open_event(&event, native, &set->options, 0);

	if (has_ibs && uses_ibs(&event)) {
		evfit_sampler_free(event.sampler);
		status = evfit_refuse(
			EVFIT_ECONFLICT, "use MEM_SAMPLES for loads and stores at once",
			"%.100s: the set already uses the CPU's one IBS unit", native->name);
	}
	if (status == EVFIT_OK) {
		replace(set, position, event);
		info->ni_position = position;
	}
	return refused(native->name, status);
}

/* Positions stay as they were given, and core's codes are put right, as for the CPU component. */
int memory_update(hwd_control_state_t *state, NativeInfo_t *natives, int count,
		  hwd_context_t *context)
{
	struct memory_set *set = state;
	bool wanted[MEMORY_EVENTS_MAX] = { false };
	int result = PAPI_OK;

	(void)context;
	if (!natives)
		return memory_cleanup(state);
	for (int i = 0; i < count; i++) {
		if (natives[i].ni_position < 0)
			continue;
		wanted[natives[i].ni_position] = true;
		natives[i].ni_papi_code = set->events[natives[i].ni_position].native->papi_code;
	}
	for (int i = 0; i < MEMORY_EVENTS_MAX; i++)
		if (set->events[i].native && !wanted[i])
			replace(set, i, (struct memory_event){ .native = NULL });
	for (int i = 0; result == PAPI_OK && i < count; i++)
		if (natives[i].ni_position < 0)
			result = add_native(set, &natives[i]);
	return result;
}

int memory_cleanup(hwd_control_state_t *state)
{
	struct memory_set *set = state;

	if (!set->enlisted)
		return PAPI_OK;
	memory_end_run(set);
	for (int i = 0; i < MEMORY_EVENTS_MAX; i++)
		replace(set, i, (struct memory_event){ .native = NULL });
	component_lock(SETS_LOCK);
	LIST_REMOVE(set, others);
	set->enlisted = false;
	component_unlock(SETS_LOCK);
	return PAPI_OK;
}

int memory_abandon(void)
{
	for (struct memory_set *set; (set = LIST_FIRST(&sets));) {
		EventSetInfo_t *event_set = set->event_set;

		memory_cleanup(set);
		free_abandoned_set(event_set);
	}
	return PAPI_OK;
}

/* Either every event reopens, or nothing changes. */
static int reopen(struct memory_set *set, const struct evfit_options *options)
{
	struct memory_event fresh[MEMORY_EVENTS_MAX] = { { .native = NULL } };
	int status = EVFIT_OK;

	for (int i = 0; status == EVFIT_OK && i < MEMORY_EVENTS_MAX; i++)
		if (set->events[i].native)
			status = open_event(&fresh[i], set->events[i].native, options,
					    set->events[i].threshold);
	for (int i = 0; i < MEMORY_EVENTS_MAX; i++) {
		if (status == EVFIT_OK)
			replace(set, i, fresh[i]);
		else
			evfit_sampler_free(fresh[i].sampler);
	}
	if (status == EVFIT_OK)
		set->options = *options;
	return refused("PAPI_set_opt", status);
}

static struct memory_set *set_of(const EventSetInfo_t *event_set, struct evfit_options *options)
{
	struct memory_set *set = event_set->ctl_state;

	*options = set->options;
	return set;
}

int memory_option(hwd_context_t *context, int code, _papi_int_option_t *option)
{
	struct evfit_options options;
	struct memory_set *set = NULL;

	(void)context;
	if (code == PAPI_DEF_ITIMER || code == PAPI_DEF_ITIMER_NS)
		return PAPI_OK; /* core's own timer */
	if (code == PAPI_DOMAIN) {
		set = set_of(option->domain.ESI, &options);
		options.domain = domain_from_papi(option->domain.domain, true);
	} else if (code == PAPI_INHERIT) {
		set = set_of(option->inherit.ESI, &options);
		options.flags = option->inherit.inherit ? EVFIT_INHERIT : 0;
	} else if (code == PAPI_DETACH ||
		   (code == PAPI_ATTACH && option->attach.tid <= INT32_MAX)) {
		set = set_of(option->attach.ESI, &options);
		options.pid = code == PAPI_ATTACH ? (pid_t)option->attach.tid : 0;
	}
	if (set)
		return reopen(set, &options);
	return papi_code(evfit_refuse(EVFIT_EUNSUPPORTED, "leave the option out",
				      "a memory set takes only a domain, inheritance and a task "
				      "id, and not PAPI's option %d",
				      code));
}

static int arm(struct memory_set *set, int position)
{
	EventSetOverflowInfo_t *list = &set->event_set->overflow;
	const struct memory_event *old = &set->events[position];
	const int entry =
		overflow_find(set->event_set, list->EventIndex, list->event_counter, position);
	const int threshold = entry >= 0 ? list->threshold[entry] : 0;
	struct memory_event event = { .native = NULL };

	if (!old->native || threshold == old->threshold)
		return PAPI_OK;

	const int status = open_event(&event, old->native, &set->options, threshold);

	if (status == EVFIT_OK) {
		replace(set, position, event);
		return PAPI_OK;
	}
	/* Core enters an event in its list before it asks, and leaves it there when refused. */
	if (entry >= 0 && old->threshold)
		list->threshold[entry] = old->threshold;
	else if (entry >= 0)
		list->event_counter--;
	list->flags = set->event_set->state & PAPI_OVERFLOWING ? PAPI_OVERFLOW_HARDWARE : 0;
	list->handler = set->handler;
	return refused(old->native->name, status);
}

/* Core repeats its calls, some with stale indices, so each brings the whole set in line. */
int memory_set_overflow(EventSetInfo_t *event_set, int index, int threshold)
{
	struct memory_set *set = event_set->ctl_state;
	int result = PAPI_OK;

	(void)index;
	(void)threshold;
	overflow_mend_indices(event_set);
	for (int i = 0; result == PAPI_OK && i < MEMORY_EVENTS_MAX; i++)
		result = arm(set, i);
	if (result == PAPI_OK && event_set->overflow.handler)
		set->handler = event_set->overflow.handler;
	event_set->overflow.handler = set->handler;
	return result;
}
