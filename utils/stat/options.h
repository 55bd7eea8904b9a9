/* SPDX-License-Identifier: BSD-3-Clause */
/* The command line of evfit stat. */
#ifndef UTILS_STAT_OPTIONS_H
#define UTILS_STAT_OPTIONS_H

#include <sched.h>
#include <stdint.h>

#include "event/event_list.h"
#include "words.h"

struct stat_options {
	struct event_list events;
	struct words metrics; /* the arguments of -M */
	bool smi_cost;

	char **command; /* its first word is NULL if there is none */
	const char *pid_text;
	pid_t *pids;
	size_t pid_count;
	bool all_cpus;
	const char *cpu_text;
	cpu_set_t cpus; /* empty unless whole CPUs are counted */
	bool per_thread;

	uint64_t repeats; /* 0 for ever */
	uint64_t interval_ms;
	const char *separator;
	bool as_json;
	const char *path;
	bool complete; /* false after --help */
};

/* Returns an exit status. Free the options in any case. */
int parse_stat_options(int argc, char **argv, struct stat_options *options);
void free_stat_options(struct stat_options *options);

/* Whether what is counted is the command itself, which otherwise only sets the duration. */
bool counts_the_command(const struct stat_options *options);

#endif
