/* SPDX-License-Identifier: BSD-3-Clause */
/* Keeps count of each set's runs for the run report, and explains an event to its program. */
#include "accounts.h"

#include <unistd.h>

#include "event/memory_names.h"
#include "evfit_papi.h"
#include "presets.h"

/* A derived event is a lone term, or a formula that libevfit evaluates, or core's own sum. */
static bool has_first_terms_value(const EventInfo_t *event)
{
	return event->derived == NOT_DERIVED || presets_is_formula(event->ops);
}

static void note_derived_events(struct control *control)
{
	const EventSetInfo_t *event_set = control->event_set;

	for (int i = 0; i < control->position_count; i++)
		control->positions[i].derived_event = 0;
	for (int i = 0; i < event_set->NumberOfEvents; i++) {
		const EventInfo_t *event = &event_set->EventInfoArray[i];

		if (!presets_find((int)event->event_code))
			continue;
		for (int k = 0; k < PAPI_EVENTS_IN_DERIVED_EVENT && event->pos[k] >= 0; k++) {
			struct position *position = &control->positions[event->pos[k]];

			if (position->derived_event && position->stands_for_derived)
				continue;
			position->derived_event = (int)event->event_code;
			position->stands_for_derived = k == 0 && has_first_terms_value(event);
		}
	}
}

void accounts_start(struct control *control)
{
	if (!report_wanted())
		return;
	/* What a forked child finds here is its parent's. */
	for (int i = 0; control->process != getpid() && i < control->position_count; i++)
		control->positions[i].totals = (struct report_totals){ .runs = 0 };
	control->process = getpid();
	note_derived_events(control);
}

void accounts_stop(struct control *control)
{
	struct evfit_coverage run;

	for (int i = 0; report_wanted() && i < control->position_count; i++)
		if (control->positions[i].native &&
		    evfit_set_coverage(control->set, i, &run) == EVFIT_OK)
			report_add_run(&control->positions[i].totals, &run);
}

static int explain(const struct control *control, int position, const hwi_presets_t *derived,
		   bool stands_for_derived, struct evfit_decision **decision)
{
	const int status = evfit_set_explain(control->set, position, decision);
	const struct native *native = control->positions[position].native;
	char name[sizeof(MEMORY_PREFIX) + EVFIT_NAME_MAX];

	if (status == EVFIT_OK && native->component != CPU_COMPONENT) {
		snprintf(name, sizeof(name), MEMORY_PREFIX "%s", native->name);
		evfit_decision_amend(*decision, name, NULL, NULL);
	}
	if (status == EVFIT_OK && derived)
		evfit_decision_amend(*decision, stands_for_derived ? derived->symbol : NULL, NULL,
				     derived->note);
	return status;
}

void accounts_settle(struct control *control, int index)
{
	struct position *position = &control->positions[index];
	const hwi_presets_t *derived = presets_find(position->derived_event);
	struct evfit_decision *decision = NULL;

	if (!report_wanted() || !position->native || control->process != getpid() ||
	    (position->reported && position->totals.runs == 0) ||
	    explain(control, index, derived, position->stands_for_derived, &decision) != EVFIT_OK)
		return;
	report_event(decision, derived && !position->stands_for_derived ? derived->symbol : NULL,
		     &position->totals);
	evfit_decision_free(decision);
	position->totals = (struct report_totals){ .runs = 0 };
	position->reported = true;
}

void accounts_begin_change(struct control *control)
{
	if (!report_wanted())
		return;
	component_lock(SETS_LOCK);
	if (control->process == 0)
		control->process = getpid();
	for (int i = 0; i < control->position_count; i++)
		if (control->positions[i].totals.runs > 0)
			accounts_settle(control, i);
}

void accounts_end_change(void)
{
	if (report_wanted())
		component_unlock(SETS_LOCK);
}

void accounts_close(struct control *control)
{
	if (!report_wanted() || control->process != getpid())
		return;
	if (control->running && evfit_set_read(control->set, control->values) == EVFIT_OK)
		accounts_stop(control);
	for (int i = 0; i < control->position_count; i++)
		accounts_settle(control, i);
	control->process = -1; /* a run that goes on must not be counted again */
}

/* Also at exit, since many programs neither stop their sets nor shut PAPI down. */
__attribute__((destructor)) void accounts_publish(void)
{
	if (!report_wanted() || !component_lock_soon(SETS_LOCK))
		return;
	for (struct control *control = controls_first(); control;
	     control = LIST_NEXT(control, others))
		accounts_close(control);
	report_write();
	component_unlock(SETS_LOCK);
}

static int least_covered_term(const struct control *control, const EventInfo_t *event)
{
	int worst = event->pos[0];
	double least = 1;

	for (int k = 0; k < PAPI_EVENTS_IN_DERIVED_EVENT && event->pos[k] >= 0; k++) {
		struct evfit_coverage run;

		if (evfit_set_coverage(control->set, event->pos[k], &run) == EVFIT_OK &&
		    (double)run.time_running < least * (double)run.time_enabled) {
			least = (double)run.time_running / (double)run.time_enabled;
			worst = event->pos[k];
		}
	}
	return worst;
}

int evfit_papi_explain(int event_set, int event_code, struct evfit_decision **decision)
{
	const EventSetInfo_t *found = find_event_set(event_set);
	const struct control *control;
	const EventInfo_t *event;
	int index;

	if (!found)
		return PAPI_ENOEVST;
	if (!decision || (found->CmpIdx != CPU_COMPONENT && found->CmpIdx != MEMORY_COMPONENT))
		return PAPI_EINVAL;
	control = found->ctl_state;
	index = _papi_hwi_lookup_EventCodeIndex(found, (unsigned int)event_code);
	if (index < 0 || !control->set || found->EventInfoArray[index].pos[0] < 0)
		return PAPI_ENOEVNT;
	event = &found->EventInfoArray[index];
	return papi_code(explain(control,
				 has_first_terms_value(event) ? event->pos[0]
							      : least_covered_term(control, event),
				 presets_find(event_code), has_first_terms_value(event), decision));
}
