/* SPDX-License-Identifier: BSD-3-Clause */
/* What a report says to people, apart from how text and HTML lay it out. */
#ifndef MEM_WORDING_H
#define MEM_WORDING_H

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

/* The caller frees these three. How much was sampled, when and where: */
char *describe_sampling(const struct profile *profile);
/* Where the time goes, in a few sentences; empty without a ranking. */
char *describe_finding(const struct profile *profile);
/* What the table leaves out after its first rows. */
char *describe_rest(const struct profile *profile, size_t shown);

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
