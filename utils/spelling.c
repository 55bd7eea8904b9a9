/* SPDX-License-Identifier: BSD-3-Clause */
/* Event names on command lines: ours, and those of the tools that use PAPI. */
#include "spelling.h"

#include <ctype.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>

#include "catalog.h"
#include "commands.h"
#include "message.h"

#define UNSAFE ";|^@\\"
#define HOST_ONLY ":H"

int list_events(const char *text, struct event_list *list)
{
	const size_t before = list->count;
	const char *problem = event_list_add(list, text);

	if (problem)
		return usage_error("'%s': %s", text, problem);
	if (list->count == before)
		return usage_error("'%s' names no event", text);
	return STATUS_OK;
}

int split_events(const char *text, struct words *names)
{
	struct event_list list = { 0 };
	const int status = list_events(text, &list);

	for (size_t i = 0; i < list.count; i++)
		words_add(names, must(strdup(list.entries[i].name)));
	event_list_free(&list);
	return status;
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
