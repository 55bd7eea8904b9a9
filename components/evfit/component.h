/* SPDX-License-Identifier: BSD-3-Clause */
/* PAPI's inner headers, and what all of the component's files share. */
#ifndef EVFIT_COMPONENT_H
#define EVFIT_COMPONENT_H

/* PAPI's headers need this order. */
#include <papi.h>

#include <papi_internal.h>

#include <extras.h>
#include <papi_memory.h>
#include <papi_vector.h>

#include "evfit_private.h"

/* PAPI's configure gives the CPU's seat to whoever defines the first. */
EVFIT_API extern papi_vector_t _perf_event_vector;
EVFIT_API extern papi_vector_t _evfit_vector;

#define CPU_COMPONENT 0
#define MEMORY_COMPONENT (_evfit_vector.cmp_info.CmpIdx)

/* PAPI's standard code for a result of libevfit. */
int papi_code(int status);

/* libevfit's domain for PAPI's. The default is open to the policy unless the user `chose` it. */
uint32_t domain_from_papi(int domain, bool chose);
int domain_to_papi(uint32_t domain);
/* The options of a set that nothing has been done to. */
struct evfit_options default_options(void);

/*
 * Core calls the component under its INTERNAL_LOCK, and the table of names calls core, so the
 * order is: listing, names, INTERNAL_LOCK, sets. A fork leaves them all free.
 */
enum component_lock {
	LISTING_LOCK,
	NAMES_LOCK,
	SETS_LOCK
};

void component_lock(enum component_lock lock);
/* For exit(), which may come from a signal handler that interrupted the holder. */
bool component_lock_soon(enum component_lock lock);
void component_unlock(enum component_lock lock);

#endif
