/* SPDX-License-Identifier: BSD-3-Clause */
/* Gives each of a profile's objects a name that tells it from the others. */
#include "object_names.h"

#include <stdlib.h>
#include <string.h>

#include "message.h"

enum {
	MOST_CALLERS_NAMED = 3
};

/* Its name and the first `depth` callers; for a global, its module. */
static char *longer_name(const struct object *object, int depth)
{
	if (depth && object->kind == OBJECT_GLOBAL)
		return format_text("%s in %s", object->name, basename(object->module));

	char *name = format_text("%s", object->name);

	for (const char *caller = object->callers; depth && *caller; depth--) {
		const size_t length = strcspn(caller, "\n");
		char *shorter = name;

		name = format_text("%s from %.*s", shorter, (int)length, caller);
		free(shorter);
		caller += length + (caller[length] != '\0');
	}
	return name;
}

static size_t *bearers_of(struct table *bearers, const char *name)
{
	return table_get(bearers, name, strlen(name), sizeof(size_t), NULL);
}

/* Each name gets the fewest callers that leave it with the fewest namesakes. */
void name_objects(struct profile *profile)
{
	struct table bearers[MOST_CALLERS_NAMED + 1] = { 0 };

	for (int depth = 0; depth <= MOST_CALLERS_NAMED; depth++) {
		for (size_t i = 0; i < profile->objects.count; i++) {
			char *name = longer_name(profile->objects.items[i], depth);

			++*bearers_of(&bearers[depth], name);
			free(name);
		}
	}
	for (size_t i = 0; i < profile->objects.count; i++) {
		struct object *object = profile->objects.items[i];
		const char *best = NULL;
		size_t fewest = SIZE_MAX;

		for (int depth = 0; depth <= MOST_CALLERS_NAMED && fewest > 1; depth++) {
			char *name = longer_name(object, depth);
			const size_t count = *bearers_of(&bearers[depth], name);

			if (count < fewest) {
				fewest = count;
				best = table_intern(&profile->texts, name);
			}
			free(name);
		}
		object->name = object->label = best;
	}
	for (int depth = 0; depth <= MOST_CALLERS_NAMED; depth++)
		table_free(&bearers[depth]);
}
