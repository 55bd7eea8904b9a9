/* SPDX-License-Identifier: BSD-3-Clause */
/* Stands in front of pthread_create(), to report each thread's stack and thread-local data. */
#include <errno.h>
#include <link.h>
#include <pthread.h>

#include "hooks.h"

enum {
	MOST_MODULES = 64
};

/* The modules that the program starts with have their data at the same distance in each thread. */
static struct {
	uint64_t distance; /* from is_inside */
	uint64_t size;
	uint64_t module; /* an address within it */
} thread_locals[MOST_MODULES];
static size_t module_count;

struct thread_start {
	void *(*routine)(void *);
	void *argument;
	uint64_t number;
};

static int add_module(struct dl_phdr_info *info, size_t size, void *unused)
{
	(void)size;
	(void)unused;
	for (size_t i = 0; info->dlpi_tls_data && i < info->dlpi_phnum; i++) {
		const uint64_t distance = (uintptr_t)info->dlpi_tls_data - (uintptr_t)&is_inside;

		if (info->dlpi_phdr[i].p_type != PT_TLS)
			continue;
		thread_locals[module_count].distance = distance;
		thread_locals[module_count].size = info->dlpi_phdr[i].p_memsz;
		thread_locals[module_count++].module = info->dlpi_addr + info->dlpi_phdr[i].p_vaddr;
		break;
	}
	return module_count == MOST_MODULES;
}

static void report_thread_locals(void)
{
	send_event((struct heap_event){ .address = (uintptr_t)pthread_self(),
					.change = HEAP_THREAD_POINTER },
		   NULL);
	for (size_t i = 0; i < module_count; i++)
		send_event((struct heap_event){ .address = (uintptr_t)&is_inside +
							   thread_locals[i].distance,
						.size = thread_locals[i].size,
						.change = HEAP_THREAD_LOCAL,
						.words = 1 },
			   &thread_locals[i].module);
}

void describe_main_thread(void)
{
	dl_iterate_phdr(add_module, NULL);
	report_thread_locals();
}

/* Returns the event for the thread's end. */
static struct heap_event report_thread(uint64_t number)
{
	struct heap_event event = { .change = HEAP_STACK, .words = 1 };
	pthread_attr_t attributes;
	void *stack = NULL;
	size_t size = 0;

	is_inside = true;
	if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
		pthread_attr_getstack(&attributes, &stack, &size);
		pthread_attr_destroy(&attributes);
	}
	event.address = (uintptr_t)stack;
	event.size = size;
	send_event(event, &number);
	report_thread_locals();
	is_inside = false;
	return (struct heap_event){ 0, event.address, size, .change = HEAP_THREAD_ENDED };
}

static void report_end(void *event)
{
	tracker_end_thread();
	send_event(*(struct heap_event *)event, NULL);
}

static void *run_thread(void *argument)
{
	const struct thread_start start = *(struct thread_start *)argument;
	struct heap_event end = report_thread(start.number);
	void *result;

	free(argument);
	pthread_cleanup_push(report_end, &end);
	result = start.routine(start.argument);
	pthread_cleanup_pop(true);
	return result;
}

EXPORTED int pthread_create(pthread_t *newthread, const pthread_attr_t *attr,
			    void *(*start_routine)(void *), void *arg)
{
	static __typeof__(pthread_create) *_Atomic next;
	static _Atomic uint64_t created;

	/* Before glibc 2.34, libpthread may have come with a later dlopen(). */
	if (!next)
		next = dlsym(RTLD_NEXT, "pthread_create");
	if (!enter())
		return next(newthread, attr, start_routine, arg);

	struct thread_start *start = malloc(sizeof(*start));

	leave();
	if (!start)
		return EAGAIN;
	*start = (struct thread_start){ start_routine, arg, ++created };

	const int error = next(newthread, attr, run_thread, start);

	if (error)
		free(start);
	return error;
}
