/* SPDX-License-Identifier: BSD-3-Clause */
/* The sampler's side of offer.h: one socket for the whole process. */
#ifndef EVFIT_SAMPLE_OFFERS_H
#define EVFIT_SAMPLE_OFFERS_H

#include <stdbool.h>
#include <sys/types.h>

/* Opens the socket if need be, and returns its name or NULL. */
const char *offers_listen(void);
/* -1 unless it listens. */
int offers_fd(void);
/* Takes the next offer. Its descriptor is -1 if it is of no use. Safe in a signal handler. */
bool offers_take(pid_t *pid, int *userfault);
/* For a forked child. */
void offers_forget(void);

#endif
