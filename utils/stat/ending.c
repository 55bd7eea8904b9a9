/* SPDX-License-Identifier: BSD-3-Clause */
/* Waits for the end of what evfit stat counts: the command, the processes of -p, or a signal. */
#include "ending.h"

#include <math.h>
#include <poll.h>
#include <signal.h>
#include <time.h>

#include "targets.h"

/* Nothing tells when a process ends that is no child, on a kernel without pidfds. */
#define PROCESS_POLL_SECONDS 0.02
#define LONGEST_SLEEP_SECONDS 3600

static volatile sig_atomic_t interrupted;

double seconds_now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void interrupt(int signal)
{
	(void)signal;
	interrupted = 1;
}

void catch_interruptions(void)
{
	const struct sigaction action = { .sa_handler = interrupt, .sa_flags = SA_RESTART };

	sigaction(SIGINT, &action, NULL);
	sigaction(SIGTERM, &action, NULL);
}

static bool has_ended(const struct stat_options *options, const struct child *child)
{
	if (child)
		return child_has_ended(child);
	for (size_t i = 0; !interrupted && i < options->pid_count; i++)
		if (process_is_alive(options->pids[i]))
			return false;
	return interrupted || options->pid_count > 0;
}

bool await_end(const struct stat_options *options, const struct child *child, double deadline)
{
	const double longest =
		!child && options->pid_count ? PROCESS_POLL_SECONDS : LONGEST_SLEEP_SECONDS;
	sigset_t endings, before, asleep;
	bool ended;

	/* Blocked but in ppoll(), so that none comes between the look and the sleep. */
	sigemptyset(&endings);
	sigaddset(&endings, SIGCHLD);
	sigaddset(&endings, SIGINT);
	sigaddset(&endings, SIGTERM);
	sigprocmask(SIG_BLOCK, &endings, &before);
	asleep = before;
	sigdelset(&asleep, SIGCHLD);
	for (double left;
	     !(ended = has_ended(options, child)) && (left = deadline - seconds_now()) > 0;) {
		const double seconds = fmin(left, longest);
		const struct timespec timeout = { (time_t)seconds, (long)(fmod(seconds, 1) * 1e9) };

		ppoll(NULL, 0, &timeout, &asleep);
	}
	sigprocmask(SIG_SETMASK, &before, NULL);
	return ended;
}
