/* SPDX-License-Identifier: BSD-3-Clause */
/* Reads tables of presets and user events in the format of PAPI's papi_events.csv. */
#ifndef EVFIT_TABLE_H
#define EVFIT_TABLE_H

#include "evfit_private.h"

#define TABLE_LINE_MAX 4096
#define TABLE_FORMULA_MAX 1024

enum table_kind {
	TABLE_PLAIN,   /* the first term's value */
	TABLE_SUM,     /* of all terms */
	TABLE_FORMULA, /* anything else */
};

/* Its texts last until the visitor returns. */
struct table_row {
	unsigned int line;
	const char *name;  /* NULL if the line is too broken to tell */
	const char *fault; /* NULL, or why the rest must not be used */
	enum table_kind kind;
	char postfix[TABLE_FORMULA_MAX];
	const char *terms[EVFIT_TERMS_MAX];
	size_t term_count;
	const char *short_description;
	const char *long_description;
	const char *note;
};

struct table_reader {
	/* Whether a "CPU,name[,qualifier]" line selects this machine; the qualifier may be NULL. */
	bool (*applies)(const char *name, const char *qualifier, void *argument);
	void (*visit)(const struct table_row *row, void *argument);
	void *argument;
	uint64_t hertz; /* what # stands for in a formula */
};

/* Visits each definition for this machine, and each line that is none of the format's. */
void table_read(const char *text, const struct table_reader *reader);

/* Turns "N0+2*(N1-N2)" into "N0|2|N1|N2|-|*|+|". False if it is malformed or does not fit. */
bool infix_to_postfix_text(const char *infix, char *postfix, size_t size);

#endif
