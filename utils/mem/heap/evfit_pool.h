/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Lets a pool or an arena tell `evfit mem` whose its blocks are: see evfit_pool_take(3). It needs
 * no library, and without `evfit mem` each call is a test and a branch.
 */
#ifndef EVFIT_POOL_H
#define EVFIT_POOL_H

#include <errno.h>
#include <stddef.h>
#include <unistd.h>

/* sysconf() fails for this, unless evfit's preload library answers with its hook. */
#define EVFIT_POOL_QUESTION 0x65766631

typedef void evfit_pool_hook(const void *block, size_t size, const char *name, int is_taken);

static __inline__ __attribute__((always_inline, artificial)) void
evfit_pool_tell(const void *block, size_t size, const char *name, int is_taken)
{
	static long known;
	long hook = __atomic_load_n(&known, __ATOMIC_RELAXED);

	if (!hook) {
		const int saved_errno = errno;

		hook = sysconf(EVFIT_POOL_QUESTION);
		errno = saved_errno;
		__atomic_store_n(&known, hook, __ATOMIC_RELAXED);
	}
	if (hook != -1)
		((evfit_pool_hook *)hook)(block, size, name, is_taken);
}

/* From now on these bytes are an object of that name or, if it is NULL, of the caller's call stack.
 */
static __inline__ __attribute__((always_inline, artificial)) void
evfit_pool_take(const void *block, size_t size, const char *name)
{
	evfit_pool_tell(block, size, name, 1);
}

/* These bytes, which may be many blocks, are the pool's again. */
static __inline__ __attribute__((always_inline, artificial)) void
evfit_pool_return(const void *start, size_t size)
{
	evfit_pool_tell(start, size, NULL, 0);
}

#endif
