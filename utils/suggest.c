/* SPDX-License-Identifier: BSD-3-Clause */
/* Finds the event names that are nearest to a mistyped one. */
#include "suggest.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "catalog.h"
#include "message.h"

enum {
	MOST_SUGGESTIONS = 4,
	LONGEST_COMPARED = 127,
};

struct search {
	const char *typed;
	size_t length;	    /* of the part that is compared */
	size_t worst;	    /* the greatest distance still of interest */
	struct words found; /* all at that distance */
};

static bool alike(char a, char b)
{
	return tolower((unsigned char)a) == tolower((unsigned char)b);
}

static size_t least(size_t a, size_t b)
{
	return a < b ? a : b;
}

/* Counts insertions, deletions, changes, and swaps of neighbours. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
	size_t rows[3][LONGEST_COMPARED + 1];

	if (a_length > LONGEST_COMPARED || b_length > LONGEST_COMPARED)
		return SIZE_MAX;
	for (size_t j = 0; j <= b_length; j++)
		rows[0][j] = j;
	for (size_t i = 1; i <= a_length; i++) {
		size_t *row = rows[i % 3];
		const size_t *above = rows[(i - 1) % 3];

		row[0] = i;
		for (size_t j = 1; j <= b_length; j++) {
			row[j] = least(least(above[j], row[j - 1]) + 1,
				       above[j - 1] + !alike(a[i - 1], b[j - 1]));
			if (i > 1 && j > 1 && alike(a[i - 1], b[j - 2]) &&
			    alike(a[i - 2], b[j - 1]))
				row[j] = least(row[j], rows[(i - 2) % 3][j - 2] + 1);
		}
	}
	return rows[a_length % 3][b_length];
}

static void compare(struct search *search, const char *name, const char *part, size_t length)
{
	size_t distance = edit_distance(search->typed, search->length, part, length);

	if (distance > search->worst)
		return;
	if (distance < search->worst)
		words_free(&search->found);
	search->worst = distance;
	if (search->found.count < MOST_SUGGESTIONS)
		words_intern(&search->found, name);
}

static int consider(const struct evfit_listed *entry, void *argument)
{
	const char *name = without_table(entry->name);
	const char *slash = strchr(name, '/');

	if (entry->origin == EVFIT_ORIGIN_LIBPFM_ALIAS)
		return 0;
	compare(argument, entry->origin == EVFIT_ORIGIN_MEMORY ? entry->name : name, name,
		strlen(name));
	/* People leave out "PAPI_" and the PMU. */
	if (entry->origin == EVFIT_ORIGIN_PRESET)
		compare(argument, name, name + strlen("PAPI_"), strlen(name) - strlen("PAPI_"));
	if (slash)
		compare(argument, name, slash + 1, strcspn(slash + 1, "/"));
	return 0;
}

static struct search search_for(const char *typed, size_t length)
{
	return (struct search){ .typed = typed, .length = length, .worst = least(length / 3, 4) };
}

static bool is_defined(const char *name)
{
	char *event = must(strndup(name, strcspn(name, ":")));
	const struct evfit_definition *definition = evfit_definition_find(event);

	free(event);
	return definition != NULL;
}

bool is_mistyped(const char *name, const struct evfit_refusal *refusal)
{
	return (refusal->status == EVFIT_EUNKNOWN || refusal->status == EVFIT_EINVALID) &&
	       !is_defined(name);
}

struct words nearest_names(const char *name)
{
	const char *typed = without_table(name);
	const char *slash = strrchr(typed, '/');
	size_t length = slash ? (size_t)(slash + 1 - typed) : strcspn(typed, ":");
	char *event = must(strndup(typed, length));
	struct search search = search_for(typed, length);

	evfit_list(NULL, EVFIT_LIST_REFUSED | EVFIT_LIST_DEFINED | EVFIT_LIST_SAMPLED, consider,
		   &search);
	if (search.found.count && strcasecmp(search.found.word[0], event) == 0) {
		/* The event is right, so the fault lies in what follows it. */
		const char *qualifier = typed + length + (typed[length] == ':');

		words_free(&search.found);
		search = search_for(typed, (size_t)(strchrnul(qualifier, ':') - typed));
		search.worst = least(strcspn(qualifier, ":") / 3, search.worst);
		evfit_list_qualifiers(event, NULL, consider, &search);
		if (search.worst == 0)
			words_free(&search.found);
	}
	free(event);
	return search.found;
}

void print_nearest(FILE *out, const struct words *names)
{
	char *text = words_join(names, " or ");

	if (names->count)
		fprintf(out, "  Did you mean %s?\n", text);
	free(text);
}
