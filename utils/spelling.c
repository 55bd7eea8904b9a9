/* SPDX-License-Identifier: BSD-3-Clause */
/* Event names on command lines: ours, and those of the tools that use PAPI. */
#include "spelling.h"

#include <ctype.h>
#include <evfit_private.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>

#include "catalog.h"
#include "commands.h"
#include "message.h"

#define UNSAFE ";|^@\\"
#define HOST_ONLY ":H"

static const char *end_of_name(const char *name)
{
	const char *mark = name + strcspn(name, ",/");
	/* A breakpoint's one slash comes before its length. */
	bool has_terms = *mark == '/' && strncasecmp(name, "mem:", 4) != 0;
	const char *closing = has_terms ? strchr(mark + 1, '/') : NULL;

	return strchrnul(closing ? closing : mark, ',');
}

int split_events(const char *list, struct words *names)
{
	if (strpbrk(list, "{}"))
		return usage_error("'%s': leave out the braces; evfit forms the groups itself",
				   list);
	for (const char *next = list;; next++) {
		const char *name = next + strspn(next, " \t\r\n");
		const char *end = next = end_of_name(name);

		while (end > name && isspace((unsigned char)end[-1]))
			end--;
		if (end == name)
			return usage_error("'%s' has an empty event name", list);
		words_add(names, must(strndup(name, (size_t)(end - name))));
		if (!*next)
			return STATUS_OK;
	}
}

static bool opens_the_same(const char *name, const struct evfit_decision *model)
{
	struct evfit_decision *decision;

	if (evfit_explain(name, NULL, &decision) != EVFIT_OK)
		return false;

	const struct evfit_opened *a = decision->opened, *b = model->opened;

	while (a && b && a->cpu == b->cpu && memcmp(a->attr, b->attr, sizeof(*a->attr)) == 0) {
		a = a->next;
		b = b->next;
	}

	bool same = !a && !b;

	evfit_decision_free(decision);
	return same;
}

char *portable_name(const char *name, const struct evfit_decision *decision)
{
	char *portable = must(calloc(strlen(name) + sizeof(HOST_ONLY), 1));
	char *end = portable;

	/* Score-P keeps names that begin with "perf" for its own perf source. */
	const char *next = strncmp(name, "perf", 4) == 0 ? without_table(name) : name;

	for (; *next; next++) {
		if (!isspace((unsigned char)*next))
			*end++ = *next == ',' ? ':' : *next;
	}
	if (!strpbrk(portable, UNSAFE) &&
	    (strcmp(portable, name) == 0 || opens_the_same(portable, decision)))
		return portable;
	/* The prefix also meant to leave guests out. */
	memcpy(end, HOST_ONLY, sizeof(HOST_ONLY));
	if (!strpbrk(portable, UNSAFE) && opens_the_same(portable, decision))
		return portable;
	free(portable);
	return NULL;
}
