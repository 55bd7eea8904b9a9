/* SPDX-License-Identifier: BSD-3-Clause */
/* Native event codes: one for each distinct name, valid for the life of the process. */
#ifndef EVFIT_NATIVES_H
#define EVFIT_NATIVES_H

#include "component.h"

struct native {
	const char *name;
	unsigned int code; /* the component's own, which core hands back */
	int papi_code;	   /* the one that programs see */
	int component;

	/* For enumeration */
	struct native *next_listed;
	struct native *next_qualifier;
	bool knows_qualifiers;
	const char *qualifier_text; /* the description, if this was listed as a qualifier */
};

/* Finds or makes the entry, and tells core of it. NULL, with a refusal, when out of memory. */
struct native *native_intern(int component, const char *name);
/* NULL for a code that was never given out. It takes no lock. */
struct native *native_of(unsigned int code);
/* After a shutdown, gives each name the code that programs knew it by. */
void natives_replay(void);

#endif
