/* SPDX-License-Identifier: BSD-3-Clause */
/* PAPI_overflow and PAPI_profil: arming events, and delivering their samples. */
#ifndef EVFIT_OVERFLOW_H
#define EVFIT_OVERFLOW_H

#include "control.h"
#include "overflow_signal.h"

int overflow_set(EventSetInfo_t *event_set, int index, int threshold);
int overflow_set_profile(EventSetInfo_t *event_set, int index, int threshold);
/* Core's lists keep an event's old index when an earlier one is removed. */
void overflow_mend_indices(EventSetInfo_t *event_set);

/* The entry, in one of those lists, of the event at a position; or -1. */
int overflow_find(const EventSetInfo_t *event_set, const int *indices, int count, int position);

/* The one handler for both components, and for core's timer too. */
void overflow_dispatch(int signal, hwd_siginfo_t *info, void *context);
/* After the events are disabled, which flushes PEBS: the last drain. */
void overflow_finish(struct control *control);
int overflow_stop_profiling(ThreadInfo_t *thread, EventSetInfo_t *event_set);

#endif
