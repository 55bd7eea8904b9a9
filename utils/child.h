/* SPDX-License-Identifier: BSD-3-Clause */
/* The measured command: a child that waits before exec, so that events can be attached to it. */
#ifndef UTILS_CHILD_H
#define UTILS_CHILD_H

#include <stdbool.h>
#include <sys/resource.h>
#include <sys/types.h>

struct child {
	pid_t pid;
	int channel;
	const char *program;
	bool killed; /* by a signal; known once it is collected */
};

/*
 * Forks; returns STATUS_OK, or STATUS_FAILED after a message. There is one child at a time. Until
 * it is collected, signals that would end evfit go to it instead, and its end interrupts poll().
 */
int child_spawn(struct child *child, char **command);
/* Returns STATUS_OK once it has called exec. Otherwise says why, collects it, and gives 126/127. */
int child_release(struct child *child);
/* Collects a child that was never released. */
void child_abandon(struct child *child);
/* Neither blocks nor collects. */
bool child_has_ended(const struct child *child);
/* Collects it, and returns its exit status, or 128 plus its signal. `usage` may be NULL. */
int child_wait(struct child *child, struct rusage *usage);
/* If `status` tells that a signal killed the last child, evfit dies of the same signal. */
void child_imitate_end(int status);

/* Says why exec failed, and returns 126 or 127. */
int exec_failure(const char *program, int error);

#endif
