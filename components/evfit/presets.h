/* SPDX-License-Identifier: BSD-3-Clause */
/* PAPI's presets and user events: which table defines each, and how core is shown it. */
#ifndef EVFIT_PRESETS_H
#define EVFIT_PRESETS_H

#include "component.h"
#include "table.h"

/* Defines and probes them all. It fails only if a file that the user named cannot be read. */
int presets_load(void);

/* Core's entry for a preset or user event, or NULL for any other code. */
const hwi_presets_t *presets_find(int event_code);
/* Whether core's postfix text just takes the first term, a formula that libevfit evaluates. */
bool presets_is_formula(const char *postfix);

/* For presets_load(): */

/* Its index in core's table, in any letter case; or -1. */
int preset_index(const char *name);
/* Enters a definition that has passed its probe in core's tables. */
int preset_publish(const struct table_row *row);
/* Gives the reason why a preset is not available. */
void preset_withhold(int index, const char *reason);
/* Empties core's tables. At shutdown core has freed their texts, but left the pointers. */
void presets_clear(bool freed_by_core);

#endif
