/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * PAPI's high-level API on libevfit's regions, in the place of core's papi_hl.c. libevfit adds the
 * calls up for the run report; PAPI's own output has each call, so those are kept here.
 */
#include <pthread.h>
#include <search.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "high_level_calls.h"

#define CALLS_IN_BLOCK 256

static struct high_level_events events;
static int start_result;
static pthread_mutex_t logs_lock = PTHREAD_MUTEX_INITIALIZER;
static struct call_log *logs;
static _Thread_local struct call_log *own_log;

static size_t values_size(void)
{
	return (VALUE_EVENTS + events.value_count) * sizeof(int64_t);
}

static void write_output(void)
{
	bool any = false;

	for (const struct call_log *log = logs; log; log = log->next) {
		any = any || log->first;
		if (log->open && log->open->state == CALL_OPEN)
			high_level_warn("the last call of '%.100s' never ended, and is left out.",
					log->open->name);
	}
	if (any)
		high_level_write_output(&events, logs);
}

/* The child writes a file of its own calls, if it makes any. It may end those that are open. */
static void enter_child(void)
{
	logs_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
	if (!own_log) {
		logs = NULL;
		return;
	}
	for (struct call *call = own_log->open; call; call = call->parent)
		call->state = CALL_LOST;
	own_log->first = own_log->last = NULL;
	own_log->next = NULL;
	logs = own_log;
}

static void start(void)
{
	const char *multiple = getenv("PAPI_HL_THREAD_MULTIPLE");
	const bool threads = !multiple || strtol(multiple, NULL, 10) == 1;

	start_result = PAPI_library_init(PAPI_VER_CURRENT);
	if (start_result == PAPI_VER_CURRENT)
		start_result = PAPI_thread_init(threads ? _papi_gettid : _papi_getpid);
	if (start_result != PAPI_OK) {
		high_level_warn("PAPI cannot start: %s.", PAPI_strerror(start_result));
		return;
	}
	high_level_prepare_output();
	high_level_choose_events(&events);
	if (getenv("PAPI_HL_VERBOSE")) {
		printf("PAPI-HL Info: Using the following events:\n");
		for (size_t i = 0; i < events.count; i++)
			printf("  %s\n", events.event[i].label);
	}
	pthread_atfork(NULL, NULL, enter_child);
	atexit(write_output);
}

__attribute__((noinline)) static int open_log(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	struct call_log **place = &logs;

	pthread_once(&once, start);
	if (start_result != PAPI_OK)
		return PAPI_EMISC;
	own_log = calloc(1, sizeof(*own_log) + events.count * sizeof(int64_t));
	if (!own_log)
		return PAPI_ENOMEM;
	own_log->thread = _papi_gettid();
	pthread_mutex_lock(&logs_lock);
	while (*place && (*place)->thread <= own_log->thread)
		place = &(*place)->next;
	own_log->next = *place;
	*place = own_log;
	pthread_mutex_unlock(&logs_lock);
	return PAPI_OK;
}

static int by_text(const void *left, const void *right)
{
	return strcmp(left, right);
}

/* The program may reuse the memory of a name. */
static const char *keep_name(struct call_log *log, const char *name)
{
	char *const *found = tfind(name, &log->names, by_text);
	char *copy;

	if (found)
		return *found;
	copy = strdup(name);
	if (copy && tsearch(copy, &log->names, by_text))
		return copy;
	free(copy);
	return NULL;
}

static struct call *add_call(struct call_log *log, const char *name)
{
	const size_t size = sizeof(struct call) + values_size();
	const char *kept = keep_name(log, name);
	struct call *call;

	if (kept && log->spare == log->spare_end) {
		log->spare = log->spare_end = malloc(CALLS_IN_BLOCK * size);
		if (log->spare)
			log->spare_end += CALLS_IN_BLOCK * size;
	}
	if (!kept || !log->spare)
		return NULL;
	/* All of it is written now, so that its page fault falls outside the region. */
	call = memset(log->spare, 0, size);
	log->spare += size;
	call->name = kept;
	call->parent = log->open;
	call->id = log->last ? log->last->id + 1 : 0;
	*(log->last ? &log->last->next : &log->first) = call;
	log->last = log->open = call;
	return call;
}

