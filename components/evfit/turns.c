/* SPDX-License-Identifier: BSD-3-Clause */
/* Lets one thread at a time into PAPI_library_init and PAPI_shutdown. */
#include <stdatomic.h>
#include <stdbool.h>
#include <time.h>
#include <unistd.h>

#include "core_hooks.h"

/* Not a mutex: a child must not wait for a thread that was left behind in its parent. */
static _Atomic pid_t holder;
static _Thread_local bool has_turn;

int evfit_hook_begin_turn(void)
{
	const pid_t self = getpid();

	/* PAPI_library_init may call PAPI_shutdown. */
	if (has_turn)
		return false;
	while (atomic_exchange(&holder, self) == self)
		nanosleep(&(const struct timespec){ .tv_nsec = 100000 }, NULL);
	has_turn = true;
	return true;
}

void evfit_hook_end_turn(const int *is_outermost)
{
	if (!*is_outermost)
		return;
	has_turn = false;
	holder = 0;
}
