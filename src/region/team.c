/* SPDX-License-Identifier: BSD-3-Clause */
/* The team: every thread of the process, counted from outside. */
#include "region/team.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/array.h"
#include "base/error.h"

/* Threads that start while the others' sets are being opened make it necessary to begin again. */
#define ENROL_ATTEMPTS 8

struct member {
	pid_t thread;
	bool alive; /* at the last scan */
	struct source source;
	struct source successor; /* while the team is being enrolled */
	int64_t *total;		 /* its row */
	int64_t *taken;		 /* how much of the source's counts is in a row already */
	int64_t *now;

	/* CPU time in the source beyond the thread's own is that of threads that came and went. */
	struct evfit_set *own_time;
	int64_t others_time;
};

static struct member *members;
static size_t member_count;
static bool scaled;

static struct member *find_member(pid_t thread)
{
	for (size_t i = 0; i < member_count; i++)
		if (members[i].thread == thread)
			return &members[i];
	return NULL;
}

static struct member *add_member(pid_t thread)
{
	const size_t width = reading_width();
	struct member *grown =
		array_reserve(members, member_count, member_count + 1, sizeof(*grown));
	int64_t *rows = grown ? calloc(3 * width, sizeof(*rows)) : NULL;

	if (grown)
		members = grown;
	if (!rows)
		return NULL;
	members[member_count] = (struct member){
		.thread = thread, .total = rows, .taken = rows + width, .now = rows + 2 * width
	};
	return &members[member_count++];
}

/* Finds who is alive, and returns how many of them have no set, or a refusal. */
static int scan(void)
{
	DIR *tasks;
	int strangers = 0;

	while (member_count <= TEAM_MIXED_ROW)
		if (!add_member(member_count == TEAM_MAIN_ROW ? getpid() : 0))
			return refuse_memory();
	tasks = opendir("/proc/self/task");
	if (!tasks)
		return refuse_errno(errno, "listing /proc/self/task");
	for (size_t i = 0; i < member_count; i++)
		members[i].alive = false;
	for (const struct dirent *entry; strangers >= 0 && (entry = readdir(tasks));) {
		const pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);
		struct member *member = find_member(thread);

		if (thread == 0)
			continue;
		if (!member && !(member = add_member(thread))) {
			strangers = refuse_memory();
			break;
		}
		member->alive = true;
		strangers += !member->source.set && !member->successor.set;
	}
	closedir(tasks);
	return strangers;
}

static int read_sources(void)
{
	int status = EVFIT_OK;

	for (size_t i = 0; i < member_count; i++) {
		const int result = source_read(&members[i].source, members[i].now);

		if (result != EVFIT_OK)
			status = result;
	}
	return status;
}

static void take_counts(struct member *member, int64_t *row)
{
	for (size_t i = READING_EVENTS; i < reading_width(); i++) {
		row[i] += member->now[i] - member->taken[i];
		member->taken[i] = member->now[i];
	}
}

/* The thread's own clock starts first and is read last, so that it is never behind. */
static bool has_counted_others(struct member *member)
{
	int64_t own = 0, others;

	if (!member->own_time || evfit_set_read(member->own_time, &own) != EVFIT_OK)
		return false;
	others = member->now[reading_offset((size_t)plan.cpu_time)] - own;
	if (others <= member->others_time)
		return false;
	member->others_time = others;
	return true;
}

static void take_all_counts(bool mixed)
{
	for (size_t i = 0; i < member_count; i++) {
		const bool is_own = !has_counted_others(&members[i]) && !mixed;

		take_counts(&members[i], members[is_own ? i : TEAM_MIXED_ROW].total);
	}
}

static void close_own_time(struct member *member)
{
	evfit_set_free(member->own_time);
	member->own_time = NULL;
}

static int open_own_time(struct member *member)
{
	const struct evfit_options options = { .size = sizeof(options), .pid = member->thread };
	int status = evfit_set_new(&options, &member->own_time);

	if (status == EVFIT_OK)
		status = evfit_set_add(member->own_time, CPU_TIME_EVENT);
	if (status == EVFIT_OK)
		status = evfit_set_start(member->own_time);
	if (status != EVFIT_OK)
		close_own_time(member);
	return status;
}

