/* SPDX-License-Identifier: BSD-3-Clause */
/* What the patches in patches/ make PAPI's core call. */
#ifndef EVFIT_CORE_HOOKS_H
#define EVFIT_CORE_HOOKS_H

#include <limits.h>

/* As the first of a stopped set's values, this says that its last read failed. */
#define EVFIT_NO_VALUES LLONG_MIN

struct event_info;
struct _EventSetInfo; /* NOLINT(bugprone-reserved-identifier): PAPI's name */

/* These return codes of PAPI's. The first two stand in for core's functions of the same names, and
 * call them. */
int evfit_hook_add_event(struct _EventSetInfo *event_set, int event_code);
int evfit_hook_name_to_code(const char *name, int *event_code);

/* PAPI_event_name_to_code, for an add, which prints any refusal, and for a query, which none. */
int evfit_hook_name_to_add(const char *name, int *event_code);
int evfit_hook_name_to_query(const char *name, int *event_code);

/* Completes what core has written about a preset or user event, unless `result` is an error. */
int evfit_hook_describe(int result, int event_code, struct event_info *info);

/* Refuses a preset of another component if core has no room for the qualifiers in its name. */
int evfit_hook_check_qualifiers(const char *name, int qualifier_count);

/* Keeps other threads out of PAPI_library_init and PAPI_shutdown until the function returns. */
#define EVFIT_TAKE_TURN \
	__attribute__((cleanup(evfit_hook_end_turn))) const int evfit_turn = evfit_hook_begin_turn()
int evfit_hook_begin_turn(void);
void evfit_hook_end_turn(const int *is_outermost);

#endif
