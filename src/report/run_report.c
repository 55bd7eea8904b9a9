/* SPDX-License-Identifier: BSD-3-Clause */
/* The run report: with EVFIT_REPORT=DIR, one JSON file of what this process really measured. */
#include "report/run_report.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/directory.h"
#include "base/process.h"
#include "base/rank.h"
#include "decision/render.h"

#define FORMAT_VERSION 1
#define REFUSALS_MAX 1000

/* JSON members without the braces, and for an event what is still being added up. */
struct entry {
	struct entry *next;
	char *members;
	uint64_t runs;
	struct evfit_coverage sum;
};

/* A section may take locks whose holders add refusals, so it is printed without the second. */
static pthread_mutex_t file_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char directory[PATH_MAX];
static char path[PATH_MAX + 128]; /* empty until this process has claimed a file */
static pid_t owner;
static uint64_t started; /* a forked child keeps its parent's, and so belongs to the same run */
static char run[64];
static report_section *section;
static struct entry *events;
static struct entry *refusals;
static size_t refusal_count;

static void free_entries(struct entry **list)
{
	while (*list) {
		struct entry *entry = *list;

		*list = entry->next;
		free(entry->members);
		free(entry);
	}
}

/* A forked child starts a report of its own. */
static void take_ownership(void)
{
	if (owner == getpid())
		return;
	free_entries(&events);
	free_entries(&refusals);
	refusal_count = 0;
	path[0] = '\0';
	owner = getpid();
}

static void find_directory(void)
{
	const char *setting = secure_getenv("EVFIT_REPORT");
	char here[PATH_MAX] = ".";
	int length;

	directory[0] = '\0';
	if (!setting || !*setting)
		return;
	/* The program may change its directory before it ends. */
	if (setting[0] != '/' && getcwd(here, sizeof(here)))
		length = snprintf(directory, sizeof(directory), "%s/%s", here, setting);
	else
		length = snprintf(directory, sizeof(directory), "%s", setting);
	if (length >= (int)sizeof(directory)) {
		fprintf(stderr,
			"evfit: no run report: EVFIT_REPORT is longer than a path may be\n");
		directory[0] = '\0';
	}
}

