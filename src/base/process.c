/* SPDX-License-Identifier: BSD-3-Clause */
/* State of the whole process: the lock over the library's caches, and forks. */
#include "base/process.h"

#include <stdatomic.h>

uint32_t process_generation;
_Atomic uint32_t fork_count;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void library_lock(void)
{
	pthread_mutex_lock(&lock);
}

void library_unlock(void)
{
	pthread_mutex_unlock(&lock);
}

uint64_t thread_serial(void)
{
	static _Atomic uint64_t last;
	static _Thread_local uint64_t serial;

	if (serial == 0)
		serial = ++last;
	return serial;
}

static void prepare_fork(void)
{
	library_lock();
	fork_count++;
}

static void enter_child(void)
{
	process_generation++;
	library_unlock();
}

__attribute__((constructor)) static void watch_forks(void)
{
	pthread_atfork(prepare_fork, library_unlock, enter_child);
}
