/* SPDX-License-Identifier: BSD-3-Clause */
/* What the patches in patches/ make PAPI's core call. */
#ifndef EVFIT_CORE_HOOKS_H
#define EVFIT_CORE_HOOKS_H

#include <limits.h>
#include <stddef.h>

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

/* Before core looks for the calling thread's record: forgets one from before a shutdown. */
void evfit_hook_meet_thread(void);
/* All of PAPI_unregister_thread. */
int evfit_hook_unregister_thread(void);

/* As realloc(), but the old table stays, for threads that read it without a lock. */
void *evfit_hook_grow_table(void *entries, size_t size, size_t new_size);

/* The first step of an initialisation, and the first and last of a shutdown in core. */
void evfit_hook_begin_session(void);
void evfit_hook_end_sets(void);
void evfit_hook_end_session(void);

/* Keeps other threads out of all functions that have this line, until this one returns. */
#define EVFIT_TAKE_TURN \
	__attribute__((cleanup(evfit_hook_end_turn))) const int evfit_turn = evfit_hook_begin_turn()
int evfit_hook_begin_turn(void);
void evfit_hook_end_turn(const int *is_outermost);

#endif
