/* SPDX-License-Identifier: BSD-3-Clause */
/* Lets one thread at a time into the calls that set PAPI up and take it down. */
#include <pthread.h>
#include <stdbool.h>

#include "core_hooks.h"

static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local bool has_turn;

int evfit_hook_begin_turn(void)
{
	/* PAPI_library_init may call PAPI_shutdown. */
	if (has_turn)
		return false;
	pthread_mutex_lock(&turn);
	has_turn = true;
	return true;
}

void evfit_hook_end_turn(const int *is_outermost)
{
	if (!*is_outermost)
		return;
	has_turn = false;
	pthread_mutex_unlock(&turn);
}

/* A child must not wait for a thread that was left behind in its parent. */
static void enter_child(void)
{
	if (!has_turn)
		pthread_mutex_init(&turn, NULL);
}

__attribute__((constructor)) static void watch_forks(void)
{
	pthread_atfork(NULL, NULL, enter_child);
}
