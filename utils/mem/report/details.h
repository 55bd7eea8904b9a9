/* SPDX-License-Identifier: BSD-3-Clause */
/* A report's details, apart from how text and HTML lay them out. */
#ifndef MEM_DETAILS_H
#define MEM_DETAILS_H

#include "profile.h"

/* A line of a list. */
struct item {
	const char *topic;
	double share; /* in percent; not a number if it has none */
	char *text;
};

/* An object's details, or one entry of a section. */
struct entry {
	double share;
	char *title;
	const char *code; /* a line of the source; may be empty */
	ARRAY(struct item) items;
};

struct section {
	const char *title;
	ARRAY(struct entry) entries;
};

enum {
	SECTIONS = 3
};

/* Whether the object at this index has enough samples to say more of. */
bool deserves_details(const struct profile *profile, size_t index);
struct entry describe_object(const struct profile *profile, const struct object *object);
/* Contended cache lines, regions and source lines, with up to `top` entries each. */
void describe_sections(const struct profile *profile, size_t top,
		       struct section sections[SECTIONS]);

/* Empty where the item goes on with the topic of the one before. */
const char *topic_at(const struct entry *entry, size_t index);

void entry_free(struct entry *entry);
void section_free(struct section *section);

#endif
