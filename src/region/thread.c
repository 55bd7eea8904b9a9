/* SPDX-License-Identifier: BSD-3-Clause */
/* A thread that opens regions, and how it takes a reading. */
#include "region/thread.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "base/error.h"
#include "base/process.h"
#include "base/rank.h"
#include "region/section.h"
#include "region/team.h"
#include "report/run_report.h"

static _Thread_local struct thread *current;
static struct thread *threads;
static struct thread **threads_end = &threads;
static uint32_t threads_generation;
static pthread_key_t exit_key;
static bool has_exit_key;

static bool is_per_node(const struct planned_event *event)
{
	return event->scope == SCOPE_NODE;
}

static bool is_requested_per_node(const struct planned_event *event)
{
	return event->scope == SCOPE_NODE && event->requested;
}

static void close_sources(struct thread *thread)
{
	source_close(&thread->own);
	source_close(&thread->node);
	thread->opened = thread->counting = false;
}

bool thread_was_scaled(struct thread *thread)
{
	if (plan.team && team_was_scaled())
		return true;
	return thread->scaled || (thread->counting && (source_was_scaled(&thread->own) ||
						       source_was_scaled(&thread->node)));
}

static void leave(void *argument)
{
	struct thread *thread = argument;

	pthread_mutex_lock(&region_lock);
	if (thread->generation == process_generation)
		thread->scaled = thread_was_scaled(thread);
	close_sources(thread);
	pthread_mutex_unlock(&region_lock);
}

/* A forked child has only the calling thread, and what was counted so far is its parent's. */
static void forget_parent(void)
{
	while (threads) {
		struct thread *thread = threads;

		threads = thread->next;
		close_sources(thread);
		if (thread == current)
			continue;
		regions_free(&thread->root);
		free(thread->now);
		free(thread);
	}
	threads_end = &threads;
	team_forget();
	evfit_report_start();
}

