/* SPDX-License-Identifier: BSD-3-Clause */
/* Formulas over the counts of events. Presets, user events and metrics are all evaluated here. */
#ifndef EVFIT_EVENT_FORMULA_H
#define EVFIT_EVENT_FORMULA_H

#include "evfit_private.h"

#define FORMULA_STEPS_MAX 256

enum operation {
	OP_TERM,
	OP_NUMBER,
	OP_MAX,
	OP_MIN,
	OP_SHARE, /* the first operand, as a part of the second; both are fractions of 1 */
	OP_ADD = '+',
	OP_SUBTRACT = '-',
	OP_MULTIPLY = '*',
	OP_DIVIDE = '/',
	OP_IF = '?', /* the first operand if the second is positive, else zero */
};

struct step {
	enum operation operation;
	uint32_t term;
	double number;
};

/* The steps are in postfix order. */
struct formula {
	size_t length;
	struct step steps[FORMULA_STEPS_MAX];
};

int formula_append(struct formula *formula, struct step step);
int formula_append_term(struct formula *formula, size_t term);
int formula_append_number(struct formula *formula, double number);
int formula_append_operation(struct formula *formula, enum operation operation);
/* Multiplies the last operand, unless the scale is 1. */
int formula_scale(struct formula *formula, double scale);

/* Parses PAPI's notation, such as "N0|N1|2|*|+|", and checks that it gives one value. */
int formula_parse(const char *postfix, size_t term_count, struct formula *formula);

/* Appends the steps that a name stands for. */
typedef int formula_resolver(const char *name, struct formula *formula, void *argument);

/*
 * Appends the steps of a formula such as "100 * max(0, a - {page-faults}) / 1e3". A name that is
 * no plain word stands in braces.
 */
int formula_append_infix(struct formula *formula, const char *infix, formula_resolver *resolve,
			 void *argument);
/* Whether a name can stand without braces. */
bool formula_is_word(const char *name);

/* Both are safe in a signal handler. In the first, a division by zero gives NAN. */
double formula_evaluate_real(const struct formula *formula, const uint64_t *terms);
/* As PAPI does it: a division by zero gives zero, and the fraction is cut off. It saturates. */
int64_t formula_evaluate(const struct formula *formula, const uint64_t *terms);

/* Both cut the text to fit. The second takes only what formula_parse() does. */
void formula_print(const struct formula *formula, const char *const *names, char *text,
		   size_t size);
void formula_print_postfix(const struct formula *formula, char *text, size_t size);

#endif
