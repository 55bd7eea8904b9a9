/* SPDX-License-Identifier: BSD-3-Clause */
/* Runs one program on one library, and takes its figure. */
#include "launch.h"

#include <ctype.h>
#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../support/old_libc.h"

static pid_t start(const struct library *library, char *const argv[], bool traced, FILE *output)
{
	const pid_t child = output ? fork() : -1;
	char path[PATH_MAX];

	if (child < 0) {
		perror("bench");
		exit(1);
	}
	if (child > 0)
		return child;
	snprintf(path, sizeof(path), "%s/lib", library->prefix);
	setenv("LD_LIBRARY_PATH", path, 1);
	if (library->preload)
		setenv("LD_PRELOAD", library->preload, 1);
	dup2(fileno(output), STDOUT_FILENO);
	if (traced)
		ptrace(PTRACE_TRACEME, 0, NULL, NULL);
	execv(argv[0], argv);
	perror(argv[0]);
	_exit(127);
}

static void require_success(int status, char *const argv[])
{
	if (status == 0)
		return;
	fprintf(stderr, "bench: %s %s failed\n", argv[0], argv[1] ? argv[2] : "");
	exit(1);
}

static double take_number(FILE *output)
{
	char line[64];
	double number = -1;

	rewind(output);
	if (fgets(line, sizeof(line), output))
		number = strtod(line, NULL);
	fclose(output);
	return number;
}

double launch_for_figure(const struct library *library, char *const argv[])
{
	FILE *output = tmpfile();
	int status = -1;

	waitpid(start(library, argv, false, output), &status, 0);
	require_success(status, argv);
	return take_number(output);
}

/* The worker's threads take turns, so at most one is between marks. */
static void note_call(pid_t task, pid_t *marking, long *calls)
{
	struct __ptrace_syscall_info info;

	if (ptrace(PTRACE_GET_SYSCALL_INFO, task, sizeof(info), &info) <= 0 ||
	    info.op != PTRACE_SYSCALL_INFO_ENTRY)
		return;
	if (info.entry.nr == SYS_getppid)
		*marking = *marking ? 0 : task;
	else if (*marking == task)
		++*calls;
}

double launch_for_calls(const struct library *library, char *const argv[])
{
	FILE *output = tmpfile();
	const pid_t child = start(library, argv, true, output);
	pid_t marking = 0;
	long calls = 0;
	double operations;
	int status = -1;
	pid_t task;

	while ((task = waitpid(-1, &status, __WALL)) > 0 && (task != child || WIFSTOPPED(status))) {
		long signal = WSTOPSIG(status);

		if (!WIFSTOPPED(status))
			continue;
		if (signal == (SIGTRAP | 0x80))
			note_call(task, &marking, &calls);
		else if (signal == SIGTRAP)
			ptrace(PTRACE_SETOPTIONS, task, NULL,
			       PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACECLONE);
		if ((signal & 0x7f) == SIGTRAP || signal == SIGSTOP)
			signal = 0;
		ptrace(PTRACE_SYSCALL, task, NULL, signal);
	}
	require_success(status, argv);
	operations = take_number(output);
	return operations > 0 ? (double)calls / operations : -1;
}

double launch_listing(const struct library *library)
{
	FILE *output = tmpfile();
	char program[PATH_MAX];
	char *const argv[] = { program, NULL };
	struct rusage usage;
	char line[256];
	int status = -1;
	long events = 0;

	snprintf(program, sizeof(program), "%s/bin/papi_native_avail", library->prefix);
	wait4(start(library, argv, false, output), &status, 0, &usage);
	require_success(status, argv);
	rewind(output);
	/* An event's name starts its box; descriptions and qualifiers are indented. */
	while (fgets(line, sizeof(line), output))
		events += strncmp(line, "| ", 2) == 0 && isalnum((unsigned char)line[2]);
	fclose(output);
	return ((double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1e9 +
		(double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1e3) /
	       (double)(events ? events : 1);
}