static int64_t nanoseconds_on(clockid_t clock)
{
	struct timespec time = { 0, 0 };

	clock_gettime(clock, &time);
	return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

static int64_t nanoseconds_of(struct timeval time)
{
	return time.tv_sec * INT64_C(1000000000) + time.tv_usec * 1000;
}

static struct cpu_times read_cpu_times(const struct thread *thread)
{
	const int64_t own = nanoseconds_on(thread->cpu_clock);

	return (struct cpu_times){ own, nanoseconds_on(CLOCK_PROCESS_CPUTIME_ID) - own };
}

struct cpu_times thread_cpu_times(const struct thread *thread)
{
	const struct cpu_times now = read_cpu_times(thread);
	const int64_t others = now.others - thread->at_first_region.others;

	/* The two clocks are read a moment apart. */
	return (struct cpu_times){ now.own - thread->at_first_region.own, others > 0 ? others : 0 };
}

static struct thread *new_thread(void)
{
	struct thread *thread = calloc(1, sizeof(*thread));

	if (!thread || !(thread->now = calloc(reading_width(), sizeof(*thread->now)))) {
		free(thread);
		refuse_memory();
		return NULL;
	}
	thread->innermost = thread->last_made = &thread->root;
	return thread;
}

__attribute__((noinline)) static struct thread *join(void)
{
	pthread_mutex_lock(&region_lock);
	plan_settle();
	report_add_section(print_regions);
	if (threads && threads_generation != process_generation)
		forget_parent();
	threads_generation = process_generation;
	has_exit_key = has_exit_key || pthread_key_create(&exit_key, leave) == 0;
	if (current)
		regions_disown(&current->root);
	else
		current = new_thread();
	if (current) {
		current->generation = process_generation;
		current->id = (pid_t)syscall(SYS_gettid);
		current->is_main = current->id == getpid();
		if (current->is_main && !pthread_getcpuclockid(pthread_self(), &current->cpu_clock))
			current->at_first_region = read_cpu_times(current);
		current->rows = current->threads = 1;
		current->scaled = false;
		current->next = NULL;
		*threads_end = current;
		threads_end = &current->next;
		if (has_exit_key)
			pthread_setspecific(exit_key, current);
	}
	pthread_mutex_unlock(&region_lock);
	return current;
}

struct thread *this_thread(void)
{
	struct thread *thread = current;

	return thread && thread->generation == process_generation ? thread : join();
}

struct thread *first_thread(void)
{
	return threads_generation == process_generation ? threads : NULL;
}

/* One thread on each machine counts its memory traffic and energy for the metrics. */
static int open_sources(struct thread *thread)
{
	const bool for_node = thread->is_main && counts_for_node();
	int status = plan.team ? EVFIT_OK : source_open(&thread->own, 0, 0, is_per_thread);

	if (status == EVFIT_OK)
		status = source_open(&thread->node, 0, 0,
				     for_node ? is_per_node : is_requested_per_node);
	thread->opened = status == EVFIT_OK;
	return status;
}

__attribute__((noinline)) static int start_counting(struct thread *thread)
{
	int status;

	pthread_mutex_lock(&region_lock);
	status = thread->opened ? EVFIT_OK : open_sources(thread);
	if (status == EVFIT_OK)
		status = source_start(&thread->node);
	if (status == EVFIT_OK)
		status = source_start(&thread->own);
	thread->counting = status == EVFIT_OK;
	if (!thread->counting)
		close_sources(thread);
	pthread_mutex_unlock(&region_lock);
	return status;
}

void thread_pause(struct thread *thread)
{
	if (!thread->counting)
		return;
	pthread_mutex_lock(&region_lock);
	thread->scaled = thread_was_scaled(thread);
	source_stop(&thread->own);
	source_stop(&thread->node);
	thread->counting = false;
	pthread_mutex_unlock(&region_lock);
}

static void copy_team_row(int64_t *to, size_t row)
{
	for (size_t i = 0; i < plan.event_count; i++)
		if (plan.events[i].scope == SCOPE_THREAD)
			memcpy(to + reading_offset(i), team_row(row) + reading_offset(i),
			       reading_stride() * sizeof(*to));
}

static int read_whole_team(struct thread *thread, enum edge edge)
{
	const size_t width = reading_width();
	int status = edge == AT_BEGIN ? team_enrol() : EVFIT_OK;

	if (status == EVFIT_OK)
		status = team_read(&thread->threads);
	if (status != EVFIT_OK)
		return status;
	if (team_rows() > thread->rows) {
		if (!grow_rows(&thread->now, thread->rows, team_rows()))
			return refuse_memory();
		thread->rows = team_rows();
	}
	for (size_t row = 0; row < thread->rows; row++)
		copy_team_row(thread->now + row * width, row);
	return EVFIT_OK;
}

__attribute__((noinline)) static int read_team(struct thread *thread, enum edge edge)
{
	int status;

	pthread_mutex_lock(&region_lock);
	if (thread->is_main) {
		status = read_whole_team(thread, edge);
	} else if ((status = team_read_member(thread->id)) >= 0) {
		copy_team_row(thread->now, (size_t)status);
		status = EVFIT_OK;
	}
	thread->own.gaps = team_gaps();
	pthread_mutex_unlock(&region_lock);
	return status;
}

static int read_others(struct thread *thread)
{
	int status = source_read(&thread->node, thread->now);
	struct rusage usage;

	for (size_t i = 0; plan.has_readers && i < plan.event_count; i++) {
		const struct planned_event *event = &plan.events[i];

		if (!event->reader ||
		    event->reader(event->argument, thread->now + reading_offset(i)) == 0)
			continue;
		evfit_refuse(EVFIT_ENOTCOUNTED, "leave the event out", "%.100s could not be read",
			     event->name);
		thread->gaps = gaps_of_both(thread->gaps, (struct gaps){ true, event_bit(i) });
	}
	if (plan.user_time && getrusage(RUSAGE_THREAD, &usage) == 0) {
		thread->now[READING_USER_NANOSECONDS] = nanoseconds_of(usage.ru_utime);
		thread->now[READING_SYSTEM_NANOSECONDS] = nanoseconds_of(usage.ru_stime);
	}
	return status;
}

/* The thread's own counters are read nearest to the region, so that they see least of all this. */
int thread_read(struct thread *thread, enum edge edge)
{
	int status = thread->counting ? EVFIT_OK : start_counting(thread);

	thread->gaps = (struct gaps){ .any = false };
	if (status == EVFIT_OK && edge == AT_BEGIN)
		status = read_others(thread);
	if (status == EVFIT_OK)
		status = plan.team ? read_team(thread, edge)
				   : source_read(&thread->own, thread->now);
	thread->now[READING_NANOSECONDS] = nanoseconds_on(CLOCK_MONOTONIC);
	if (status == EVFIT_OK && edge == AT_END)
		status = read_others(thread);
	thread->gaps =
		gaps_of_both(thread->gaps, gaps_of_both(thread->own.gaps, thread->node.gaps));
	return status;
}

static void lock_regions(void)
{
	pthread_mutex_lock(&region_lock);
}

static void unlock_regions(void)
{
	pthread_mutex_unlock(&region_lock);
}

/* After the library's own handlers, so that a fork takes this lock before the library's. */
__attribute__((constructor)) static void watch_forks(void)
{
	pthread_atfork(lock_regions, unlock_regions, unlock_regions);
}

/* After dlclose(), a thread that ends must not call code that is gone. */
__attribute__((destructor)) static void stop_watching_threads(void)
{
	if (has_exit_key)
		pthread_key_delete(exit_key);
}
