/* SPDX-License-Identifier: BSD-3-Clause */
/* Modifiers: perf's letters (uk, pp, G) and libpfm4's qualifiers (u=1, precise=2, period=N). */
#ifndef EVFIT_EVENT_MODIFIERS_H
#define EVFIT_EVENT_MODIFIERS_H

#include "base/request.h"

/* Which of a few levels were switched on or off by name. */
struct levels {
	uint8_t on;
	uint8_t off;
};

struct modifiers {
	struct levels domain;  /* enum evfit_domain */
	struct levels machine; /* host, guest */
	uint8_t precise;
	bool has_precise;
	bool max_precise;
	bool pinned;
	bool exclusive;
	bool not_idle;
	bool all_letters; /* also D, e and I, which in a libpfm4 name are masks and qualifiers */
	bool has_cpu;
	int32_t cpu;
	uint64_t period;
	uint64_t frequency;
};

/* Returns 1 if it took the word, 0 if that is no modifier, or a refusal. */
int modifiers_take(struct modifiers *modifiers, const char *word);
/* Takes each word of a list that colons separate; all must be modifiers. */
int modifiers_take_all(struct modifiers *modifiers, char *words);
int refuse_modifier(const char *word);

int modifiers_apply(const struct modifiers *modifiers, struct request *request);

#endif
