/* SPDX-License-Identifier: BSD-3-Clause */
/* Either component's side of an event set: a libevfit set, kept in step with core's list. */
#include "control.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "accounts.h"
#include "base/array.h"
#include "refusals.h"

static LIST_HEAD(, control) controls;

int control_init(hwd_control_state_t *state)
{
	struct control *control = state;

	control->options = default_options();
	control->whole_cpu = _perf_event_vector.cmp_info.default_granularity == PAPI_GRN_SYS;
	if (control->whole_cpu) {
		control->options.pid = -1;
		control->options.cpu = sched_getcpu();
		control->options.flags = EVFIT_ON_CPU;
	}
	return PAPI_OK;
}

/* Core calls this only for a new set, with the default. */
int control_set_domain(hwd_control_state_t *state, int domain)
{
	((struct control *)state)->options.domain = domain_from_papi(domain, false);
	return PAPI_OK;
}

/* The one call before an add in which core shows the whole set. */
int control_adopt(EventSetInfo_t *event_set)
{
	struct control *control = event_set->ctl_state;

	control->event_set = event_set;
	return PAPI_OK;
}

int control_open(struct control *control)
{
	struct evfit_set *set = NULL;
	const int status = control->set ? EVFIT_OK : evfit_set_new(&control->options, &set);

	if (!set)
		return status;
	component_lock(SETS_LOCK);
	control->set = set;
	LIST_INSERT_HEAD(&controls, control, others);
	component_unlock(SETS_LOCK);
	return EVFIT_OK;
}

int control_cleanup(hwd_control_state_t *state)
{
	struct control *control = state;
	struct evfit_set *set = control->set;

	if (!set)
		return PAPI_OK;
	component_lock(SETS_LOCK);
	accounts_close(control);
	control->set = NULL; /* first, for the sake of a signal that is on its way */
	LIST_REMOVE(control, others);
	component_unlock(SETS_LOCK);
	evfit_set_free(set);
	free(control->values);
	free(control->positions);
	control->values = NULL;
	control->positions = NULL;
	control->position_count = 0;
	control->running = false;
	return PAPI_OK;
}

void controls_stop(void)
{
	component_lock(SETS_LOCK);
	for (const struct control *control = LIST_FIRST(&controls); control;
	     control = LIST_NEXT(control, others))
		if (control->running)
			evfit_set_stop_as_read(control->set);
	component_unlock(SETS_LOCK);
}

/* Also at exit, since many programs neither stop their sets nor shut PAPI down. */
__attribute__((destructor)) void controls_publish(void)
{
	if (!accounts_wanted() || !component_lock_soon(SETS_LOCK))
		return;
	for (struct control *control = LIST_FIRST(&controls); control;
	     control = LIST_NEXT(control, others))
		accounts_close(control);
	evfit_report_write();
	component_unlock(SETS_LOCK);
}

static bool make_room(struct control *control)
{
	const size_t count = (size_t)control->position_count;
	struct position *positions;
	int64_t *values;

	for (int i = 0; i < control->position_count; i++)
		if (!control->positions[i].native)
			return true;
	positions = array_reserve(control->positions, count, count + 1, sizeof(*positions));
	if (!positions)
		return false;
	control->positions = positions;
	values = array_reserve(control->values, count, count + 1, sizeof(*values));
	if (!values)
		return false;
	control->values = values;
	values[count] = 0;
	positions[control->position_count++] = (struct position){ .native = NULL };
	return true;
}

static int add_native(struct control *control, NativeInfo_t *info)
{
	const struct native *native = native_of((unsigned int)info->ni_event);
	int slot;

	if (!native)
		return evfit_refuse(EVFIT_EUNKNOWN, "look the event up by name again",
				    "the event code is from before a PAPI_shutdown");
	if (!make_room(control))
		return evfit_refuse(EVFIT_ENOMEM, "free some memory", "%.100s: out of memory",
				    native->name);
	slot = evfit_set_add(control->set, native->name);
	if (slot < 0)
		return slot;
	control->positions[slot] = (struct position){ .native = native, .wanted = true };
	info->ni_position = slot;
	return EVFIT_OK;
}

/* Core never remaps positions, so they stay as they were given. Returns how many have one. */
static int mark_wanted(struct control *control, const NativeInfo_t *natives, int count)
{
	int placed = 0;

	for (int i = 0; i < control->position_count; i++)
		control->positions[i].wanted = false;
	for (int i = 0; i < count; i++) {
		if (natives[i].ni_position < 0)
			continue;
		control->positions[natives[i].ni_position].wanted = true;
		placed++;
	}
	return placed;
}

static bool has_unwanted(const struct control *control)
{
	for (int i = 0; i < control->position_count; i++)
		if (control->positions[i].native && !control->positions[i].wanted)
			return true;
	return false;
}

static void remove_unwanted(struct control *control)
{
	for (int i = control->position_count - 1; i >= 0; i--) {
		if (!control->positions[i].native || control->positions[i].wanted)
			continue;
		accounts_settle(control, i);
		evfit_set_remove(control->set, i);
		control->positions[i].native = NULL;
	}
}

/* After a failure core calls again with the old list, which removes what this call did add. */
int control_update(hwd_control_state_t *state, NativeInfo_t *natives, int count,
		   hwd_context_t *context)
{
	struct control *control = state;
	const struct native *failed = NULL;
	int status;

	(void)context;
	if (!natives)
		return control_cleanup(state);
	if (mark_wanted(control, natives, count) == count && !has_unwanted(control))
		return PAPI_OK;
	status = control_open(control);
	if (status != EVFIT_OK)
		return refused("", status);
	accounts_begin_change(control);
	remove_unwanted(control);
	for (int i = 0; status == EVFIT_OK && i < count; i++) {
		failed = native_of((unsigned int)natives[i].ni_event);
		if (natives[i].ni_position < 0)
			status = add_native(control, &natives[i]);
	}
	accounts_end_change();
	return refused(failed ? failed->name : "", status);
}
