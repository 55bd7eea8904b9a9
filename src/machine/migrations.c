/* SPDX-License-Identifier: BSD-3-Clause */
/* The scheduler's own count of a thread's moves between CPUs. */
#include "machine/migrations.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/linux_abi.h"
#include "base/text.h"

bool migrations_count(pid_t task, uint64_t *count)
{
	char path[64];
	char text[1024];
	const char *line;

	snprintf(path, sizeof(path), "/proc/%d/sched", task);
	if (!file_read(path, text, sizeof(text)))
		return false;
	line = strstr(text, "\nse.nr_migrations ");
	if (!line || !strchr(line, ':'))
		return false;
	*count = strtoull(strchr(line, ':') + 1, NULL, 10);
	return true;
}

/* The /proc of another PID namespace has other tasks under our numbers. */
static bool proc_is_ours(void)
{
	char self[32] = "";

	return readlink("/proc/self", self, sizeof(self) - 1) > 0 &&
	       strtol(self, NULL, 10) == getpid();
}

bool migrations_are_known(pid_t task)
{
	uint64_t count;

	return proc_is_ours() && migrations_count(task ? task : getpid(), &count);
}
