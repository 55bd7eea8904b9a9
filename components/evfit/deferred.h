/* SPDX-License-Identifier: BSD-3-Clause */
/* Starts PAPI's file-reading components at their first use. A patch makes core call these. */
#ifndef EVFIT_DEFERRED_H
#define EVFIT_DEFERRED_H

#include <stdbool.h>

/* True if the component can wait, and so is not to be started now. */
bool evfit_hook_defer_component(int component);
/* These two take any number. */
bool evfit_hook_is_deferred(int component);
void evfit_hook_start_component(int component);

/* Starts those that may have an event of this name. */
void start_components_for(const char *event);

#endif
