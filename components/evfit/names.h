/* SPDX-License-Identifier: BSD-3-Clause */
/* The CPU component's native events: lookup, enumeration and descriptions. */
#ifndef EVFIT_NAMES_H
#define EVFIT_NAMES_H

#include "component.h"

int names_lookup(const char *name, unsigned int *code);
int names_enumerate(unsigned int *code, int modifier);

/* These serve both components. The first gives a name its code, if `status` lets it pass. */
int names_admit(int component, const char *name, int status, unsigned int *code);
int names_describe(unsigned int code, PAPI_event_info_t *info);
int names_spell(unsigned int code, char *name, int size);

/*
 * Core offers a name that the CPU component refused to every later one, and returns the last
 * one's error. A component that does not know the name answers with this, to keep the cause.
 */
int names_last_refusal(void);
/* Whether an earlier component was asked: with a prefix of its own, a later one is first. */
bool names_was_refused(const char *name);

/* Fills in the PMUs and the number of events. */
void names_start(void);

#endif
