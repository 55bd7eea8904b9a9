// SPDX-License-Identifier: BSD-3-Clause
/*
 * signalled group|leader|each SIGNAL COMMAND...: starts the command as a job, sends the signal, and
 * prints how the job ended. `each` signals its processes one by one, as a batch system does.
 * signalled count SIGNAL: the job's program. Its status is how often it got the signal.
 */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile sig_atomic_t calls;

static void count_call(int signal)
{
	(void)signal;
	calls++;
}

static int count(int number)
{
	signal(number, count_call);
	puts("ready");
	fflush(stdout);
	while (!calls)
		usleep(1000);
	for (int i = 0; i < 30; i++)
		usleep(10000);
	return calls;
}

static void signal_each(pid_t leader, int number)
{
	char path[64], children[256] = "", *next = children;

	snprintf(path, sizeof(path), "/proc/%d/task/%d/children", leader, leader);

	FILE *list = fopen(path, "r");

	if (!list || !fgets(children, sizeof(children), list)) {
		kill(-leader, number);
		return;
	}
	kill(leader, number);
	for (long child; (child = strtol(next, &next, 10)) > 0;)
		kill((pid_t)child, number);
	fclose(list);
}

int main(int argc, char **argv)
{
	const int number = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 0;
	int ready[2], status = 0;
	char first = 0;

	if (argc == 3)
		return count(number);
	if (argc < 4 || pipe(ready) != 0)
		return 2;

	const pid_t leader = fork();

	if (leader == 0) {
		setsid();
		dup2(ready[1], STDOUT_FILENO);
		execvp(argv[3], argv + 3);
		_exit(127);
	}
	close(ready[1]);
	if (read(ready[0], &first, 1) != 1)
		return 2;
	if (strcmp(argv[1], "each") == 0)
		signal_each(leader, number);
	else
		kill(strcmp(argv[1], "group") == 0 ? -leader : leader, number);
	waitpid(leader, &status, 0);
	if (WIFSIGNALED(status))
		printf("killed by %d%s\n", WTERMSIG(status),
		       WCOREDUMP(status) ? ", with a core" : "");
	else
		printf("status %d\n", WEXITSTATUS(status));
	return 0;
}
