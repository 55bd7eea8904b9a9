/* SPDX-License-Identifier: BSD-3-Clause */
/* Gives each of a profile's objects a name that tells it from the others. */
#include "object_names.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "mem/labels.h"
#include "message.h"

enum {
	/* What a row of the text report has room for. */
	LONGEST_LABEL = 60
};

/* A name in the making. It begins with the first part, and takes another only where it must. */
struct draft {
	struct object *object;
	ARRAY(const char *) parts; /* interned: the name, then the callers or a global's module */
	char *text;
};

static const char *take(struct profile *profile, char *text)
{
	const char *kept = table_intern(&profile->texts, text);

	free(text);
	return kept;
}

static char *whole_name(const char *name)
{
	return format_text("%s", name);
}

static void append(struct draft *draft, char *more)
{
	char *text = format_text("%s%s", draft->text, more);

	free(draft->text);
	free(more);
	draft->text = text;
}

/* "grow (app) from main (app) from app+0x10" need name the module only once. */
static void drop_module(char *caller, const char *path)
{
	char *module = short_name(basename(path)), *suffix = format_text(" (%s)", module);
	char *named = strstr(caller, suffix);
	const size_t length = strlen(module);

	if (named)
		*named = '\0';
	else if (strncmp(caller, module, length) == 0 && caller[length] == '+')
		memmove(caller, caller + length, strlen(caller + length) + 1);
	free(suffix);
	free(module);
}

static struct draft begin(struct profile *profile, struct object *object, bool is_short)
{
	char *(*const spell)(const char *) = is_short ? short_name : whole_name;
	const bool is_symbol = object->site || object->kind == OBJECT_GLOBAL;
	struct draft draft = { .object = object };
	char *name = is_symbol ? spell(object->name) : whole_name(object->name);

	draft.text = format_text("%s%s%s", object->variable, *object->variable ? ": " : "", name);
	free(name);
	*APPEND(&draft.parts) = table_intern(&profile->texts, draft.text);
	if (object->kind == OBJECT_GLOBAL)
		*APPEND(&draft.parts) =
			take(profile, format_text(" in %s", basename(object->module)));
	for (const char *line = object->callers; *line; line += *line == '\n') {
		char *caller = must(strndup(line, strcspn(line, "\n")));

		name = spell(caller);
		if (is_short && object->site && !object->site->line)
			drop_module(name, object->module);
		*APPEND(&draft.parts) = take(profile, format_text(" from %s", name));
		line += strlen(caller);
		free(name);
		free(caller);
	}
	return draft;
}

/* NULL after the last. */
static const char *part_of(const struct draft *draft, size_t depth)
{
	return depth < draft->parts.count ? draft->parts.items[depth] : NULL;
}

static int compare(const void *left, const void *right)
{
	const struct draft *a = left, *b = right;

	for (size_t depth = 0; part_of(a, depth) || part_of(b, depth); depth++) {
		if (part_of(a, depth) != part_of(b, depth))
			return ORDER((uintptr_t)part_of(a, depth), (uintptr_t)part_of(b, depth));
	}
	return ORDER(a->object->number, b->object->number);
}

struct stack_tally {
	size_t call, objects;
};

static struct stack_tally *tally_of(struct table *stacks, const struct object *object)
{
	return table_get(stacks, &object->stack, sizeof(object->stack), sizeof(struct stack_tally),
			 NULL);
}

/* These read the same to the last caller. Version 1's files have the numbers in their names. */
static void number_namesakes(struct draft *drafts, size_t count)
{
	struct table stacks = { 0 };

	for (size_t i = 0; i < count; i++) {
		struct stack_tally *tally = tally_of(&stacks, drafts[i].object);

		if (!tally->objects++)
			tally->call = stacks.count;
	}
	for (size_t i = 0; i < count; i++) {
		const struct object *object = drafts[i].object;
		const struct stack_tally *tally = tally_of(&stacks, object);

		if (tally->call > 1)
			append(&drafts[i], format_text(" call %zu", tally->call));
		if (!object->stack || tally->objects == 1)
			continue;
		if (!object->serial)
			append(&drafts[i], format_text(", other blocks"));
		else if (object->serial > 1)
			append(&drafts[i], format_text(" #%" PRIu64, object->serial));
	}
	table_free(&stacks);
}

