/* SPDX-License-Identifier: BSD-3-Clause */
/* The loop that tries the rules. */
#ifndef EVFIT_POLICY_SEARCH_H
#define EVFIT_POLICY_SEARCH_H

#include "policy/rules.h"

/* What a search at one level of precision came to. */
struct outcome {
	int error; /* 0, or the errno that best explains the refusal */
	struct plan plan;
	struct fit fit; /* the form that opened, or that got `error` */
};

/* Tries the fewest moves first, so a move that does not help is never kept. */
struct outcome search(const struct request *request, const struct target *target, uint32_t precise);

#endif
