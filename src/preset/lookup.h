/* SPDX-License-Identifier: BSD-3-Clause */
/* Finds a name's definition: the program's, the user's, a preset's or evfit's own. */
#ifndef EVFIT_PRESET_LOOKUP_H
#define EVFIT_PRESET_LOOKUP_H

#include "preset/definition.h"

/* Gives NULL for a name that has none. A definition lasts as long as the process. */
int definition_find(const char *name, const struct definition **definition);

#endif
