/* SPDX-License-Identifier: BSD-3-Clause */
/* The measured command: a child that waits before exec, so that events can be attached to it. */
#include "child.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "commands.h"
#include "message.h"

static const int caught[] = { SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2 };
#define CAUGHT_COUNT ARRAY_SIZE(caught)

static struct sigaction inherited[CAUGHT_COUNT];
static volatile sig_atomic_t recipient;

static void forward(int signal, siginfo_t *origin, void *context)
{
	/* The terminal sends its keys to the whole process group. */
	bool typed = origin->si_code == SI_KERNEL && signal != SIGHUP;
	int saved_errno = errno;

	(void)context;
	if (signal != SIGCHLD && !typed && recipient && origin->si_pid != recipient)
		kill(recipient, signal);
	errno = saved_errno;
}

/* Leaves the signals blocked, since they have no recipient yet. */
static void catch_signals(sigset_t *former_mask)
{
	struct sigaction action = { .sa_sigaction = forward, .sa_flags = SA_SIGINFO | SA_RESTART };

	sigemptyset(&action.sa_mask);
	for (size_t i = 0; i < CAUGHT_COUNT; i++)
		sigaddset(&action.sa_mask, caught[i]);
	sigprocmask(SIG_BLOCK, &action.sa_mask, former_mask);
	for (size_t i = 0; i < CAUGHT_COUNT; i++)
		sigaction(caught[i], &action, &inherited[i]);
}

static void restore_signals(void)
{
	for (size_t i = 0; i < CAUGHT_COUNT; i++)
		sigaction(caught[i], &inherited[i], NULL);
}

static _Noreturn void await_release(int channel, char **command)
{
	char go;

	if (TEMP_FAILURE_RETRY(read(channel, &go, 1)) == 1) {
		execvp(command[0], command);

		int error = errno;

		send(channel, &error, sizeof(error), MSG_NOSIGNAL);
	}
	_exit(STATUS_FAILED);
}

int child_spawn(struct child *child, char **command)
{
	int ends[2];
	sigset_t mask;

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
		return failure("cannot start %s: %s", command[0], strerror(errno));
	fflush(NULL);
	catch_signals(&mask);

	pid_t pid = fork();
	int error = errno;

	if (pid > 0)
		recipient = pid;
	else
		restore_signals();
	sigprocmask(SIG_SETMASK, &mask, NULL);
	if (pid == 0) {
		close(ends[0]);
		await_release(ends[1], command);
	}
	close(ends[1]);
	if (pid < 0) {
		close(ends[0]);
		return failure("cannot start %s: %s", command[0], strerror(error));
	}
	*child = (struct child){ .pid = pid, .channel = ends[0], .program = command[0] };
	return STATUS_OK;
}

int exec_failure(const char *program, int error)
{
	bool searched = error == ENOENT && !strchr(program, '/');

	failure("%s: %s", program, searched ? "command not found" : strerror(error));
	return error == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_EXECUTE;
}

int child_release(struct child *child)
{
	int error;

	send(child->channel, "", 1, MSG_NOSIGNAL);
	/* A successful exec closes the other end. */
	if (TEMP_FAILURE_RETRY(read(child->channel, &error, sizeof(error))) != sizeof(error))
		return STATUS_OK;
	child_wait(child, NULL);
	return exec_failure(child->program, error);
}

void child_abandon(struct child *child)
{
	shutdown(child->channel, SHUT_WR);
	child_wait(child, NULL);
}

static bool look_for_end(const struct child *child, int flags)
{
	siginfo_t end = { 0 };

	flags |= WEXITED | WNOWAIT;
	return TEMP_FAILURE_RETRY(waitid(P_PID, (id_t)child->pid, &end, flags)) != 0 || end.si_pid;
}

bool child_has_ended(const struct child *child)
{
	return look_for_end(child, WNOHANG);
}

int child_wait(struct child *child, struct rusage *usage)
{
	int status;

	/* Forwarding must end while the process id is still the child's. */
	look_for_end(child, 0);
	recipient = 0;

	pid_t collected = (pid_t)TEMP_FAILURE_RETRY(wait4(child->pid, &status, 0, usage));

	close(child->channel);
	restore_signals();
	if (collected < 0)
		return failure("lost %s: %s", child->program, strerror(errno));
	if (WIFEXITED(status))
		return WEXITSTATUS(status);
	if (WTERMSIG(status) != SIGINT && WTERMSIG(status) != SIGPIPE)
		failure("%s: %s", child->program, strsignal(WTERMSIG(status)));
	return STATUS_SIGNAL_BASE + WTERMSIG(status);
}
