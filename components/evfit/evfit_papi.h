/* SPDX-License-Identifier: BSD-3-Clause */
/* What evfit's libpapi offers beyond PAPI's own API. These return PAPI's error codes. */
#ifndef EVFIT_PAPI_H
#define EVFIT_PAPI_H

#include <evfit.h>

#ifdef __cplusplus
extern "C" {
#endif

/*
 * What was really opened for an event of a set, with its coverage since PAPI_start. For a preset
 * that PAPI adds up itself, it describes the term with the least coverage.
 * Free the result with evfit_decision_free().
 */
EVFIT_API int evfit_papi_explain(int event_set, int event_code, struct evfit_decision **decision);

#ifdef __cplusplus
}
#endif

#endif
