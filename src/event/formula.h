/* SPDX-License-Identifier: BSD-3-Clause */
/* Formulas over the counts of other events, in postfix order. */
#ifndef EVFIT_EVENT_FORMULA_H
#define EVFIT_EVENT_FORMULA_H

#include "evfit_private.h"

#define FORMULA_STEPS_MAX 160

enum operation {
	OP_TERM,
	OP_NUMBER,
	OP_ADD = '+',
	OP_SUBTRACT = '-',
	OP_MULTIPLY = '*',
	OP_DIVIDE = '/', /* by zero gives zero */
	OP_IF = '?',	 /* the first operand if the second is positive, else zero */
	OP_FLOOR = '_',	 /* one operand: zero if it is negative */
};

struct step {
	enum operation operation;
	uint64_t operand; /* a term's index, or a number */
};

struct formula {
	size_t length;
	struct step steps[FORMULA_STEPS_MAX];
};

/* Parses PAPI's notation, such as "N0|N1|2|*|+|", and checks that it gives one value. */
int formula_parse(const char *postfix, size_t term_count, struct formula *formula);
int formula_append(struct formula *formula, struct step step);
/* Safe in a signal handler. A result beyond 64 bits saturates. */
int64_t formula_evaluate(const struct formula *formula, const uint64_t *terms);
/* Writes it in the usual order, and cuts it to fit. */
void formula_print(const struct formula *formula, const char *const *names, char *text,
		   size_t size);

#endif
