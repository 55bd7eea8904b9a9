/* SPDX-License-Identifier: BSD-3-Clause */
/* Keeps the processes that are being re-armed, and gives each its turn. */
#include "sample/rearm.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "base/error.h"
#include "sample/budget.h"
#include "sample/offer.h"
#include "sample/offers.h"

/* A program gets this much CPU time to load and make its offer. */
#define PATIENCE_NS 50000000

struct table {
	struct subject subjects[FAMILY_MAX];
	struct region regions[REGIONS_MAX];
};

static _Atomic int64_t fault_costs[METHOD_COUNT]; /* 0 unless a probe saw the method work */
static _Atomic uint64_t total;

/* It guards what follows. A signal handler only ever tries it. */
static atomic_flag busy = ATOMIC_FLAG_INIT;
static struct table *table;
static size_t subject_count;
static size_t users;
static uint64_t physical_bytes;

static void lock(void)
{
	while (atomic_flag_test_and_set(&busy))
		sched_yield();
}

static void drop(struct subject *subject)
{
	if (subject->userfault >= 0)
		close(subject->userfault);
	*subject = table->subjects[--subject_count];
}

/* Closing a userfaultfd lifts its protection from every page. */
static void drop_all(void)
{
	while (subject_count)
		drop(table->subjects);
	users = 0;
}

/* A child's copy of a userfaultfd would keep its parent's pages armed. */
static void forget_in_child(void)
{
	drop_all();
	offers_forget();
	atomic_flag_clear(&busy);
}

static void watch_forks(void)
{
	pthread_atfork(NULL, NULL, forget_in_child);
}

static bool works(enum method_id id)
{
	fault_costs[id] = method_probe(id);
	return fault_costs[id] > 0;
}

int rearm_choose(bool others, const struct method **method)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, watch_forks);
	for (enum method_id id = 0; id < METHOD_COUNT; id++) {
		if ((others && methods[id].self_only) || !works(id))
			continue;
		/* A static program makes no offer, but soft-dirty sees the same from outside. */
		if (others && id == METHOD_USERFAULT)
			works(METHOD_SOFT_DIRTY);
		*method = &methods[id];
		return EVFIT_OK;
	}
	return evfit_refuse(EVFIT_EUNSUPPORTED,
			    "leave out :rearm to sample first touches, or use Linux 6.7 or later "
			    "with userfaultfd allowed",
			    "no way to make a page fault again works here: MADV_COLD, clear_refs, "
			    "userfaultfd and soft-dirty were tried");
}

const char *evfit_rearm_socket(void)
{
	const struct method *method = NULL;

	if (rearm_choose(true, &method) != EVFIT_OK || method != &methods[METHOD_USERFAULT])
		return NULL;
	return offers_listen();
}

int rearm_join(void)
{
	lock();
	if (!table)
		table = calloc(1, sizeof(*table));
	physical_bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)getpagesize();

	const bool joined = table != NULL;

	users += joined;
	atomic_flag_clear(&busy);
	return joined ? EVFIT_OK : refuse_memory();
}

void rearm_leave(void)
{
	lock();
	if (--users == 0) {
		drop_all();
		free(table);
		table = NULL;
	}
	atomic_flag_clear(&busy);
}

/* Finds or adds it. NULL if the process is gone, or there are too many. */
static struct subject *subject_of(pid_t pid)
{
	struct subject subject = { .pid = pid, .userfault = -1 };

	for (size_t i = 0; i < subject_count; i++)
		if (table->subjects[i].pid == pid)
			return &table->subjects[i];
	if (subject_count == FAMILY_MAX || clock_getcpuclockid(pid, &subject.clock) != 0)
		return NULL;
	subject.cpu_time = clock_ns(subject.clock);
	table->subjects[subject_count] = subject;
	return &table->subjects[subject_count++];
}

/* A later offer replaces an earlier one: the process has called exec. */
static void take_offers(void)
{
	pid_t pid = 0;
	int userfault = -1;

	for (size_t taken = 0; taken < FAMILY_MAX && offers_take(&pid, &userfault); taken++) {
		struct subject *subject = userfault >= 0 ? subject_of(pid) : NULL;
		const int unused = subject ? subject->userfault : userfault;

		if (subject) {
			subject->userfault = userfault;
			subject->overdue = false;
		}
		if (unused >= 0)
			close(unused);
	}
}

static void drop_ended(void)
{
	for (size_t i = subject_count; i-- > 0;)
		if (clock_ns(table->subjects[i].clock) < 0)
			drop(&table->subjects[i]);
}

static bool reaches(enum method_id id, struct subject *subject)
{
	const bool self = subject->pid == getpid();

	if (fault_costs[id] == 0 || (methods[id].self_only && !self))
		return false;
	if (id == METHOD_USERFAULT && self && subject->userfault < 0)
		subject->userfault = userfault_prepare(userfault_create());
	return id != METHOD_USERFAULT || subject->userfault >= 0;
}

static bool is_overdue(struct subject *subject)
{
	if (!subject->overdue)
		subject->overdue = clock_ns(subject->clock) - subject->cpu_time > PATIENCE_NS;
	return subject->overdue;
}

static uint32_t give_turn(struct subject *subject, const struct method *best, int64_t percent)
{
	for (enum method_id id = (enum method_id)(best - methods); id < METHOD_COUNT; id++) {
		if (reaches(id, subject)) {
			const struct turn turn = { &methods[id], fault_costs[id], percent,
						   physical_bytes, table->regions };
			const uint64_t armed = budget_spend(subject, &turn);

			total += armed;
			return armed && turn.method != best ? REARM_FELL_BACK : 0;
		}
		if (!is_overdue(subject))
			return 0;
	}
	return REARM_UNREACHED;
}

uint32_t rearm_turn(const struct family *family, const struct method *best, int64_t percent)
{
	const int saved_errno = errno;
	uint32_t shortfalls = 0;

	if (atomic_flag_test_and_set(&busy))
		return 0;
	if (users > 0) {
		drop_ended();
		take_offers();
		for (size_t i = 0; i < family->count; i++) {
			const struct member *member = &family->members[i];
			struct subject *subject = member->ended == STILL_ALIVE
							  ? subject_of((pid_t)member->pid)
							  : NULL;

			if (subject)
				shortfalls |= give_turn(subject, best, percent);
		}
	}
	atomic_flag_clear(&busy);
	errno = saved_errno;
	return shortfalls;
}

uint64_t rearm_total(void)
{
	return total;
}
