/* SPDX-License-Identifier: BSD-3-Clause */
/* Names for formulas over other events: the built-in ones, and those of evfit_define(). */
#ifndef EVFIT_EVENT_DEFINITION_H
#define EVFIT_EVENT_DEFINITION_H

#include "evfit_private.h"

/* NULL past the last. */
const struct evfit_definition *definition_builtin(size_t index);

/*
 * Gives NULL for a name that has no definition, and refuses one that this machine cannot count.
 * The result lasts until evfit_forget_definitions().
 */
int definition_find(const char *name, const struct evfit_definition **definition);

#endif
