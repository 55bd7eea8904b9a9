/* SPDX-License-Identifier: BSD-3-Clause */
/* Keeps core's records of threads and sets alive for as long as a thread may use them. */
#ifndef EVFIT_CORE_THREADS_H
#define EVFIT_CORE_THREADS_H

#include "component.h"

/* Core's record of the calling thread, or NULL. Safe in a signal handler. */
ThreadInfo_t *own_thread(void);

#endif
