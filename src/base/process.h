/* SPDX-License-Identifier: BSD-3-Clause */
/* State of the whole process: the lock over the library's caches, and forks. */
#ifndef EVFIT_BASE_PROCESS_H
#define EVFIT_BASE_PROCESS_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <time.h>

/* Guards names, definitions and libpfm4. It is not recursive, and a fork leaves it free. */
void library_lock(void);
void library_unlock(void);

/* Gives up after two seconds: exit() may come from a signal handler that interrupted the holder. */
static inline bool lock_soon(pthread_mutex_t *mutex)
{
	struct timespec deadline = { 0, 0 };

	clock_gettime(CLOCK_REALTIME, &deadline);
	deadline.tv_sec += 2;
	return pthread_mutex_timedlock(mutex, &deadline) == 0;
}

/* Differs between a process and its forked child. Reading it is no system call. */
extern uint32_t process_generation __attribute__((visibility("hidden")));
/* Rises in both of them. */
extern _Atomic uint32_t fork_count __attribute__((visibility("hidden")));

/* Never the same for two threads, even if the first has ended. */
uint64_t thread_serial(void);

/* Tells live threads apart, on the hot path without a call. */
static inline uintptr_t thread_identity(void)
{
#if defined(__aarch64__) || (defined(__x86_64__) && __GNUC__ >= 11)
	return (uintptr_t)__builtin_thread_pointer();
#else
	return (uintptr_t)pthread_self();
#endif
}

#endif
