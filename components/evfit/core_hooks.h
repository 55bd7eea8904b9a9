/* SPDX-License-Identifier: BSD-3-Clause */
/* What the patches in patches/ make PAPI's core call. Each returns a code of PAPI's. */
#ifndef EVFIT_CORE_HOOKS_H
#define EVFIT_CORE_HOOKS_H

struct _EventSetInfo; /* NOLINT(bugprone-reserved-identifier): PAPI's name */

/* These two stand in for core's functions of the same names, and call them. */
int evfit_hook_add_event(struct _EventSetInfo *event_set, int event_code);
int evfit_hook_name_to_code(const char *name, int *event_code);

/* Refuses a preset of another component if core has no room for the qualifiers in its name. */
int evfit_hook_check_qualifiers(const char *name, int qualifier_count);

#endif
