/* SPDX-License-Identifier: BSD-3-Clause */
/* Remembers the plans that worked, so that a second set pays one open for each event. */
#ifndef EVFIT_POLICY_MEMO_H
#define EVFIT_POLICY_MEMO_H

#include "policy/rules.h"

/* Neither locks. Plans for another task are not kept, since it may be gone by the next time. */
bool memo_recall(const struct request *request, const struct target *target, struct plan *plan);
void memo_keep(const struct request *request, const struct target *target, struct plan plan);
void memo_forget_all(void);

#endif
