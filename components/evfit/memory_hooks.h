/* SPDX-License-Identifier: BSD-3-Clause */
/* What the CPU component needs from the memory component, with which it shares its books. */
#ifndef EVFIT_MEMORY_HOOKS_H
#define EVFIT_MEMORY_HOOKS_H

#include "component.h"

/* From the signal handler. False unless the signal is for the thread's running memory set. */
bool memory_dispatch(_papi_hwi_context_t *context);

/* With SETS_LOCK held: reports every memory set, with runs that are still going. */
void memory_close_accounts(void);

/* For an event that is in a set, and for a name alone. */
int memory_explain(const EventSetInfo_t *event_set, int position, struct evfit_decision **decision);
int memory_explain_name(const char *name, struct evfit_decision **decision);

#endif
