/* SPDX-License-Identifier: BSD-3-Clause */
/* Passes the signals that evfit gets on to its child, unless the child has had them too. */
#ifndef UTILS_RELAY_H
#define UTILS_RELAY_H

#include <sys/types.h>

/*
 * As fork(). Until relay_end(), signals that would end evfit go to the child instead, and the
 * child's end interrupts poll(). The child keeps the dispositions and mask that evfit was given.
 */
pid_t relay_fork(void);
/*
 * Forks again, so first close what only the child should hold. `command` is the one of main()'s
 * arguments that the child's begin with.
 */
void relay_start_witness(const char *command);
/* Call it before the child is collected, while the process id is still the child's. */
void relay_end(void);
/* Call it afterwards: evfit may have been given SIGCHLD ignored, which would lose the status. */
void relay_restore_signals(void);

#endif
