/* SPDX-License-Identifier: BSD-3-Clause */
/* Start, stop, read and reset. All may be called from an overflow handler. */
#include "accounts.h"
#include "control.h"
#include "core_threads.h"
#include "overflow.h"
#include "refusals.h"

_Static_assert(sizeof(long long) == sizeof(int64_t), "core reads libevfit's values in place");

/* Core books a run with the thread that made the set, where no other thread's signal finds it. */
static int require_own_thread(const EventSetInfo_t *event_set)
{
	if (!(event_set->state & PAPI_OVERFLOWING) || event_set->master == own_thread())
		return EVFIT_OK;
	return evfit_refuse(EVFIT_EINVALID, "create the set in the thread that starts it",
			    "a set that overflows cannot be handed to another thread");
}

int control_start(hwd_context_t *context, hwd_control_state_t *state)
{
	struct control *control = state;
	int status = require_own_thread(control->event_set);

	(void)context;
	if (status != EVFIT_OK)
		return announced(status);
	overflow_mend_indices(control->event_set);
	accounts_start(control);
	control->backlog = 0;
	status = evfit_set_start(control->set);
	control->running = status == EVFIT_OK;
	return control->running ? PAPI_OK : announced(status);
}

/* Core has read the set, which told of anything amiss. After an error it would think it running. */
int control_stop(hwd_context_t *context, hwd_control_state_t *state)
{
	struct control *control = state;

	(void)context;
	if (!control->running)
		return PAPI_OK; /* core stops a set that failed to start */
	evfit_set_stop_as_read(control->set);
	overflow_finish(control);
	accounts_stop(control);
	control->running = false;
	return PAPI_OK;
}

int control_read(hwd_context_t *context, hwd_control_state_t *state, long long **values, int flags)
{
	const struct control *control = state;

	(void)context;
	(void)flags;
	*values = (long long *)control->values;
	return evfit_set_read_or(control->set, control->values, announced);
}

int control_reset(hwd_context_t *context, hwd_control_state_t *state)
{
	const int status = evfit_set_reset(((struct control *)state)->set);

	(void)context;
	return status == EVFIT_OK ? PAPI_OK : announced(status);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the vector's type */
int control_write(hwd_context_t *context, hwd_control_state_t *state, long long *values)
{
	(void)context;
	(void)state;
	(void)values;
	return papi_code(evfit_refuse(EVFIT_EUNSUPPORTED, "use PAPI_reset, and add your offset",
				      "the kernel does not let a counter be written"));
}
