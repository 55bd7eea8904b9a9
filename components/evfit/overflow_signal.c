/* SPDX-License-Identifier: BSD-3-Clause */
/* Takes the overflow signal from core, and keeps a flood of it from killing the program. */
#include "overflow_signal.h"

#include <stdatomic.h>

#include "component.h"

static atomic_bool has_signal;

static void ignore(int signal)
{
	(void)signal;
}

/* Once too many real-time signals are queued the kernel sends SIGIO, which by default kills. */
static void survive_full_queue(void)
{
	struct sigaction action;

	if (sigaction(SIGIO, NULL, &action) != 0 || (action.sa_flags & SA_SIGINFO) ||
	    action.sa_handler != SIG_DFL)
		return;
	action.sa_handler = ignore; /* unlike SIG_IGN, an exec does not pass it on */
	action.sa_flags = SA_RESTART;
	sigaction(SIGIO, &action, NULL);
}

/* It is never given back, so a signal that is still pending after the last set is harmless. */
int overflow_take_signal(void)
{
	int result = PAPI_OK;

	if (has_signal)
		return PAPI_OK;
	component_lock(NAMES_LOCK);
	if (!has_signal) {
		result = _papi_hwi_start_signal(OVERFLOW_SIGNAL, NEED_CONTEXT, CPU_COMPONENT);
		survive_full_queue();
		has_signal = result == PAPI_OK;
	}
	component_unlock(NAMES_LOCK);
	return result;
}

void overflow_forget_signal(void)
{
	has_signal = false;
}

bool overflow_has_signal(void)
{
	return has_signal;
}
