/* SPDX-License-Identifier: BSD-3-Clause */
/* The signal that announces an overflow. */
#ifndef EVFIT_OVERFLOW_SIGNAL_H
#define EVFIT_OVERFLOW_SIGNAL_H

#include <signal.h>
#include <stdbool.h>

#define OVERFLOW_SIGNAL (SIGRTMIN + 2) /* HPCToolkit blocks it by number */

/* Installs the handler, once for each PAPI_library_init. */
int overflow_take_signal(void);
/* At init and shutdown: until the next overflow_take_signal(), a late signal does nothing. */
void overflow_forget_signal(void);
bool overflow_has_signal(void);

#endif
