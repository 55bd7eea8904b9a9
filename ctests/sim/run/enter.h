// SPDX-License-Identifier: BSD-3-Clause
// Puts the calling process on a simulated machine.
#ifndef SIM_ENTER_H
#define SIM_ENTER_H

#include <stdbool.h>

/*
 * `words` are the machine's name and then any SETTING=VALUE. Gives false, with errno set, where the
 * host allows no private mount namespace.
 */
bool enter_machine(char *const words[], int count);

#endif
