/* SPDX-License-Identifier: BSD-3-Clause */
/* Hooks for C++'s operators new and delete, which a shared allocator has its own of. */
#include "entry_point.h"

#include <fnmatch.h>

static void *find_in_library(const char *path, const char *name)
{
	/* It stays open, since the address is kept. */
	void *library = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);

	return library ? find_symbol(library, name) : NULL;
}

/* An interpreter's modules bring their libraries along, where RTLD_NEXT does not look. */
static void *find_next(const char *name, uintptr_t caller)
{
	void *next = find_symbol(RTLD_NEXT, name);
	Dl_info place;

	if (!next)
		next = find_in_library("libstdc++.so.6", name);
	if (!next)
		next = find_in_library("libc++.so.1", name);
	if (!next && dladdr((void *)caller, &place))
		next = find_in_library(place.dli_fname, name);
	dlerror();
	return next;
}

static bool is_in_cxx_library(void *function)
{
	Dl_info place;

	return dladdr(function, &place) && fnmatch("*/lib*c++*.so*", place.dli_fname, 0) == 0;
}

entry_function *find_entry_point(struct entry_point *entry, uintptr_t caller)
{
	const bool entered = enter();
	void *next = find_next(entry->name, caller);

	/* Without this library the loader would have ended the program, too. */
	if (!next)
		abort();
	if (hook_state == HOOKS_IDLE || is_in_cxx_library(next))
		entry->unfollowed = next;
	entry->next = next;
	if (entered)
		leave();
	return next;
}

#ifdef __LP64__
ALLOCATES(_Znwm, a)
ALLOCATES(_Znam, a)
ALLOCATES(_ZnwmRKSt9nothrow_t, a)
ALLOCATES(_ZnamRKSt9nothrow_t, a)
ALLOCATES(_ZnwmSt11align_val_t, a)
ALLOCATES(_ZnamSt11align_val_t, a)
ALLOCATES(_ZnwmSt11align_val_tRKSt9nothrow_t, a)
ALLOCATES(_ZnamSt11align_val_tRKSt9nothrow_t, a)
FREES(_ZdlPv)
FREES(_ZdaPv)
FREES(_ZdlPvm)
FREES(_ZdaPvm)
FREES(_ZdlPvRKSt9nothrow_t)
FREES(_ZdaPvRKSt9nothrow_t)
FREES(_ZdlPvSt11align_val_t)
FREES(_ZdaPvSt11align_val_t)
FREES(_ZdlPvmSt11align_val_t)
FREES(_ZdaPvmSt11align_val_t)
FREES(_ZdlPvSt11align_val_tRKSt9nothrow_t)
FREES(_ZdaPvSt11align_val_tRKSt9nothrow_t)
#endif
