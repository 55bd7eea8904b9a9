/* SPDX-License-Identifier: BSD-3-Clause */
/* The measured command: a child that waits before exec, so that events can be attached to it. */
#include "child.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "commands.h"
#include "message.h"
#include "relay.h"

/* What ended the last child, or 0. */
static int fatal_signal;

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

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
		return failure("cannot start %s: %s", command[0], strerror(errno));
	fflush(NULL);

	const pid_t pid = relay_fork();
	const int error = errno;

	if (pid == 0) {
		close(ends[0]);
		await_release(ends[1], command);
	}
	close(ends[1]);
	if (pid < 0) {
		close(ends[0]);
		return failure("cannot start %s: %s", command[0], strerror(error));
	}
	relay_start_witness(command[0]);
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

	look_for_end(child, 0);
	relay_end();

	pid_t collected = (pid_t)TEMP_FAILURE_RETRY(wait4(child->pid, &status, 0, usage));

	close(child->channel);
	relay_restore_signals();
	if (collected < 0)
		return failure("lost %s: %s", child->program, strerror(errno));
	fatal_signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
	child->killed = WIFSIGNALED(status);
	if (WIFEXITED(status))
		return WEXITSTATUS(status);
	if (WTERMSIG(status) != SIGINT && WTERMSIG(status) != SIGPIPE)
		failure("%s: %s", child->program, strsignal(WTERMSIG(status)));
	return STATUS_SIGNAL_BASE + WTERMSIG(status);
}

void child_imitate_end(int status)
{
	sigset_t only;

	if (!fatal_signal || status != STATUS_SIGNAL_BASE + fatal_signal)
		return;
	/* A core file of evfit's would replace the program's. */
	prctl(PR_SET_DUMPABLE, 0);
	signal(fatal_signal, SIG_DFL);
	sigemptyset(&only);
	sigaddset(&only, fatal_signal);
	sigprocmask(SIG_UNBLOCK, &only, NULL);
	raise(fatal_signal);
}
