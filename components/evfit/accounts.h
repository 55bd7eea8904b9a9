/* SPDX-License-Identifier: BSD-3-Clause */
/* Keeps count of each set's runs for the run report. Without EVFIT_REPORT it does nothing. */
#ifndef EVFIT_ACCOUNTS_H
#define EVFIT_ACCOUNTS_H

#include "control.h"

/* Reads EVFIT_REPORT. */
void accounts_init(void);
bool accounts_wanted(void);

/* Safe in a signal handler. */
void accounts_start(struct control *control);
void accounts_stop(struct control *control);

/* Round any change to a set: its runs so far are reported under the decisions that they had. */
void accounts_begin_change(struct control *control);
void accounts_end_change(void);
/* Within a change: reports one event, even if it never ran. */
void accounts_settle(struct control *control, int index);
/* With SETS_LOCK held: reports all of a set, with a run that is still going. */
void accounts_close(struct control *control);

#endif
