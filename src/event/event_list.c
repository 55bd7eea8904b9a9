/* SPDX-License-Identifier: BSD-3-Clause */
/* A list of events as people type it. */
#include "event/event_list.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/text.h"
#include "event/terms.h"

#define SEPARATORS ",\n"
#define BLANKS " \t\r"

static const char no_memory[] = "out of memory";

static size_t name_length(const char *name)
{
	const char *mark = terms_start(name);
	const char *closing = *mark == '/' ? strchr(mark + 1, '/') : NULL;

	if (closing)
		mark = closing;
	return (size_t)(mark - name) + strcspn(mark, SEPARATORS "{}");
}

static bool find_label(struct event_list_entry *entry)
{
	const char *slash = terms_start(entry->name);
	const struct term *label = NULL;
	struct terms terms;
	char *inside;
	bool done = true;

	if (*slash != '/')
		return true;
	inside = strndup(slash + 1, strcspn(slash + 1, "/"));
	if (!inside)
		return false;
	if (!terms_split(inside, &terms))
		label = terms_find(&terms, "name");
	if (label && label->value) {
		entry->label = strdup(label->value);
		done = entry->label;
	}
	free(inside);
	return done;
}

static bool add_name(struct event_list *list, char *text, size_t group)
{
	const char *name = text_trim(text);
	struct event_list_entry *entry;

	if (*name == '\0')
		return true;
	entry = array_reserve(list->entries, list->count, list->count + 1, sizeof(*entry));
	if (!entry)
		return false;
	list->entries = entry;
	entry += list->count++;
	*entry = (struct event_list_entry){ .name = strdup(name), .group = group };
	return entry->name && find_label(entry);
}

/* W and S concern the group itself, and S only its samples. */
static const char *modify_group(struct event_list *list, size_t first, char *modifiers)
{
	const bool weak = strchr(modifiers, 'W');
	size_t length = 0;

	if (modifiers[strspn(modifiers, "ukhpPGHIWS")] != '\0')
		return "a group takes only the modifiers u, k, h, p, P, G, H, I, S and W";
	for (const char *letter = modifiers; *letter; letter++)
		if (*letter != 'W' && *letter != 'S')
			modifiers[length++] = *letter;
	for (size_t i = first; i < list->count; i++) {
		struct event_list_entry *entry = &list->entries[i];
		const char *colon = strchr(entry->name, '\0')[-1] == '/' ? "" : ":";
		char *name;

		entry->weak = weak;
		if (length == 0)
			continue;
		if (asprintf(&name, "%s%s%.*s", entry->name, colon, (int)length, modifiers) < 0)
			return no_memory;
		free(entry->name);
		entry->name = name;
	}
	return NULL;
}

/* Takes what follows a closing brace, and moves past the separator after that. */
static const char *close_group(struct event_list *list, size_t first, char **rest)
{
	char *modifiers = text_trim(strsep(rest, SEPARATORS));

	if (first == list->count)
		return "a group is empty";
	if (*modifiers == '\0')
		return NULL;
	if (*modifiers != ':')
		return "a comma is missing after a group";
	return modify_group(list, first, text_trim(modifiers + 1));
}

static const char *add_names(struct event_list *list, char *rest)
{
	const char *problem = NULL;
	size_t group = 0;
	size_t first = 0;

	while (rest && !problem) {
		char *name = rest + strspn(rest, BLANKS);
		char *end = name + name_length(name);
		const char mark = *end;

		*end = '\0';
		rest = mark ? end + 1 : NULL;
		if ((mark == '{' && group) || (mark == '}' && !group))
			return "the braces do not pair up, or a group is inside another";
		if (mark == '{' && *text_trim(name) != '\0')
			return "a comma is missing before a group";
		if (!add_name(list, name, group))
			return no_memory;
		if (mark == '{') {
			group = ++list->group_count;
			first = list->count;
		} else if (mark == '}') {
			problem = close_group(list, first, &rest);
			group = 0;
		}
	}
	return group ? "a group has no closing brace" : problem;
}

/* Files of settings, such as Docker's, keep the quotes that a shell would remove. */
static char *unquote(char *text)
{
	const size_t length = strlen(text);

	if (length < 2 || !strchr("'\"", text[0]) || text[length - 1] != text[0])
		return text;
	text[length - 1] = '\0';
	return text + 1;
}

const char *event_list_add(struct event_list *list, const char *text)
{
	char *copy = strdup(text);
	const char *problem = copy ? add_names(list, unquote(text_trim(copy))) : no_memory;

	free(copy);
	return problem;
}

void event_list_free(struct event_list *list)
{
	for (size_t i = 0; i < list->count; i++) {
		free(list->entries[i].name);
		free(list->entries[i].label);
	}
	free(list->entries);
	*list = (struct event_list){ .count = 0 };
}