static void read_clocks(int64_t *values)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	values[VALUE_NANOSECONDS] = now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
	values[VALUE_CYCLES] = _papi_os_vector.get_real_cycles();
}

static void read_clocks_since(const struct call *call, int64_t *values)
{
	const int64_t cycles = call->values[VALUE_CYCLES];
	const int64_t nanoseconds = call->values[VALUE_NANOSECONDS];

	read_clocks(values);
	values[VALUE_CYCLES] -= cycles;
	values[VALUE_NANOSECONDS] -= nanoseconds;
}

/* The job goes on, since many programs end at any error. The output has no wrong number. */
static void lose(struct call *call)
{
	static atomic_bool said;

	if (call->state == CALL_OPEN && !atomic_exchange(&said, true))
		high_level_warn("calls of '%.100s' are left out: %s", call->name,
				evfit_last_error());
	call->state = CALL_LOST;
}

int PAPI_hl_region_begin(const char *region)
{
	int result = _papi_rate_events_running ? PAPI_rate_stop() : PAPI_OK;
	struct call *call;

	if (result == PAPI_OK && !own_log)
		result = open_log();
	if (result != PAPI_OK)
		return result;
	if (!region)
		return PAPI_EINVAL;
	call = add_call(own_log, region);
	if (!call)
		return PAPI_ENOMEM;
	_papi_hl_events_running = 1;
	if (events.through_papi)
		high_level_read_sets(own_log->set_values);
	if (evfit_region_begin(region) != EVFIT_OK)
		lose(call);
	read_clocks(call->values);
	return PAPI_OK;
}

static struct call *find_open(const char *name, const char *function)
{
	static atomic_bool said;
	struct call *call = own_log && name ? own_log->open : NULL;

	while (call && strcmp(call->name, name) != 0)
		call = call->parent;
	if (!call && !atomic_exchange(&said, true))
		high_level_warn("%s: no region '%.100s' is open in this thread.", function,
				name ? name : "");
	return call;
}

int PAPI_hl_read(const char *region)
{
	struct call *call = find_open(region, __func__);
	struct call_read *read;

	if (!call)
		return own_log ? PAPI_OK : PAPI_EMISC; /* as PAPI has it */
	read = calloc(1, sizeof(*read) + values_size());
	if (!read)
		return PAPI_ENOMEM;
	read_clocks_since(call, read->values);
	if (events.through_papi)
		high_level_read_sets(own_log->set_values);
	if (evfit_region_read(region, read->values + VALUE_EVENTS, events.value_count) != EVFIT_OK)
		lose(call);
	read->next = call->reads;
	call->reads = read;
	return PAPI_OK;
}

static void put_reads_in_order(struct call *call)
{
	struct call_read *rest = call->reads;

	for (call->reads = NULL; rest;) {
		struct call_read *read = rest;

		rest = read->next;
		read->next = call->reads;
		call->reads = read;
	}
}

int PAPI_hl_region_end(const char *region)
{
	static atomic_bool said;
	struct call *call = find_open(region, __func__);

	if (!call)
		return own_log ? PAPI_EINVAL : PAPI_EMISC;
	read_clocks_since(call, call->values);
	if (events.through_papi)
		high_level_read_sets(own_log->set_values);
	if (evfit_region_end_read(region, call->values + VALUE_EVENTS, events.value_count))
		lose(call);
	put_reads_in_order(call);
	if (call->state == CALL_OPEN)
		call->state = CALL_COUNTED;
	if (own_log->open != call && !atomic_exchange(&said, true))
		high_level_warn("'%.100s' was still open at the end of '%.100s', and is left out.",
				own_log->open->name, region);
	own_log->open = call->parent;
	return PAPI_OK;
}

/* Within a region the counters go on, so that its counts stay whole. */
int PAPI_hl_stop(void)
{
	if (!_papi_hl_events_running)
		return PAPI_ENOEVNT;
	if (own_log->open)
		return PAPI_OK;
	high_level_stop_sets();
	evfit_region_pause();
	_papi_hl_events_running = 0;
	return PAPI_OK;
}