int team_read(size_t *threads)
{
	const int status = read_sources();
	const int strangers = scan();

	if (strangers < 0)
		return strangers;
	take_all_counts(strangers > 0);
	*threads = 0;
	for (size_t i = 0; i < member_count; i++)
		*threads += members[i].alive;
	return status;
}

static bool has_ended(pid_t thread)
{
	return syscall(SYS_tgkill, getpid(), thread, 0) != 0;
}

static void close_successors(void)
{
	for (size_t i = 0; i < member_count; i++)
		source_close(&members[i].successor);
}

/* Returns as scan() does. Nobody can tell whether a thread that began meanwhile inherited a set. */
static int open_successors(void)
{
	for (size_t i = 0; i < member_count; i++) {
		struct member *member = &members[i];
		int status = EVFIT_OK;

		if (!member->alive) {
			close_own_time(member);
			continue;
		}
		if (!member->own_time)
			status = open_own_time(member);
		if (status == EVFIT_OK)
			status = source_open(&member->successor, member->thread, EVFIT_INHERIT,
					     is_per_thread);
		if (status != EVFIT_OK && !has_ended(member->thread))
			return status;
	}
	return scan();
}

/* The old sets all stop before the new ones start, since each may cover any of the new threads. */
static int hand_over(void)
{
	int status;

	for (size_t i = 0; i < member_count; i++)
		source_stop(&members[i].source);
	status = read_sources();
	for (size_t i = 0; i < member_count; i++) {
		struct member *member = &members[i];
		int result = member->successor.set ? evfit_set_reset(member->own_time) : EVFIT_OK;

		member->others_time = 0;
		if (result == EVFIT_OK)
			result = source_start(&member->successor);
		if (result != EVFIT_OK && !has_ended(member->thread))
			status = result;
		take_counts(member, members[TEAM_MIXED_ROW].total);
	}
	scaled = team_was_scaled();
	for (size_t i = 0; i < member_count; i++) {
		source_close(&members[i].source);
		members[i].source = members[i].successor;
		members[i].successor = (struct source){ .set = NULL };
		memset(members[i].taken, 0, reading_width() * sizeof(int64_t));
		memset(members[i].now, 0, reading_width() * sizeof(int64_t));
	}
	return status;
}

int team_enrol(void)
{
	int strangers = scan();

	if (strangers <= 0)
		return strangers;
	for (int attempt = 0; attempt < ENROL_ATTEMPTS && strangers > 0; attempt++) {
		close_successors();
		strangers = open_successors();
	}
	if (strangers == 0)
		return hand_over();
	close_successors();
	/* The sets that there are still count every thread, though not apart. */
	if (members && members[TEAM_MAIN_ROW].source.set)
		return EVFIT_OK;
	if (strangers < 0)
		return strangers;
	return evfit_refuse(EVFIT_ESYSTEM, "open a region before the threads start",
			    "threads begin faster than they can be counted");
}

int team_read_member(pid_t thread)
{
	struct member *member = find_member(thread);
	int status = member && member->source.set ? EVFIT_OK : team_enrol();

	if (status != EVFIT_OK)
		return status;
	member = find_member(thread);
	if (!member || !member->source.set)
		return evfit_refuse(EVFIT_ESYSTEM, "use fewer threads or events, or no team",
				    "a thread could not get counters of its own");
	status = source_read(&member->source, member->now);
	take_counts(member, member->total);
	return status == EVFIT_OK ? (int)(member - members) : status;
}

size_t team_rows(void)
{
	return member_count;
}

const int64_t *team_row(size_t row)
{
	return members[row].total;
}

pid_t team_thread(size_t row)
{
	return members[row].thread;
}

struct gaps team_gaps(void)
{
	struct gaps gaps = { .any = false };

	for (size_t i = 0; i < member_count; i++)
		gaps = gaps_of_both(gaps, members[i].source.gaps);
	return gaps;
}

bool team_was_scaled(void)
{
	bool found = scaled;

	for (size_t i = 0; i < member_count && !found; i++)
		found = source_was_scaled(&members[i].source);
	return found;
}

void team_forget(void)
{
	while (member_count > 0) {
		source_close(&members[--member_count].source);
		close_own_time(&members[member_count]);
		free(members[member_count].total);
	}
	free(members);
	members = NULL;
	scaled = false;
}
