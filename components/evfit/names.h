/* SPDX-License-Identifier: BSD-3-Clause */
/* The CPU component's native events: lookup, enumeration and descriptions. */
#ifndef EVFIT_NAMES_H
#define EVFIT_NAMES_H

#include "component.h"

int names_lookup(const char *name, unsigned int *code);
int names_enumerate(unsigned int *code, int modifier);
int names_describe(unsigned int code, PAPI_event_info_t *info);
/* It serves both components. */
int names_spell(unsigned int code, char *name, int size);

/*
 * Core offers a name that the CPU component refused to every later one, and returns the last
 * one's error. A component that does not know the name answers with this, to keep the cause.
 */
int names_repeat_refusal(const char *name, unsigned int *code);

/* Fills in the PMUs and the number of events. */
void names_start(void);

#endif
