/* SPDX-License-Identifier: BSD-3-Clause */
/* Describes code addresses and call sites in the terms of the program's source. */
#include "sites.h"

#include <stdlib.h>
#include <string.h>

#include "mem/labels.h"
#include "message.h"
#include "names.h"

enum {
	CALLERS_KEPT = 3
};

static const char *take(struct table *texts, char *text)
{
	const char *kept = table_intern(texts, text);

	free(text);
	return kept;
}

static struct place_record describe(struct table *texts, struct code code,
				    const struct source_line *line)
{
	return (struct place_record){ code.address,
				      line->line,
				      take(texts, readable_name(line->function)),
				      line->file,
				      code.module ? code.module->path : "",
				      "",
				      "" };
}

/* An inlined std::vector::operator[] says less than the line that used it. */
struct place_record describe_code(struct table *texts, struct code code)
{
	struct source_line lines[INLINE_DEPTH] = { { "", "", 0 } };
	const size_t count = code.module ? source_lines(code.module, code.address, lines) : 1;
	size_t chosen = 0;

	while (chosen + 1 < count && is_runtime_code(&lines[chosen]))
		chosen++;
	return describe(texts, code, &lines[chosen]);
}

static size_t own_frames(struct table *texts, const struct call_site *site, bool with_runtime_code,
			 struct place_record places[1 + CALLERS_KEPT])
{
	size_t found = 0;

	for (size_t frame = 0; frame < site->depth && found <= CALLERS_KEPT; frame++) {
		const struct code code = site->frames[frame];
		struct source_line lines[INLINE_DEPTH];

		if (!code.module || is_runtime_library(code.module->path))
			continue;
		const size_t count = source_lines(code.module, code.address, lines);

		for (size_t i = 0; i < count && found <= CALLERS_KEPT; i++) {
			if ((with_runtime_code || !is_runtime_code(&lines[i])) &&
			    strcmp(lines[i].function, "_start") != 0)
				places[found++] = describe(texts, code, &lines[i]);
		}
	}
	return found;
}

static const struct site_description *description_of(struct table *texts, struct call_site *site)
{
	struct site_description *description = &site->description;
	struct place_record places[1 + CALLERS_KEPT];

	if (description->label)
		return description;
	size_t count = own_frames(texts, site, false, places);

	/* The program's code may be inlined, with no record of it, into a function of std's. */
	if (!count)
		count = own_frames(texts, site, true, places);
	description->place = count ? places[0] : describe_code(texts, site->frames[0]);
	description->label = take(texts, place_label(&description->place));
	description->callers = table_intern(texts, "");
	for (size_t i = 1; i < count; i++)
		description->callers =
			take(texts, format_text("%s%s%s", description->callers, i > 1 ? "\n" : "",
						take(texts, place_label(&places[i]))));
	return description;
}

/* A cheap test that spares most sites the reading of debug information. */
static bool differ_in_one_function(const struct call_site *a, const struct call_site *b)
{
	size_t differences = 0;

	if (a->depth != b->depth)
		return false;
	for (size_t i = 0; i < a->depth; i++) {
		struct module *module = a->frames[i].module;
		const uintptr_t here = a->frames[i].address, there = b->frames[i].address;

		if (module != b->frames[i].module)
			return false;
		if (here != there &&
		    (differences++ || module_symbol(module, here) != module_symbol(module, there)))
			return false;
	}
	return true;
}

const struct site_description *describe_site(struct table *texts, const struct processes *processes,
					     struct call_site *site)
{
	const struct site_description *own = description_of(texts, site);

	if (own->call)
		return own;
	site->description.call = 1;
	for (struct call_site **earlier = processes->sites_in_order.items; *earlier != site;
	     earlier++) {
		if (!differ_in_one_function(*earlier, site))
			continue;
		const struct site_description *other = description_of(texts, *earlier);

		site->description.call +=
			other->label == own->label && other->callers == own->callers;
	}
	return own;
}
