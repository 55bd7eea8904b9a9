/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * The team: every thread of the process, counted from outside. Each member's set is inherited, so
 * that a thread is counted from its start, with its creator, until it gets a set of its own.
 */
#ifndef EVFIT_REGION_TEAM_H
#define EVFIT_REGION_TEAM_H

#include "region/reading.h"

/* The team's readings are rows of a table, in which a later row is a later member. */
enum {
	TEAM_MAIN_ROW,
	TEAM_MIXED_ROW, /* what was counted while new threads could not be told from their creators
			 */
};

/* Hold region_lock for all of these. */

/* Gives each thread a set of its own, if one lacks it. */
int team_enrol(void);
/* Brings all rows up to date, and tells how many threads they cover. */
int team_read(size_t *threads);
/* Brings one member's row up to date, enrolling it if need be, and returns the row's number. */
int team_read_member(pid_t thread);

size_t team_rows(void);
const int64_t *team_row(size_t row);
pid_t team_thread(size_t row);
struct gaps team_gaps(void);
bool team_was_scaled(void);
/* In a forked child. */
void team_forget(void);

#endif
