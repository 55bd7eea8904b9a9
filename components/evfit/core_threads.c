/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Keeps core's records of threads and sets alive for as long as a thread may use them. Counting
 * takes no lock, so a shutdown beside other threads frees them only at the next initialisation.
 */
#include "core_threads.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "control.h"
#include "core_hooks.h"

struct outgrown_table {
	struct outgrown_table *next;
	void *entries;
};

static DynamicArray_t *const sets = &_papi_hwi_system_info.global_eventset_map;
static int hidden_slots; /* of that table, after a shutdown */
static struct outgrown_table *outgrown_tables;

/* Rises at each initialisation and shutdown. A thread's record from an earlier session is gone. */
static atomic_uint session;
static _Thread_local unsigned int own_session;

static atomic_int living_threads; /* that core has met; these have a value for the key */
static pthread_key_t exit_key;
static bool has_exit_key;

static void note_exit(void *unused)
{
	(void)unused;
	living_threads--;
}

static bool is_counted(void)
{
	return has_exit_key && pthread_getspecific(exit_key);
}

static void enter_child(void)
{
	living_threads = is_counted();
}

__attribute__((constructor)) static void watch_threads(void)
{
	has_exit_key = pthread_key_create(&exit_key, note_exit) == 0;
	pthread_atfork(NULL, NULL, enter_child);
}

/* After a dlclose(), note_exit() is no longer there to be called. */
__attribute__((destructor)) static void stop_watching_threads(void)
{
	if (has_exit_key)
		pthread_key_delete(exit_key);
}

void evfit_hook_meet_thread(void)
{
	const unsigned int current = session;

	if (own_session == current)
		return;
	_papi_hwi_my_thread = NULL;
	own_session = current;
	if (has_exit_key && !is_counted() && pthread_setspecific(exit_key, &living_threads) == 0)
		living_threads++;
}

ThreadInfo_t *own_thread(void)
{
	return own_session == session ? _papi_hwi_lookup_thread(0) : NULL;
}

/* The first set of the calling thread after this handle, or NULL. */
static EventSetInfo_t *own_set_after(int handle)
{
	const ThreadInfo_t *thread = own_thread();
	EventSetInfo_t *found = NULL;

	_papi_hwi_lock(INTERNAL_LOCK);
	while (!found && ++handle < sets->totalSlots)
		if (sets->dataSlotArray[handle] && sets->dataSlotArray[handle]->master == thread)
			found = sets->dataSlotArray[handle];
	_papi_hwi_unlock(INTERNAL_LOCK);
	return found;
}

static void empty_set(const EventSetInfo_t *event_set)
{
	if (event_set->state & PAPI_RUNNING)
		PAPI_stop(event_set->EventSetIndex, NULL);
	PAPI_cleanup_eventset(event_set->EventSetIndex);
}

/*
 * Core frees a leaving thread's sets only if its id fits an int. With an id from pthread_self(),
 * other threads may go on to use them, so the record stays. A sampled set is of no use to those.
 */
int evfit_hook_unregister_thread(void)
{
	ThreadInfo_t *thread = own_thread();
	const EventSetInfo_t *event_set;

	if (!thread)
		return PAPI_EMISC;
	event_set = thread->tid > INT_MAX ? own_set_after(PAPI_NULL) : NULL;
	if (!event_set)
		return _papi_hwi_shutdown_thread(thread, true);
	for (; event_set; event_set = own_set_after(event_set->EventSetIndex))
		if (event_set->state & PAPI_OVERFLOWING)
			empty_set(event_set);
	return PAPI_OK;
}

void *evfit_hook_grow_table(void *entries, size_t size, size_t new_size)
{
	struct outgrown_table *outgrown = malloc(sizeof(*outgrown));
	void *grown = outgrown ? calloc(1, new_size) : NULL;

	if (!grown) {
		free(outgrown);
		return NULL;
	}
	if (entries)
		memcpy(grown, entries, size);
	*outgrown = (struct outgrown_table){ outgrown_tables, entries };
	/* A reader must see the copy before it sees the caller's new pointer. */
	__atomic_store_n(&outgrown_tables, outgrown, __ATOMIC_SEQ_CST);
	return grown;
}

/* Another component may still know of its sets, so those are left. */
static void free_set(EventSetInfo_t *event_set)
{
	if (event_set->CmpIdx == CPU_COMPONENT || event_set->CmpIdx == MEMORY_COMPONENT)
		control_cleanup(event_set->ctl_state);
	else if (event_set->CmpIdx >= 0)
		return;
	/* So that core calls no component about it. */
	event_set->CmpIdx = -1;
	event_set->CpuInfo = NULL;
	_papi_hwi_free_EventSet(event_set);
}

static void free_tables(void)
{
	for (int i = 0; i < sets->totalSlots + hidden_slots; i++)
		if (sets->dataSlotArray[i])
			free_set(sets->dataSlotArray[i]);
	free(sets->dataSlotArray);
	*sets = (DynamicArray_t){ .dataSlotArray = NULL };
	hidden_slots = 0;
	for (struct outgrown_table *table; (table = outgrown_tables); free(table)) {
		outgrown_tables = table->next;
		free(table->entries);
	}
}

/* The list is a ring. */
static void free_threads(void)
{
	ThreadInfo_t *last = (ThreadInfo_t *)_papi_hwi_thread_head;

	for (bool is_done = !last; !is_done;) {
		ThreadInfo_t *thread = last->next;

		last->next = thread->next;
		is_done = thread == last;
		for (int component = 0; component < papi_num_components; component++)
			papi_free(thread->context[component]);
		papi_free(thread->context);
		papi_free(thread->running_eventset);
		papi_free(thread);
	}
	_papi_hwi_thread_head = NULL;
}

/* A forked child also comes here, with all that its parent had. */
void evfit_hook_begin_session(void)
{
	session++;
	_papi_hwi_thread_id_fn =
		NULL; /* core does this under a lock, which it then fails to free */
	evfit_hook_meet_thread();
	free_tables();
	free_threads();
}

void evfit_hook_end_sets(void)
{
	for (const EventSetInfo_t *event_set = own_set_after(PAPI_NULL); event_set;
	     event_set = own_set_after(event_set->EventSetIndex))
		empty_set(event_set);
	_papi_hwi_lock(INTERNAL_LOCK);
	hidden_slots += sets->totalSlots;
	sets->totalSlots = 0;
	sets->availSlots++; /* or a late PAPI_create_eventset would replace the table */
	_papi_hwi_unlock(INTERNAL_LOCK);
}

void evfit_hook_end_session(void)
{
	ThreadInfo_t *thread = own_thread();

	session++;
	if (living_threads > is_counted()) {
		if (thread)
			_papi_hwi_shutdown_thread(thread, true);
		return;
	}
	free_tables();
	_papi_hwi_thread_id_fn = NULL; /* the program may no longer expect a call */
	/* Core shuts the other threads down only if it knows this one. */
	_papi_hwi_my_thread = thread ? thread : (ThreadInfo_t *)_papi_hwi_thread_head;
	_papi_hwi_shutdown_global_threads();
}
