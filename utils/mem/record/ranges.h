/* SPDX-License-Identifier: BSD-3-Clause */
/* A map from address ranges to what lies there. A new range replaces whatever it covers. */
#ifndef MEM_RANGES_H
#define MEM_RANGES_H

#include <stdint.h>

enum occupant_kind {
	OCCUPANT_UNKNOWN,
	OCCUPANT_NO_ADDRESS,
	OCCUPANT_SHARED_PAGE,
	OCCUPANT_BLOCK,
	OCCUPANT_STACK, /* the main thread's has serial 0 */
	OCCUPANT_GLOBAL,
	OCCUPANT_THREAD_LOCAL, /* one thread's, of one module */
	OCCUPANT_IMAGE,	       /* a loaded program or library */
	OCCUPANT_FILE,
	OCCUPANT_BREAK, /* the area that brk() grows */
	OCCUPANT_ANONYMOUS,
};

/* It stays as it is when its range is cut. */
struct occupant {
	enum occupant_kind kind;
	uint64_t serial; /* tells it from others of the same source */
	uint64_t origin; /* the address of offset 0 */
	uint64_t size;
	uint64_t total; /* the size of a block's object, which may have many */
	void *source;	/* a block's call site; else the module, if any */
};

struct range {
	uint64_t start, end;
	struct occupant occupant;
	struct range *previous, *next;
};

/* Starts out zeroed. */
struct ranges {
	void *tree;
	struct range *list;
};

void ranges_put(struct ranges *ranges, uint64_t start, uint64_t end, struct occupant occupant);
void ranges_erase(struct ranges *ranges, uint64_t start, uint64_t end);
/* The lowest range that overlaps, or NULL. */
const struct range *ranges_first(const struct ranges *ranges, uint64_t start, uint64_t end);
const struct range *ranges_at(const struct ranges *ranges, uint64_t address);
void ranges_copy(struct ranges *to, const struct ranges *from);
void ranges_clear(struct ranges *ranges);

#endif
