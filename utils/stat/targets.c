/* SPDX-License-Identifier: BSD-3-Clause */
/* What the counters are opened on: the command, threads, CPUs, and sockets for uncore events. */
#include "targets.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/cpus.h"
#include "base/rank.h"
#include "base/text.h"
#include "commands.h"
#include "message.h"

static void add_target(struct targets *targets, struct target target)
{
	targets->list = must(
		array_reserve(targets->list, targets->count, targets->count + 1, sizeof(target)));
	targets->list[targets->count++] = target;
}

static size_t add_scope(struct targets *targets, char *name)
{
	words_add(&targets->scopes, name);
	return targets->scopes.count - 1;
}

static bool read_task_file(pid_t thread, const char *file, char *text, size_t size)
{
	char path[64];

	snprintf(path, sizeof(path), "/proc/%d/%s", thread, file);
	return file_read(path, text, size);
}

bool thread_is_alive(pid_t thread)
{
	char status[256];
	const char *name_end;

	if (!read_task_file(thread, "stat", status, sizeof(status)))
		return false;
	name_end = strrchr(status, ')');
	return name_end && name_end[1] == ' ' && !strchr("ZX", name_end[2]);
}

/* The next entry of /proc or of a task directory that is an id; 0 at the end. */
static pid_t next_id(DIR *directory)
{
	uint64_t id;

	for (const struct dirent *entry; directory && (entry = readdir(directory));)
		if (text_to_number(entry->d_name, &id))
			return (pid_t)id;
	return 0;
}

static DIR *open_threads(pid_t pid)
{
	char path[64];

	snprintf(path, sizeof(path), "/proc/%d/task", pid);
	return opendir(path);
}

bool process_is_alive(pid_t pid)
{
	DIR *threads = open_threads(pid);
	pid_t thread;

	if (!threads)
		return false;
	do
		thread = next_id(threads);
	while (thread && !thread_is_alive(thread));
	closedir(threads);
	return thread != 0;
}

/* As perf names it. A thread chooses its own name, which must not drive the terminal. */
static char *thread_name(pid_t thread)
{
	char name[64] = "";

	read_task_file(thread, "comm", name, sizeof(name));
	for (char *c = name; *c; c++)
		if ((unsigned char)*c < ' ')
			*c = '?';
	return format_text("%s-%d", name, thread);
}

static bool has_thread(const struct targets *targets, pid_t thread)
{
	for (size_t i = 0; i < targets->count; i++)
		if (targets->list[i].pid == thread)
			return true;
	return false;
}

static void add_threads(struct targets *targets, pid_t pid, bool apart)
{
	DIR *threads = open_threads(pid);

	if (!threads)
		return;
	for (pid_t thread; (thread = next_id(threads));) {
		struct target target = { .kind = TARGET_THREAD, .pid = thread, .cpu = -1 };

		if (apart)
			target.scope = add_scope(targets, thread_name(thread));
		add_target(targets, target);
	}
	closedir(threads);
}

static int add_processes(const struct stat_options *options, struct targets *targets)
{
	for (size_t i = 0; i < options->pid_count; i++) {
		if (!process_is_alive(options->pids[i]))
			return failure("there is no process %d", options->pids[i]);
		if (!has_thread(targets, options->pids[i]))
			add_threads(targets, options->pids[i], options->per_thread);
	}
	return STATUS_OK;
}

static void add_every_thread(struct targets *targets)
{
	DIR *processes = opendir("/proc");

	for (pid_t pid; (pid = next_id(processes));)
		add_threads(targets, pid, true);
	if (processes)
		closedir(processes);
}

static bool has_package(const cpu_set_t *cpus, int32_t package)
{
	for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
		if (CPU_ISSET((size_t)cpu, cpus) && cpu_package(cpu) == package)
			return true;
	return false;
}

/*
 * A set on one CPU counts there with each PMU of a family. So of each socket that -C touches, the
 * CPUs of one PMU will do: one for a memory controller, several for AMD's L3.
 */
static cpu_set_t socket_cpus(const struct evfit_opened *all, const cpu_set_t *wanted)
{
	cpu_set_t cpus;

	CPU_ZERO(&cpus);
	for (const struct evfit_opened *opened = all; opened; opened = opened->next) {
		const int32_t package = cpu_package(opened->cpu);
		const struct evfit_opened *first = all;

		while (cpu_package(first->cpu) != package)
			first = first->next;
		if (strcmp(first->pmu, opened->pmu) == 0 && has_package(wanted, package))
			CPU_SET((size_t)opened->cpu, &cpus);
	}
	return cpus;
}

