/* SPDX-License-Identifier: BSD-3-Clause */
/* Start, stop, read and reset. All may be called from an overflow handler. */
#include "accounts.h"
#include "control.h"
#include "overflow.h"

_Static_assert(sizeof(long long) == sizeof(int64_t), "core reads libevfit's values in place");

static int result_of(int status)
{
	return status == EVFIT_OK ? PAPI_OK : papi_code(status);
}

int control_start(hwd_context_t *context, hwd_control_state_t *state)
{
	struct control *control = state;
	int status;

	(void)context;
	overflow_mend_indices(control->event_set);
	accounts_start(control);
	control->backlog = 0;
	status = evfit_set_start(control->set);
	control->running = status == EVFIT_OK;
	return result_of(status);
}

int control_stop(hwd_context_t *context, hwd_control_state_t *state)
{
	struct control *control = state;
	int status;

	(void)context;
	if (!control->running)
		return PAPI_OK; /* core stops a set that failed to start */
	status = evfit_set_stop(control->set);
	overflow_finish(control);
	accounts_stop(control);
	control->running = false;
	return result_of(status);
}

int control_read(hwd_context_t *context, hwd_control_state_t *state, long long **values, int flags)
{
	const struct control *control = state;

	(void)context;
	(void)flags;
	*values = (long long *)control->values;
	return evfit_set_read_or(control->set, control->values, PAPI_ESYS);
}

int control_reset(hwd_context_t *context, hwd_control_state_t *state)
{
	(void)context;
	return result_of(evfit_set_reset(((struct control *)state)->set));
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
