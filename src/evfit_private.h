/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * What libevfit exports for the PAPI component alone. The two are built together, so this header is
 * not installed and may change in any release.
 */
#ifndef EVFIT_PRIVATE_H
#define EVFIT_PRIVATE_H

#include <stdio.h>

#include "evfit.h"

/* Errors */

/* Records the calling thread's refusal and returns `status`. The format gives the cause. */
EVFIT_API int evfit_refuse(enum evfit_status status, const char *fix, const char *format, ...)
	__attribute__((format(printf, 3, 4)));
EVFIT_API void evfit_clear_refusal(void);
/* Gives the last refusal to the log. */
EVFIT_API void evfit_log_refusal(void);

/* Sets */

/* Turns a refusal into the caller's own error code. */
typedef int evfit_failure(int status);

/* As evfit_set_read(), but a failure returns fail(status), so that it can be a tail call. */
EVFIT_API int evfit_set_read_or(struct evfit_set *set, int64_t *values, evfit_failure *fail);
/* As evfit_set_stop(), for a caller that has just read the set. */
EVFIT_API int evfit_set_stop_as_read(struct evfit_set *set);

/* Memory samples */

/* Whether a signal with this si_fd is the sampler's. */
EVFIT_API bool evfit_sampler_owns(const struct evfit_sampler *sampler, int fd);

/*
 * Gives a decision another name, one more note, or both; NULL leaves either out. The rule must be
 * static.
 */
EVFIT_API void evfit_decision_amend(struct evfit_decision *decision, const char *name,
				    const char *rule, const char *note);

#endif
