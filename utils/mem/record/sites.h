/* SPDX-License-Identifier: BSD-3-Clause */
/* Describes code addresses and call sites in the terms of the program's source. */
#ifndef MEM_SITES_H
#define MEM_SITES_H

#include "mem/format.h"
#include "source_lines.h"

struct code {
	struct module *module; /* NULL outside any */
	uintptr_t address;     /* as the linker gave it */
};

struct site_description {
	struct place_record place; /* the first frame that is the program's own, if any is */
	struct code call;	   /* of that frame */
	const char *name;
	const char *callers;  /* one a line */
	const char *variable; /* may be empty */
	uint64_t stack;	      /* the same for this stack in every process that runs these files */
	bool is_pool;	      /* its blocks hold those of many other sites */
};

/* A call stack that allocates, or a name that the program gave to blocks. */
struct call_site {
	struct site_description description; /* zeroed until describe_site() */
	const char *given_name;
	bool maps;     /* it calls mmap() */
	size_t number; /* from 0, in the order of their first blocks */
	size_t depth;
	struct code frames[]; /* innermost first */
};

/* Starts out zeroed. The texts that it gives last as long as it and the modules do. */
struct sites {
	struct table by_frames, by_name;
	ARRAY(struct call_site *) in_order;
	struct table texts, lines, files;
};

struct call_site *site_of_frames(struct sites *sites, const struct code *frames, size_t depth);
struct call_site *site_of_name(struct sites *sites, const char *name);
const struct site_description *describe_site(struct sites *sites, struct call_site *site);
/* Whether it is in memcpy() or its like, whose time is best shown where it was called. */
bool serves_callers(struct sites *sites, struct code code);
/* With a `caller` in the program, this is the caller's place. */
struct place_record describe_code(struct sites *sites, struct code code, struct code caller);
void sites_free(struct sites *sites);

#endif
