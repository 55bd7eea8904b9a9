// SPDX-License-Identifier: BSD-3-Clause
// What the test process holds, and its files and children.
#include "process.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness.h"
#include "workload.h"

static const char perf_inode[] = "anon_inode:[perf_event]";

int count_perf_descriptors(void)
{
	DIR *descriptors = opendir("/proc/self/fd");
	int count = 0;

	if (!descriptors)
		test_fail("/proc/self/fd: %s", strerror(errno));
	for (const struct dirent *entry; (entry = readdir(descriptors));) {
		char target[64] = "";

		if (readlinkat(dirfd(descriptors), entry->d_name, target, sizeof(target) - 1) > 0)
			count += !strcmp(target, perf_inode);
	}
	closedir(descriptors);
	return count;
}

int count_perf_mappings(void)
{
	char *maps = read_file("/proc/self/maps");
	int count = 0;

	for (const char *at = maps; (at = strstr(at, perf_inode)); at++)
		count++;
	free(maps);
	return count;
}

const char *write_test_file(const char *name, const char *text)
{
	static char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/%s", test_directory(), name);

	FILE *file = fopen(path, "we");

	if (!file || fputs(text, file) < 0 || fclose(file))
		test_fail("%s: %s", path, strerror(errno));
	return path;
}

static char *read_and_close(FILE *file)
{
	char *text = NULL;
	size_t size = 0;
	FILE *copy = open_memstream(&text, &size);
	char block[4096];

	assert_non_null(copy);
	for (size_t got; (got = fread(block, 1, sizeof(block), file));)
		fwrite(block, 1, got, copy);
	fclose(copy);
	fclose(file);
	return text;
}

char *read_file(const char *path)
{
	FILE *file = fopen(path, "re");

	if (!file)
		test_fail("%s: %s", path, strerror(errno));
	return read_and_close(file);
}

static pid_t checked_fork(void)
{
	fflush(NULL);

	pid_t child = fork();

	if (child < 0)
		test_fail("fork: %s", strerror(errno));
	return child;
}

int await_status(pid_t child)
{
	int status;

	while (waitpid(child, &status, 0) < 0)
		assert_int_equal(errno, EINTR);
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

pid_t start_child(void (*body)(void))
{
	pid_t child = checked_fork();

	prefault_process();
	if (child)
		return child;
	body();
	fflush(NULL);
	_exit(EXIT_SUCCESS);
}

void await_success(pid_t child)
{
	int status = await_status(child);

	if (status)
		test_fail("a child ended with status %d", status);
}

int run_program(const char *const argv[], char **output)
{
	int ends[2];

	assert_int_equal(pipe2(ends, O_CLOEXEC), 0);

	pid_t child = checked_fork();

	if (child == 0) {
		dup2(ends[1], STDOUT_FILENO);
		dup2(ends[1], STDERR_FILENO);
		execvp(argv[0], (char *const *)argv);
		perror(argv[0]);
		_exit(127);
	}
	close(ends[1]);
	*output = read_and_close(fdopen(ends[0], "r"));
	return await_status(child);
}

void pin_to_cpu(int cpu)
{
	cpu_set_t only;

	CPU_ZERO(&only);
	CPU_SET((size_t)cpu, &only);
	assert_int_equal(sched_setaffinity(0, sizeof(only), &only), 0);
}

int allowed_cpu(int nth)
{
	static cpu_set_t allowed;
	int seen = 0;

	if (!CPU_COUNT(&allowed))
		assert_int_equal(sched_getaffinity(0, sizeof(allowed), &allowed), 0);
	for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
		if (CPU_ISSET((size_t)cpu, &allowed) && seen++ == nth)
			return cpu;
	test_skip("needs %d CPUs", nth + 1);
}
