/* SPDX-License-Identifier: BSD-3-Clause */
/* The benchmark's operations, on PAPI's public API. The same code runs on both libraries. */
#include <malloc.h>
#include <papi.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../support/old_libc.h"
#include "worker.h"

#define CHECK(call)                         \
	do {                                \
		const int code_ = (call);   \
		if (code_ < PAPI_OK)        \
			fail(#call, code_); \
	} while (0)

enum mode {
	PLAIN,
	MULTIPLEXED,
	INHERITED
};

static int codes[EVENTS_MAX];
static int event_count;
static int set;
static int other_set;
static long long values[EVENTS_MAX];

/* There are few software events, so each comes under several spellings. None shares a descriptor.
 */
static void begin(int count)
{
	static const char *const events[] = {
		"PAGE-FAULTS",
		"TASK-CLOCK",
		"MINOR-FAULTS",
		"MAJOR-FAULTS",
		"CPU-CLOCK",
		"PERF_COUNT_SW_PAGE_FAULTS",
		"PERF_COUNT_SW_PAGE_FAULTS_MIN",
		"PERF_COUNT_SW_PAGE_FAULTS_MAJ",
	};
	static const char *const qualifiers[] = {
		"",	     ":u=1",	      ":u=1:k=0", ":mh=1",
		":u=1:mh=1", ":u=1:k=0:mh=1", ":excl=0",  ":u=1:excl=0",
	};
	char name[PAPI_MAX_STR_LEN];

	CHECK(PAPI_library_init(PAPI_VER_CURRENT));
	event_count = count;
	for (int i = 0; i < count; i++) {
		snprintf(name, sizeof(name), "perf::%s%s", events[i % 8], qualifiers[i / 8]);
		CHECK(PAPI_event_name_to_code(name, &codes[i]));
	}
}

static int make_set(enum mode mode)
{
	int made = PAPI_NULL;

	CHECK(PAPI_create_eventset(&made));
	if (mode != PLAIN)
		CHECK(PAPI_assign_eventset_component(made, 0));
	if (mode == MULTIPLEXED) {
		CHECK(PAPI_multiplex_init());
		CHECK(PAPI_set_multiplex(made));
	} else if (mode == INHERITED) {
		PAPI_option_t option = { .inherit = { made, PAPI_INHERIT_ALL } };

		CHECK(PAPI_set_opt(PAPI_INHERIT, &option));
	}
	for (int i = 0; i < event_count; i++)
		CHECK(PAPI_add_event(made, codes[i]));
	return made;
}

static void count_nothing(int counted)
{
	long long counts[EVENTS_MAX];

	CHECK(PAPI_start(counted));
	CHECK(PAPI_stop(counted, counts));
}

static void destroy(int doomed)
{
	CHECK(PAPI_cleanup_eventset(doomed));
	CHECK(PAPI_destroy_eventset(&doomed));
}

static void first_count(void)
{
	begin(1);
	count_nothing(make_set(PLAIN));
}

static void whole_life(void)
{
	const int made = make_set(PLAIN);

	count_nothing(made);
	destroy(made);
}

static void read_set(void)
{
	CHECK(PAPI_read(set, values));
}

static void reset_set(void)
{
	CHECK(PAPI_reset(set));
}

static void accumulate(void)
{
	CHECK(PAPI_accum(set, values));
}

static void start_and_stop(void)
{
	count_nothing(set);
}

static void switch_sets(void)
{
	const int next = other_set;

	other_set = set;
	set = next;
	count_nothing(set);
}

static void start_set(void)
{
	CHECK(PAPI_start(set));
}

static void stop_set(void)
{
	CHECK(PAPI_stop(set, values));
}

static void on_set(int size, enum mode mode, bool running, void (*step)(void))
{
	begin(size);
	set = make_set(mode);
	other_set = step == switch_sets ? make_set(mode) : PAPI_NULL;
	if (running)
		start_set();
	measure(step);
}

#define ON_SET(name, mode, running, step)          \
	static void name(int size)                 \
	{                                          \
		on_set(size, mode, running, step); \
	}

ON_SET(run_read, PLAIN, true, read_set)
ON_SET(run_read_multiplexed, MULTIPLEXED, true, read_set)
ON_SET(run_read_inherited, INHERITED, true, read_set)
ON_SET(run_start_stop, PLAIN, false, start_and_stop)
ON_SET(run_start_stop_multiplexed, MULTIPLEXED, false, start_and_stop)
ON_SET(run_alternate, PLAIN, false, switch_sets)
ON_SET(run_reset, PLAIN, true, reset_set)
ON_SET(run_accum, PLAIN, true, accumulate)

static void run_init(int size)
{
	(void)size;
	measure_once(first_count);
}

static void run_life(int size)
{
	begin(size);
	measure(whole_life);
}

static volatile long long samples;

static void on_overflow(int overflowed, void *address, long long vector, void *context)
{
	(void)overflowed;
	(void)address;
	(void)vector;
	(void)context;
	samples++;
}

/* A library that dropped samples would look fast. */
static void stop_and_compare(void)
{
	stop_set();
	if (samples < values[0] * 99 / 100)
		fail("delivering every sample", (long)samples);
	samples = 0;
}

static void run_overflow(int size)
{
	begin(size);
	set = make_set(PLAIN);
	CHECK(PAPI_overflow(set, codes[0], 1, 0, on_overflow));
	measure_extra_per_fault(start_set, stop_and_compare);
}

static unsigned long long bucket;

static void stop_profile(void)
{
	stop_set();
	if (bucket < (unsigned long long)values[0] * 99 / 100)
		fail("profiling every sample", (long)bucket);
	bucket = 0;
}

static void run_profil(int size)
{
	begin(size);
	set = make_set(PLAIN);
	/* Offset 0 with scale 2 is PAPI's way to put every address in one bucket. */
	CHECK(PAPI_profil(&bucket, sizeof(bucket), NULL, 2, set, codes[0], 1,
			  PAPI_PROFIL_BUCKET_64));
	measure_extra_per_fault(start_set, stop_profile);
}

static void thread_life(void)
{
	int made;

	CHECK(PAPI_register_thread());
	made = make_set(PLAIN);
	count_nothing(made);
	await_other_threads();
	destroy(made);
	CHECK(PAPI_unregister_thread());
}

static unsigned long thread_id(void)
{
	return (unsigned long)pthread_self();
}

static void run_threads(int size)
{
	begin(4);
	CHECK(PAPI_thread_init(thread_id));
	measure_threads(size, thread_life);
}

/* The mean CPU time of processes that all begin at the same moment. Each must succeed. */
static void run_processes(int size)
{
	struct rusage usage;
	int gate[2];
	int status;
	char byte;

	CHECK(pipe(gate));
	for (int i = 0; i < size; i++) {
		if (fork() != 0)
			continue;
		close(gate[1]);
		CHECK((int)read(gate[0], &byte, 1));
		first_count();
		_exit(0);
	}
	close(gate[1]);
	for (int i = 0; i < size; i++)
		if (wait(&status) < 0 || status != 0)
			fail("a process", i);
	getrusage(RUSAGE_CHILDREN, &usage);
	report_figure(((double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1e9 +
		       (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1e3) /
		      size);
}

static void run_memory(int size)
{
	size_t before;

	begin(size);
	whole_life();
	before = mallinfo2().uordblks + mallinfo2().hblkhd;
	make_set(PLAIN);
	report_figure((double)(mallinfo2().uordblks + mallinfo2().hblkhd - before));
}

const struct operation papi_operations[] = {
	{ "init", run_init },
	{ "life", run_life },
	{ "read", run_read },
	{ "read-multiplexed", run_read_multiplexed },
	{ "read-inherited", run_read_inherited },
	{ "start-stop", run_start_stop },
	{ "start-stop-multiplexed", run_start_stop_multiplexed },
	{ "alternate", run_alternate },
	{ "reset", run_reset },
	{ "accum", run_accum },
	{ "overflow", run_overflow },
	{ "profil", run_profil },
	{ "threads", run_threads },
	{ "processes", run_processes },
	{ "memory", run_memory },
	{ NULL, NULL },
};
