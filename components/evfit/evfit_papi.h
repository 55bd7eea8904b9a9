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

/*
 * Takes up to `capacity` samples from a set of evfit:::MEM_* events, running or stopped, and
 * returns their number. Pass sizeof(struct evfit_sample) as `size`. Safe in an overflow handler.
 */
EVFIT_API int evfit_papi_samples(int event_set, struct evfit_sample *samples, size_t capacity,
				 size_t size);

/* Since PAPI_start. Pass sizeof(struct evfit_sample_totals) as `size`. */
EVFIT_API int evfit_papi_sample_totals(int event_set, int event_code,
				       struct evfit_sample_totals *totals, size_t size);

#ifdef __cplusplus
}
#endif

#endif
