/* SPDX-License-Identifier: BSD-3-Clause */
/* Shows libevfit's presets and user events to PAPI's core. */
#ifndef EVFIT_PRESETS_H
#define EVFIT_PRESETS_H

#include "component.h"

/* Probes them all. It fails only if a file that the user named cannot be read. */
int presets_load(void);
/* Empties core's tables. At shutdown core has freed their texts, but left the pointers. */
void presets_clear(bool freed_by_core);

/* Core's entry for a preset or user event, or NULL for any other code. */
const hwi_presets_t *presets_find(int event_code);
/* Puts the true terms and formula into what core has written about a preset or user event. */
int presets_describe(int event_code, PAPI_event_info_t *info);

#endif
