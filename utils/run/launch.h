/* SPDX-License-Identifier: BSD-3-Clause */
/* Sets the environment so that a command, and all that it starts, gets evfit's libpapi. */
#ifndef UTILS_RUN_LAUNCH_H
#define UTILS_RUN_LAUNCH_H

/* Warns of programs among its words that will stay on stock PAPI. Returns an exit status. */
int put_on_evfit(char *const *command);

#endif
