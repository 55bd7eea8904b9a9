/* SPDX-License-Identifier: BSD-3-Clause */
/* The run report: with EVFIT_REPORT=DIR, one JSON file of what this process really measured. */
#include "report.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/directory.h"
#include "base/rank.h"
#include "decision/render.h"

#define FORMAT_VERSION 1
#define REFUSALS_MAX 1000

/* JSON members without the braces, and for an event what is still being added up. */
struct entry {
	struct entry *next;
	char *members;
	struct report_totals totals;
};

static char directory[PATH_MAX];
static char path[PATH_MAX + 128]; /* empty until this process has claimed a file */
static pid_t owner;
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

void report_start(void)
{
	const char *setting = secure_getenv("EVFIT_REPORT");
	char here[PATH_MAX] = ".";

	directory[0] = '\0';
	if (!setting || !*setting)
		return;
	/* The program may change its directory before it ends. */
	if (setting[0] != '/' && !getcwd(here, sizeof(here)))
		snprintf(here, sizeof(here), ".");
	if (snprintf(directory, sizeof(directory), "%s%s%s", setting[0] == '/' ? "" : here,
		     setting[0] == '/' ? "" : "/", setting) >= (int)sizeof(directory)) {
		fprintf(stderr,
			"evfit: no run report: EVFIT_REPORT is longer than a path may be\n");
		directory[0] = '\0';
	}
	take_ownership();
}

bool report_wanted(void)
{
	return directory[0] != '\0';
}

static void add_totals(struct report_totals *to, uint64_t runs, const struct evfit_coverage *sum)
{
	to->runs += runs;
	to->sum.count = (int64_t)((uint64_t)to->sum.count + (uint64_t)sum->count);
	to->sum.time_enabled += sum->time_enabled;
	to->sum.time_running += sum->time_running;
	to->sum.lost_samples += sum->lost_samples;
	to->sum.estimated = to->sum.estimated || sum->estimated;
}

void report_add_run(struct report_totals *totals, const struct evfit_coverage *run)
{
	add_totals(totals, 1, run);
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

void report_event(const struct evfit_decision *decision, const char *part_of,
		  const struct report_totals *totals)
{
	char *members = NULL;
	size_t size;
	FILE *out = open_memstream(&members, &size);
	struct entry *entry;

	if (!out)
		return;
	take_ownership();

	struct json json = json_fragment(out);

	json_decision(&json, decision);
	json_string(&json, "part_of", part_of);
	entry = enter(&events, out, &members);
	if (entry)
		add_totals(&entry->totals, totals->runs, &totals->sum);
}

void report_refusal(const char *name)
{
	char shown[EVFIT_NAME_MAX + 1];
	const struct entry *entry;
	char *members = NULL;
	size_t size;
	FILE *out;

	if (!report_wanted())
		return;
	snprintf(shown, sizeof(shown), "%s", name);
	component_lock(SETS_LOCK);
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
	component_unlock(SETS_LOCK);
}

static void print_totals(struct json *json, const struct report_totals *totals)
{
	json_unsigned(json, "runs", totals->runs);
	json_integer(json, "count", totals->sum.count);
	json_unsigned(json, "time_enabled", totals->sum.time_enabled);
	json_unsigned(json, "time_running", totals->sum.time_running);
	json_boolean(json, "estimated", totals->sum.estimated);
	json_unsigned(json, "lost_samples", totals->sum.lost_samples);
}

static void print_list(struct json *json, const char *name, const struct entry *list)
{
	json_open(json, name, '[');
	for (const struct entry *entry = list; entry; entry = entry->next) {
		json_open_line(json, NULL, '{');
		json_raw(json, NULL, entry->members);
		if (list == events)
			print_totals(json, &entry->totals);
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
	print_list(&json, "events", events);
	print_list(&json, "refusals", refusals);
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

void report_write(void)
{
	char host[HOST_NAME_MAX + 1] = "unknown";

	/* A child that never used PAPI has nothing to say. */
	if (!report_wanted() || owner != getpid())
		return;
	gethostname(host, sizeof(host) - 1);
	for (char *slash = host; (slash = strchr(slash, '/'));)
		*slash = '_';
	if ((!path[0] && !claim_path(host)) || !replace_file(host))
		fprintf(stderr, "evfit: cannot write the run report in %s: %s\n", directory,
			strerror(errno));
}
