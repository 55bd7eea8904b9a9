/* SPDX-License-Identifier: BSD-3-Clause */
/* The log of decisions and refusals: the program's callback, or with EVFIT_VERBOSE standard error.
 */
#ifndef EVFIT_DECISION_LOG_H
#define EVFIT_DECISION_LOG_H

#include "evfit_private.h"

/* Whether anybody listens; if not, there is no need to build a decision. */
bool log_is_wanted(void);
void log_decision(const struct evfit_decision *decision);

#endif