static bool counts_a_task_too(const struct evfit_opened *opened)
{
	while (opened && opened->cpu >= 0)
		opened = opened->next;
	return opened;
}

static void place_whole_machine(struct counter *counter, const struct evfit_decision *decision,
				const struct stat_options *options)
{
	if (!counts_for_node()) {
		counter->on_other_rank = true;
	} else if (counts_a_task_too(decision->opened)) {
		counter->refusal = (struct evfit_refusal){
			EVFIT_EUNSUPPORTED,
			must(strdup("its formula mixes uncore events with others")),
			must(strdup("count its terms apart, or count one command alone")),
		};
	} else if (options->cpu_text) {
		counter->cpus = socket_cpus(decision->opened, &options->cpus);
	}
	counter->whole_machine = true;
}

static void keep_cpus_of_core_type(struct counter *counter, const char *pmu)
{
	char *path = format_text("/sys/bus/event_source/devices/%s/cpus", pmu);
	char text[4096];
	cpu_set_t own;

	if (file_read(path, text, sizeof(text)) && cpu_list_parse(text, &own))
		CPU_AND(&counter->cpus, &counter->cpus, &own);
	free(path);
}

/* Opens it on trial. An event that is refused here will be refused again, where it counts. */
static void place_counter(struct counter *counter, const struct stat_options *options)
{
	const struct evfit_options trial = { .size = sizeof(trial), .domain = EVERY_DOMAIN };
	struct evfit_decision *decision;

	counter->cpus = options->cpus;
	if (evfit_explain(counter->name, &trial, &decision) != EVFIT_OK)
		return;
	if (has_remark(decision->notes, "whole-machine")) {
		place_whole_machine(counter, decision, options);
	} else if (has_remark(decision->notes, "one-core-type")) {
		keep_cpus_of_core_type(counter, decision->opened->pmu);
	} else if (has_remark(decision->notes, "one-cpu")) {
		CPU_ZERO(&counter->cpus);
		CPU_SET((size_t)decision->opened->cpu, &counter->cpus);
		CPU_AND(&counter->cpus, &counter->cpus, &options->cpus);
	}
	evfit_decision_free(decision);
}

static void add_cpus(struct targets *targets, enum target_kind kind, const cpu_set_t *cpus)
{
	for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
		if (CPU_ISSET((size_t)cpu, cpus))
			add_target(targets, (struct target){ .kind = kind, .pid = -1, .cpu = cpu });
}

static void add_sockets(const struct stat_options *options, struct counters *counters,
			struct targets *targets)
{
	struct target machine = { .kind = TARGET_SOCKETS, .cpu = -1 };
	bool needed = false;
	cpu_set_t cpus;

	CPU_ZERO(&cpus);
	for (size_t i = 0; i < counters->count; i++) {
		struct counter *counter = &counters->list[i];

		place_counter(counter, options);
		if (counter->whole_machine) {
			CPU_OR(&cpus, &cpus, &counter->cpus);
			needed = true;
		}
	}
	if (options->cpu_text) {
		add_cpus(targets, TARGET_SOCKETS, &cpus);
	} else if (needed) {
		if (options->per_thread)
			machine.scope = add_scope(targets, must(strdup("machine")));
		add_target(targets, machine);
	}
}

int find_targets(const struct stat_options *options, struct counters *counters,
		 struct targets *targets)
{
	if (!options->per_thread)
		add_scope(targets, must(strdup("")));
	if (add_processes(options, targets) != STATUS_OK)
		return STATUS_FAILED;
	if (options->all_cpus && options->per_thread)
		add_every_thread(targets);
	add_cpus(targets, TARGET_CPU, &options->cpus);
	if (counts_the_command(options))
		add_target(targets, (struct target){ .kind = TARGET_COMMAND, .cpu = -1 });
	/* One set counts an uncore event once. Many sets, or many ranks, would each count it. */
	if (!counts_the_command(options) || job_has_other_ranks() || !counts_for_node())
		add_sockets(options, counters, targets);
	for (size_t i = 0; i < targets->count; i++)
		targets->list[i].slots = must(calloc(counters->count, sizeof(struct slot)));
	return STATUS_OK;
}

void free_targets(struct targets *targets)
{
	for (size_t i = 0; i < targets->count; i++)
		free(targets->list[i].slots);
	free(targets->list);
	words_free(&targets->scopes);
}

bool counts_on(const struct counter *counter, const struct target *target)
{
	if (counter->whole_machine != (target->kind == TARGET_SOCKETS))
		return false;
	return target->cpu < 0 || CPU_ISSET((size_t)target->cpu, &counter->cpus);
}
