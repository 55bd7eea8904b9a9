/* SPDX-License-Identifier: BSD-3-Clause */
/* Starts the preload library, and takes the calls that programs make on purpose. */
#include "hooks.h"

#include <errno.h>

#include "evfit_pool.h"

enum hook_state hook_state;
THREAD_LOCAL bool is_inside;

void *find_symbol(void *library, const char *name)
{
	const int saved_errno = errno;
	void *symbol = dlsym(library, name);

	if (!symbol)
		dlerror();
	errno = saved_errno;
	return symbol;
}

/* Every sanitizer that has an allocator of its own has this. */
extern size_t __sanitizer_get_allocated_size(const volatile void *block) __attribute__((weak));

static bool has_sanitizer(void)
{
	return __sanitizer_get_allocated_size != NULL;
}

static void attach(void)
{
	sender_attach();

	const bool follow = channel && !has_sanitizer();

	if (channel && has_sanitizer())
		channel->sanitized = true;
	tracker_start(follow);
	hook_state = follow ? HOOKS_FOLLOWING : HOOKS_IDLE;
}

void resolve_hooks(void)
{
	static bool has_allocator;

	is_inside = true;
	if (!has_allocator)
		resolve_allocator();
	has_allocator = true;
	/* A sanitizer that is starting cannot take calls yet, and libc may not know the
	 * environment. */
	if (has_sanitizer())
		hook_state = HOOKS_IDLE;
	else if (environ)
		attach();
	is_inside = false;
}

__attribute__((constructor)) static void start(void)
{
	if (hook_state == HOOKS_UNRESOLVED)
		resolve_hooks();
	is_inside = true;
	attach();
	if (hook_state == HOOKS_FOLLOWING) {
		send_event(
			(struct heap_event){ .address = (uintptr_t)sbrk(0), .change = HEAP_BREAK },
			NULL);
		describe_main_thread();
	}
	is_inside = false;
}

void *follow_block(void *block, size_t size, struct origin origin)
{
	return enter() ? leave_with(block, size, origin) : block;
}

EXPORTED int dlclose(void *handle)
{
	static int (*_Atomic next)(void *);

	if (!next)
		next = dlsym(RTLD_NEXT, "dlclose");

	const int result = next(handle);

	forget_code();
	return result;
}

static void name_block(const void *block, size_t size, const char *name, int is_taken)
{
	struct heap_event event = { .address = (uintptr_t)block,
				    .size = size,
				    .change = HEAP_UNNAMED };

	if (!enter())
		return;
	if (is_taken) {
		event.change = HEAP_NAMED;
		event.site = name ? tracker_named_site(name) : tracker_site(ORIGIN);
	}
	send_event(event, NULL);
	leave();
}

/* glibc's other name for it, which needs no dlsym(): allocators call this while they start. */
/* NOLINTNEXTLINE(readability-redundant-declaration) */
long __sysconf(int name);

/* This is how evfit_pool.h finds the library without being linked to anything. */
EXPORTED long sysconf(int name)
{
	evfit_pool_hook *const hook = name_block;

	return name == EVFIT_POOL_QUESTION ? (long)(uintptr_t)hook : __sysconf(name);
}

/* libevfit calls it, if it exists, when a thread's innermost region changes. */
EXPORTED void evfit_region_changed(const char *name, bool team);
EXPORTED void evfit_region_changed(const char *name, bool team)
{
	send_text((struct heap_event){ .size = team, .change = HEAP_REGION }, name);
}
