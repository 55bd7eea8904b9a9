/* SPDX-License-Identifier: BSD-3-Clause */
/* How the time of each object changed between two runs. */
#include "difference.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "mem/labels.h"
#include "message.h"
#include "prose.h"

/* Two runs of one program differ by about this much, apart from the sampling. */
#define RUN_TO_RUN 0.05

/* What two heap objects must have in common. Line numbers, files and modules may all change. */
enum likeness {
	FUNCTION = 1 << 0,
	CALLERS = 1 << 1,
	TEXT = 1 << 2,
	SIZE = 1 << 3,
};

struct candidate {
	const struct object *object;
	char *key;
	bool is_new, is_matched;
};

typedef ARRAY(struct candidate) candidates;

/* "solve (a.c:12)" becomes "solve". */
static void write_callers(FILE *out, const char *callers)
{
	char *copy = format_text("%s", callers), *rest = copy;

	for (char *caller; (caller = strsep(&rest, "\n"));) {
		char *function = short_name(caller);

		fprintf(out, "%.*s,", (int)strcspn(function, "(+"), function);
		free(function);
	}
	free(copy);
}

static char *key_of(const struct object *object, unsigned int likeness)
{
	struct prose key;

	if (!object->site)
		return format_text("%d %s", object->kind, object->name);
	/* Without a variable, only the whole call stack is enough. */
	if (!*object->variable)
		likeness |= FUNCTION | CALLERS;

	FILE *out = prose_begin(&key);
	char *function = short_name(object->site->function);

	fprintf(out, "\n%s\n%s\n", object->variable, likeness & FUNCTION ? function : "");
	if (likeness & CALLERS)
		write_callers(out, object->callers);
	fprintf(out, "\n%s\n%" PRIu64, likeness & TEXT ? object->site->source->text : "",
		likeness & SIZE ? object->size : 0);
	free(function);
	return prose_end(&key);
}

/* Objects that are alike keep their order in the source, wherever the lines went. */
static int compare_positions(const struct object *a, const struct object *b)
{
	if (a->site && b->site && a->site->line != b->site->line)
		return ORDER(a->site->line, b->site->line);

	int order = strverscmp(a->callers, b->callers);

	if (!order)
		order = strverscmp(a->name, b->name);
	return order ? order : ORDER(a->number, b->number);
}

static int compare_candidates(const void *left, const void *right)
{
	const struct candidate *a = left, *b = right;
	const int order = strcmp(a->key, b->key);

	if (order)
		return order;
	return a->is_new != b->is_new ? ORDER(a->is_new, b->is_new)
				      : compare_positions(a->object, b->object);
}

static struct change change_of(const char *name, const struct tally *before,
			       const struct tally *after)
{
	const double sampling = 1.96 * sqrt(before->squares + after->squares);

	return (struct change){
		.name = name,
		.label = name,
		.before = before->weight,
		.after = after->weight,
		.noise = hypot(sampling, RUN_TO_RUN * fmax(before->weight, after->weight)),
	};
}

static void add_change(struct difference *difference, const struct object *old,
		       const struct object *new)
{
	static const struct tally none;
	const struct object *named = new ? new : old;
	struct change change =
		change_of(named->name, old ? &old->tally : &none, new ? &new->tally : &none);

	change.label = named->label;
	change.old = old;
	change.new = new;
	if (change.before + change.after > 0)
		*APPEND(&difference->objects) = change;
}

/* Pairs a group that has the same key, if it is as large in both runs. Returns its size. */
static size_t match_group(struct difference *difference, struct candidate *group, size_t most)
{
	size_t count = 0, old = 0;

	for (; count < most && strcmp(group[count].key, group->key) == 0; count++)
		old += !group[count].is_new;
	for (size_t i = 0; 2 * old == count && i < old; i++) {
		add_change(difference, group[i].object, group[old + i].object);
		group[i].is_matched = group[old + i].is_matched = true;
	}
	return count;
}

static void match(struct difference *difference, candidates *left, unsigned int likeness)
{
	size_t kept = 0;

	for (size_t i = 0; i < left->count; i++)
		left->items[i].key = key_of(left->items[i].object, likeness);
	SORT(left, compare_candidates);
	for (size_t i = 0; i < left->count;)
		i += match_group(difference, &left->items[i], left->count - i);
	for (size_t i = 0; i < left->count; i++) {
		free(left->items[i].key);
		if (!left->items[i].is_matched)
			left->items[kept++] = left->items[i];
	}
	left->count = kept;
}

static int compare_changes(const void *left, const void *right)
{
	const struct change *a = left, *b = right;
	const int order = ORDER(fabs(b->after - b->before), fabs(a->after - a->before));

	return order ? order : strcmp(a->name, b->name);
}

static void match_objects(struct difference *difference)
{
	static const unsigned int likenesses[] = {
		FUNCTION | CALLERS | TEXT,
		FUNCTION | CALLERS | TEXT | SIZE,
		FUNCTION | CALLERS,
		FUNCTION | CALLERS | SIZE,
		FUNCTION,
		0,
	};
	candidates left = { 0 };

	for (size_t i = 0; i < difference->old->objects.count; i++)
		*APPEND(&left) = (struct candidate){ .object = difference->old->objects.items[i] };
	for (size_t i = 0; i < difference->new->objects.count; i++)
		*APPEND(&left) = (struct candidate){ .object = difference->new->objects.items[i],
						     .is_new = true };
	for (size_t i = 0; i < ARRAY_SIZE(likenesses); i++)
		match(difference, &left, likenesses[i]);
	for (size_t i = 0; i < left.count; i++) {
		if (left.items[i].is_new)
			add_change(difference, NULL, left.items[i].object);
		else
			add_change(difference, left.items[i].object, NULL);
	}
	free(left.items);
	SORT(&difference->objects, compare_changes);
}

/* Most kernels split CPU time between the program and themselves by a tick of up to 10 ms. */
static struct tally kernel_tally(const struct profile *profile)
{
	const double time = (double)profile->kernel_time;

	return (struct tally){ .weight = time, .squares = time * 1e7 };
}

struct difference difference_between(const struct profile *old, const struct profile *new)
{
	struct difference difference = {
		.old = old,
		.new = new,
		.total = change_of("all the sampled time", &old->tally, &new->tally),
		.unexplained = change_of("time that no access explains", &old->unexplained,
					 &new->unexplained),
	};

	if (old->kernel_time != MISSING && new->kernel_time != MISSING) {
		const struct tally before = kernel_tally(old), after = kernel_tally(new);

		difference.kernel =
			change_of("time in the kernel, which is not sampled", &before, &after);
	}
	match_objects(&difference);
	return difference;
}

void difference_free(struct difference *difference)
{
	free(difference->objects.items);
}

bool is_within_noise(const struct change *change)
{
	return fabs(change->after - change->before) <= change->noise;
}