static void identify_run(void)
{
	const char *setting = getenv("EVFIT_RUN_STARTED");
	struct timespec now;

	clock_gettime(CLOCK_REALTIME, &now);
	started = (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
	snprintf(run, sizeof(run), "%s", setting ? setting : "");
}

bool evfit_report_start(void)
{
	bool wanted;

	pthread_mutex_lock(&lock);
	if (!directory[0] || owner != getpid())
		find_directory();
	wanted = directory[0] != '\0';
	if (wanted && !started)
		identify_run();
	if (wanted)
		take_ownership();
	pthread_mutex_unlock(&lock);
	return wanted;
}

void report_add_section(report_section *print)
{
	section = print;
}

static void add_totals(struct entry *entry, uint64_t runs, const struct evfit_coverage *sum)
{
	entry->runs += runs;
	entry->sum.count = (int64_t)((uint64_t)entry->sum.count + (uint64_t)sum->count);
	entry->sum.time_enabled += sum->time_enabled;
	entry->sum.time_running += sum->time_running;
	entry->sum.lost_samples += sum->lost_samples;
	entry->sum.estimated = entry->sum.estimated || sum->estimated;
}

/* Ends the text that `out` has written to *members, and finds or makes its entry. */
static struct entry *enter(struct entry **list, FILE *out, char **members)
{
	const bool complete = fclose(out) == 0 && *members;

	while (complete && *list && strcmp((*list)->members, *members) != 0)
		list = &(*list)->next;
	if (complete && !*list && (*list = calloc(1, sizeof(**list))))
		(*list)->members = *members;
	else
		free(*members);
	return complete ? *list : NULL;
}

void evfit_report_event(const struct evfit_decision *decision, uint64_t runs,
			const struct evfit_coverage *sum)
{
	char *members = NULL;
	size_t size;
	FILE *out = directory[0] ? open_memstream(&members, &size) : NULL;
	struct json json = json_fragment(out);
	struct entry *entry;

	if (!out)
		return;
	json_decision(&json, decision);
	/* Version 1 of the format has this member. */
	json_string(&json, "part_of", NULL);
	pthread_mutex_lock(&lock);
	take_ownership();
	entry = enter(&events, out, &members);
	if (entry)
		add_totals(entry, runs, sum);
	pthread_mutex_unlock(&lock);
}

void evfit_report_refusal(const char *name)
{
	char shown[EVFIT_NAME_MAX + 1];
	const struct entry *entry;
	char *members = NULL;
	size_t size;
	FILE *out;

	if (!directory[0])
		return;
	snprintf(shown, sizeof(shown), "%s", name);
	pthread_mutex_lock(&lock);
	take_ownership();
	out = refusal_count < REFUSALS_MAX ? open_memstream(&members, &size) : NULL;
	if (out) {
		struct json json = json_fragment(out);

		json_string(&json, "name", shown);
		json_string(&json, "cause", evfit_last_refusal()->cause);
		json_string(&json, "fix", evfit_last_refusal()->fix);
		entry = enter(&refusals, out, &members);
		refusal_count += entry && !entry->next;
	}
	pthread_mutex_unlock(&lock);
}

static void print_totals(struct json *json, const struct entry *entry)
{
	json_unsigned(json, "runs", entry->runs);
	json_integer(json, "count", entry->sum.count);
	json_unsigned(json, "time_enabled", entry->sum.time_enabled);
	json_unsigned(json, "time_running", entry->sum.time_running);
	json_boolean(json, "estimated", entry->sum.estimated);
	json_unsigned(json, "lost_samples", entry->sum.lost_samples);
}

static void print_list(struct json *json, const char *name, const struct entry *list)
{
	json_open(json, name, '[');
	for (const struct entry *entry = list; entry; entry = entry->next) {
		json_open_line(json, NULL, '{');
		json_raw(json, NULL, entry->members);
		if (list == events)
			print_totals(json, entry);
		json_close(json, '}');
	}
	json_close(json, ']');
}

static void print_report(FILE *out, const char *host)
{
	struct json json = json_begin(out, "evfit-run-report", FORMAT_VERSION);
	const long rank = job_rank();

	json_string(&json, "evfit", evfit_version());
	json_string(&json, "host", host);
	json_integer(&json, "pid", owner);
	if (rank >= 0)
		json_integer(&json, "rank", rank);
	else
		json_null(&json, "rank");
	json_string(&json, "command", program_invocation_name);
	json_unsigned(&json, "started", started);
	json_hex(&json, "job", job_identity());
	json_string(&json, "run", run[0] ? run : NULL);
	if (lock_soon(&lock)) {
		print_list(&json, "events", events);
		print_list(&json, "refusals", refusals);
		pthread_mutex_unlock(&lock);
	}
	if (section)
		section(&json);
	json_end(&json);
}

/* Containers and later runs reuse process ids, so an existing file is never taken over. */
static bool claim_path(const char *host)
{
	char suffix[16] = "";

	make_directories(directory);
	for (unsigned int attempt = 2;; attempt++) {
		int fd;

		snprintf(path, sizeof(path), "%s/evfit-%s-%ld%s.json", directory, host, (long)owner,
			 suffix);
		fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
		if (fd >= 0)
			return close(fd) == 0;
		if (errno != EEXIST) {
			path[0] = '\0';
			return false;
		}
		snprintf(suffix, sizeof(suffix), "-%u", attempt);
	}
}

/* It is written again at each shutdown and at exit; a reader never sees half of it. */
static bool replace_file(const char *host)
{
	char draft[sizeof(path) + 8];
	FILE *out;
	bool written;
	int error;

	snprintf(draft, sizeof(draft), "%s.part", path);
	out = fopen(draft, "we");
	if (!out)
		return false;
	print_report(out, host);
	written = !ferror(out);
	if (fclose(out) == 0 && written && rename(draft, path) == 0)
		return true;
	error = errno;
	unlink(draft);
	errno = error;
	return false;
}

/* At exit it comes last, so that it has what the destructors of the library's users add. */
__attribute__((destructor(101))) void evfit_report_write(void)
{
	char host[HOST_NAME_MAX + 1] = "unknown";

	/* A child that never measured has nothing to say. */
	if (!directory[0] || owner != getpid() || !lock_soon(&file_lock))
		return;
	gethostname(host, sizeof(host) - 1);
	for (char *slash = host; (slash = strchr(slash, '/'));)
		*slash = '_';
	if ((!path[0] && !claim_path(host)) || !replace_file(host))
		fprintf(stderr, "evfit: cannot write the run report in %s: %s\n", directory,
			strerror(errno));
	pthread_mutex_unlock(&file_lock);
}

/* The thread that held it does not exist in the child. The lists are whole at every moment. */
static void enter_child(void)
{
	file_lock = lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
}

__attribute__((constructor)) static void watch_forks(void)
{
	pthread_atfork(NULL, NULL, enter_child);
}
