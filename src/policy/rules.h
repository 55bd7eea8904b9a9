/* SPDX-License-Identifier: BSD-3-Clause */
/* The rules: each makes one move, in what the user left open. */
#ifndef EVFIT_POLICY_RULES_H
#define EVFIT_POLICY_RULES_H

#include "policy/policy.h"

/* A choice among the forms of a request. */
struct plan {
	uint32_t precise;
	uint32_t fallbacks; /* a bit for each rule that answers an errno */
};

/* The fallback rules that answer this errno. */
uint32_t rules_answering(int error);
/* A pure function of its arguments and the machine. A fallback that moved nothing has no bit. */
struct fit rules_apply(const struct request *request, const struct target *target,
		       struct plan plan);

#endif