/* The drafts are sorted, and agree in their parts before `depth`. */
static void tell_apart(struct draft *drafts, size_t count, size_t depth)
{
	for (; part_of(drafts, depth) == part_of(&drafts[count - 1], depth); depth++) {
		if (!part_of(drafts, depth)) {
			number_namesakes(drafts, count);
			return;
		}
	}
	for (size_t first = 0, end = 0; first < count; first = end) {
		const char *part = part_of(&drafts[first], depth);

		for (; end < count && part_of(&drafts[end], depth) == part; end++) {
			if (depth && part)
				append(&drafts[end], whole_name(part));
		}
		tell_apart(drafts + first, end - first, depth + 1);
	}
}

/* The drafts come back in no order. */
static struct draft *draft_names(struct profile *profile, bool is_short)
{
	const size_t count = profile->objects.count;
	struct draft *drafts = must(calloc(count, sizeof(*drafts)));

	for (size_t i = 0; i < count; i++)
		drafts[i] = begin(profile, profile->objects.items[i], is_short);
	qsort(drafts, count, sizeof(*drafts), compare);
	tell_apart(drafts, count, 0);
	return drafts;
}

static bool have_same_parts(const struct draft *a, const struct draft *b)
{
	return a->parts.count == b->parts.count &&
	       memcmp(a->parts.items, b->parts.items, a->parts.count * sizeof(char *)) == 0;
}

/* Whether only template arguments or parameters tell some of these short drafts apart. */
static bool need_whole_names(const struct draft *drafts, size_t count)
{
	for (size_t i = 1; i < count; i++) {
		if (drafts[i].object->name != drafts->object->name ||
		    drafts[i].object->callers != drafts->object->callers)
			return true;
	}
	return false;
}

/* Of "solve (solver.c:12)", the place of " (solver.c:12)"; NULL if it has no line. */
static const char *line_in(const char *part, const char *end)
{
	const char *line = memrchr(part, '(', (size_t)(end - part));

	if (!line || line == part || line[-1] != ' ' || !memchr(line, ':', (size_t)(end - line)))
		return NULL;
	return line - 1;
}

/* Where a variable or a line says enough, a label that is too long does without the functions. */
static char *without_functions(const char *label, const char *variable)
{
	char *text = must(calloc(1, strlen(label) + 1)), *to = text;

	for (const char *part = label, *end; *part; part = end) {
		end = strstr(part + 1, " from ");
		if (!end)
			end = strchr(part, '\0');

		const char *line = line_in(part, end);
		const char *closing = line ? memchr(line, ')', (size_t)(end - line)) : NULL;

		if (closing && part > label) {
			to = mempcpy(stpcpy(to, " from "), line + 2, (size_t)(closing - line - 2));
			part = closing + 1;
		} else if (closing && *variable && line >= label + strlen(variable)) {
			to = stpcpy(to, variable);
			part = line;
		}
		to = mempcpy(to, part, (size_t)(end - part));
	}
	return text;
}

static size_t *bearers_of(struct table *bearers, const char *label)
{
	return table_get(bearers, label, strlen(label), sizeof(size_t), NULL);
}

static void shorten_long_labels(struct profile *profile)
{
	const char **shorter = must(calloc(profile->objects.count, sizeof(*shorter)));
	struct table bearers = { 0 };

	for (size_t i = 0; i < profile->objects.count; i++) {
		const struct object *object = profile->objects.items[i];

		shorter[i] = object->label;
		if (object->site && strlen(object->label) > LONGEST_LABEL)
			shorter[i] =
				take(profile, without_functions(object->label, object->variable));
		++*bearers_of(&bearers, shorter[i]);
	}
	for (size_t i = 0; i < profile->objects.count; i++) {
		if (*bearers_of(&bearers, shorter[i]) == 1)
			profile->objects.items[i]->label = shorter[i];
	}
	table_free(&bearers);
	free(shorter);
}

void name_objects(struct profile *profile)
{
	const size_t count = profile->objects.count;

	if (!count)
		return;
	struct draft *names = draft_names(profile, false);
	struct draft *labels = draft_names(profile, true);

	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && have_same_parts(&labels[first], &labels[end]))
			end++;
		const bool whole = need_whole_names(labels + first, end - first);

		for (size_t i = first; i < end; i++)
			labels[i].object->label =
				whole ? NULL : table_intern(&profile->texts, labels[i].text);
	}
	for (size_t i = 0; i < count; i++) {
		struct object *object = names[i].object;

		object->name = take(profile, names[i].text);
		if (!object->label)
			object->label = object->name;
		free(names[i].parts.items);
		free(labels[i].parts.items);
		free(labels[i].text);
	}
	free(names);
	free(labels);
	shorten_long_labels(profile);
}
