/* SPDX-License-Identifier: BSD-3-Clause */
/* The terms between the slashes of an event's name, such as event=0x3c,inv,name='a,b'. */
#ifndef EVFIT_EVENT_TERMS_H
#define EVFIT_EVENT_TERMS_H

#include <stddef.h>

#define TERMS_MAX 32

struct term {
	const char *name;
	const char *value; /* without its quotes; NULL for a bare name */
};

struct terms {
	struct term list[TERMS_MAX];
	size_t count;
};

/* The slash that opens the terms, or else where the name ends in a list. */
const char *terms_start(const char *name);
/* Cuts up the text between the slashes, in place. Returns NULL, or what is wrong with it. */
const char *terms_split(char *text, struct terms *terms);
/* In any letter case; NULL if there is none. */
const struct term *terms_find(const struct terms *terms, const char *name);

#endif
