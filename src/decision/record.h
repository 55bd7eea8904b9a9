/* SPDX-License-Identifier: BSD-3-Clause */
/* Builds a decision: the one record of what was asked, what was opened and why they differ. */
#ifndef EVFIT_DECISION_RECORD_H
#define EVFIT_DECISION_RECORD_H

#include "policy/policy.h"

/* The decision comes first, so that freeing it finds the rest. */
struct record {
	struct evfit_decision decision;
	struct block *blocks;
	bool out_of_memory;
};

/* NULL when out of memory. A later shortage shows only in record_finish(). */
struct record *record_new(void);
/* Hands the decision over, or frees it and refuses. */
int record_finish(struct record *record, struct evfit_decision **decision);

/* A copy that lives as long as the decision. */
const char *record_text(struct record *record, const char *text);
/* Adds an open event with its helper, moves and notes. */
void record_fit(struct record *record, const char *term, const struct request *request,
		const struct fit *fit);
/* Each rule is kept once. The last argument is the record. */
remark_visitor record_move;
remark_visitor record_note;

#endif
