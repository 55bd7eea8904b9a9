/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The presets that evfit adds to PAPI's own, as tables in the same format. A section is named after
 * a table of core_kind.c that every core type has, or with-NAME where one of several has it.
 */
#ifndef EVFIT_PRESET_OWN_PRESETS_H
#define EVFIT_PRESET_OWN_PRESETS_H

extern const char s390_presets[];
/* Elsewhere, these come before PAPI's table and after it. */
extern const char preset_corrections[];
extern const char fallback_presets[];

#endif
