/* SPDX-License-Identifier: BSD-3-Clause */
/* Keeps count of each set's runs for the run report, and explains an event to its program. */
#include "accounts.h"

#include <unistd.h>

#include "event/memory_names.h"
#include "evfit_papi.h"

static bool wanted;

void accounts_init(void)
{
	wanted = evfit_report_start();
}

bool accounts_wanted(void)
{
	return wanted;
}

static void add_run(struct report_totals *totals, const struct evfit_coverage *run)
{
	totals->runs++;
	totals->sum.count = (int64_t)((uint64_t)totals->sum.count + (uint64_t)run->count);
	totals->sum.time_enabled += run->time_enabled;
	totals->sum.time_running += run->time_running;
	totals->sum.lost_samples += run->lost_samples;
	totals->sum.estimated = totals->sum.estimated || run->estimated;
}

void accounts_start(struct control *control)
{
	if (!wanted)
		return;
	/* What a forked child finds here is its parent's. */
	for (int i = 0; control->process != getpid() && i < control->position_count; i++)
		control->positions[i].totals = (struct report_totals){ .runs = 0 };
	control->process = getpid();
}

void accounts_stop(struct control *control)
{
	struct evfit_coverage run;

	for (int i = 0; wanted && i < control->position_count; i++)
		if (control->positions[i].native &&
		    evfit_set_coverage(control->set, i, &run) == EVFIT_OK)
			add_run(&control->positions[i].totals, &run);
}

static int explain(const struct control *control, int position, struct evfit_decision **decision)
{
	const int status = evfit_set_explain(control->set, position, decision);
	const struct native *native = control->positions[position].native;
	char name[sizeof(MEMORY_PREFIX) + EVFIT_NAME_MAX];

	if (status == EVFIT_OK && native->component != CPU_COMPONENT) {
		snprintf(name, sizeof(name), MEMORY_PREFIX "%s", native->name);
		evfit_decision_amend(*decision, name, NULL, NULL);
	}
	return status;
}

void accounts_settle(struct control *control, int index)
{
	struct position *position = &control->positions[index];
	struct evfit_decision *decision = NULL;

	if (!wanted || !position->native || control->process != getpid() ||
	    (position->reported && position->totals.runs == 0) ||
	    explain(control, index, &decision) != EVFIT_OK)
		return;
	evfit_report_event(decision, position->totals.runs, &position->totals.sum);
	evfit_decision_free(decision);
	position->totals = (struct report_totals){ .runs = 0 };
	position->reported = true;
}

void accounts_begin_change(struct control *control)
{
	if (!wanted)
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
	if (wanted)
		component_unlock(SETS_LOCK);
}

void accounts_close(struct control *control)
{
	if (!wanted || control->process != getpid())
		return;
	if (control->running && evfit_set_read(control->set, control->values) == EVFIT_OK)
		accounts_stop(control);
	for (int i = 0; i < control->position_count; i++)
		accounts_settle(control, i);
	control->process = -1; /* a run that goes on must not be counted again */
}

int evfit_papi_explain(int event_set, int event_code, struct evfit_decision **decision)
{
	const EventSetInfo_t *found = _papi_hwi_lookup_EventSet(event_set);
	const struct control *control;
	int index;

	if (!found)
		return PAPI_ENOEVST;
	if (!decision || (found->CmpIdx != CPU_COMPONENT && found->CmpIdx != MEMORY_COMPONENT))
		return PAPI_EINVAL;
	control = found->ctl_state;
	index = _papi_hwi_lookup_EventCodeIndex(found, (unsigned int)event_code);
	if (index < 0 || !control->set || found->EventInfoArray[index].pos[0] < 0)
		return PAPI_ENOEVNT;
	return papi_code(explain(control, found->EventInfoArray[index].pos[0], decision));
}
