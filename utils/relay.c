/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * A signal does not say whether it was sent to evfit alone, or to the whole process group or job.
 * So a witness, a process that nobody would signal alone, watches whether it gets the signal too.
 */
#include "relay.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* A batch system signals a job's processes one after another, and takes less than this. */
#define SAME_SIGNAL_MS 100

static sigset_t relayed;
static struct sigaction inherited[NSIG];
static volatile sig_atomic_t recipient, channel = -1;
static pid_t witness;

static bool is_relayed(int signal)
{
	static const int others[] = { SIGHUP,  SIGINT,	SIGQUIT, SIGTERM, SIGUSR1,
				      SIGUSR2, SIGALRM, SIGXCPU, SIGPROF, SIGVTALRM,
				      SIGIO,   SIGPWR,	SIGCHLD };

	for (size_t i = 0; i < sizeof(others) / sizeof(*others); i++)
		if (signal == others[i])
			return true;
	return signal >= SIGRTMIN && signal <= SIGRTMAX;
}

/* The kernel's own signals are about evfit, or go to the group, but for these two. */
static bool may_be_for_child(int signal, const siginfo_t *origin)
{
	if (origin->si_code == SI_KERNEL)
		return signal == SIGHUP || signal == SIGALRM;
	return signal != SIGCHLD && origin->si_pid != recipient;
}

static void on_signal(int signal, siginfo_t *origin, void *context)
{
	const int saved_errno = errno;
	const uint8_t number = (uint8_t)signal;

	(void)context;
	if (recipient && may_be_for_child(signal, origin) &&
	    send(channel, &number, 1, MSG_NOSIGNAL | MSG_DONTWAIT) != 1)
		kill(recipient, signal);
	errno = saved_errno;
}

static int64_t now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

struct arrivals {
	int waiting;	  /* times that it reached evfit, and is yet to be passed on */
	int64_t to_evfit; /* when the first of those came */
	int64_t to_witness;
};

/*
 * `timeout` signals its child and then the group, and the kernel merges signals that wait: so one
 * that reached the witness at about that time answers for all. A child that has left the group gets
 * none of the group's signals.
 */
static void pass_on(struct arrivals *arrivals, int signal)
{
	if (arrivals->to_witness > arrivals->to_evfit - SAME_SIGNAL_MS &&
	    getpgid(recipient) == getpgrp())
		arrivals->waiting = 0;
	for (; arrivals->waiting > 0; arrivals->waiting--)
		kill(recipient, signal);
}

/* Returns how long to wait for the next one that is due, or -1. */
static int pass_on_due(struct arrivals *seen)
{
	const int64_t now = now_ms();
	int wait = -1;

	for (int signal = 1; signal < NSIG; signal++) {
		const int64_t left = seen[signal].to_evfit + SAME_SIGNAL_MS - now;

		if (seen[signal].waiting && left <= 0)
			pass_on(&seen[signal], signal);
		else if (seen[signal].waiting && (wait < 0 || left < wait))
			wait = (int)left;
	}
	return wait;
}

/*
 * `killall evfit` must not look like a signal to all, nor must `pidof` or `pkill -f`, which go by
 * the arguments. The command's stay, so that a pattern that finds the command finds the witness
 * too.
 */
static void change_name(const char *command)
{
	static const char name[] = "signal-witness";
	char *own = program_invocation_name;

	if ((uintptr_t)command > (uintptr_t)own) {
		const size_t size = (uintptr_t)command - (uintptr_t)own;

		memset(own, 0, size);
		snprintf(own, size, "%s", name);
	}
	prctl(PR_SET_NAME, name);
}

static _Noreturn void be_witness(int from_evfit)
{
	struct pollfd fds[] = { { signalfd(-1, &relayed, SFD_NONBLOCK), POLLIN, 0 },
				{ from_evfit, POLLIN, 0 } };
	struct arrivals seen[NSIG] = { { 0 } };
	struct signalfd_siginfo own;
	uint8_t signal = 0;

	for (;;) {
		poll(fds, 2, pass_on_due(seen));
		while (read(fds[0].fd, &own, sizeof(own)) == sizeof(own))
			seen[own.ssi_signo].to_witness = now_ms();
		if (!fds[1].revents)
			continue;
		if (read(from_evfit, &signal, 1) != 1)
			_exit(0);
		if (seen[signal].waiting++ == 0)
			seen[signal].to_evfit = now_ms();
	}
}

/* If it fails, every signal is passed on. */
void relay_start_witness(const char *command)
{
	int ends[2];
	sigset_t mask;

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
		return;
	sigprocmask(SIG_BLOCK, &relayed, &mask);
	witness = fork();
	if (witness == 0) {
		close(ends[0]);
		change_name(command);
		be_witness(ends[1]);
	}
	close(ends[1]);
	channel = ends[0];
	sigprocmask(SIG_SETMASK, &mask, NULL);
}

pid_t relay_fork(void)
{
	struct sigaction action = { .sa_sigaction = on_signal,
				    .sa_flags = SA_SIGINFO | SA_RESTART };
	sigset_t mask;

	sigemptyset(&relayed);
	for (int signal = 1; signal < NSIG; signal++)
		if (is_relayed(signal))
			sigaddset(&relayed, signal);
	action.sa_mask = relayed;
	/* They have no recipient yet. */
	sigprocmask(SIG_BLOCK, &relayed, &mask);
	for (int signal = 1; signal < NSIG; signal++)
		if (is_relayed(signal))
			sigaction(signal, &action, &inherited[signal]);

	const pid_t pid = fork();
	const int error = errno;

	if (pid > 0)
		recipient = pid;
	else
		relay_restore_signals();
	sigprocmask(SIG_SETMASK, &mask, NULL);
	errno = error;
	return pid;
}

void relay_end(void)
{
	recipient = 0;
	if (channel >= 0)
		close(channel);
	channel = -1;
	if (witness > 0) {
		kill(witness, SIGKILL);
		TEMP_FAILURE_RETRY(waitpid(witness, NULL, 0));
	}
	witness = 0;
}

void relay_restore_signals(void)
{
	for (int signal = 1; signal < NSIG; signal++)
		if (is_relayed(signal))
			sigaction(signal, &inherited[signal], NULL);
}
