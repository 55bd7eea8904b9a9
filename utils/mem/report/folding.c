/* SPDX-License-Identifier: BSD-3-Clause */
/* Makes one object of the loader's and the C library's small ones. */
#include "folding.h"

#include <fnmatch.h>
#include <string.h>

#include "base/text.h"
#include "survey.h"

enum {
	MOST_PERCENT = 1,
	/* Starting any program touches a few dozen of libc's pages. */
	MOST_FAULTS = 100,
};

static bool belongs_to_libc(const struct object *object)
{
	static const char *const patterns[] = {
		"libc.so*",	   "libc-[0-9]*",    "libm.so*", "libm-[0-9]*", "libdl[.-]*",
		"libpthread[.-]*", "librt[.-]*",     "ld-*.so*", "ld64.so*",	"ld.so.cache",
		"locale-archive",  "gconv-modules*", "LC_*",	 "\\[vdso]",	"\\[vvar*]",
	};
	const char *file = basename(*object->module ? object->module : object->name);

	for (size_t i = 0; i < ARRAY_SIZE(patterns); i++) {
		if (fnmatch(patterns[i], file, 0) == 0)
			return true;
	}
	return false;
}

static bool is_small(const struct profile *profile, const struct object *object)
{
	const enum measure measure = profile->measure;
	const uint64_t seen = object->seen[measure];

	if (measure == MEASURE_FAULTS && seen <= MOST_FAULTS * profile->inputs.count)
		return true;
	return seen <= 1 || percent((double)seen, (double)profile->seen[measure]) < MOST_PERCENT;
}

void fold_small_objects(struct profile *profile)
{
	static const struct object_record record = {
		.kind = OBJECT_FILE,
		.site = MISSING,
		.name = "small objects of the loader and the C library",
		.module = "",
		.callers = "",
		.variable = "",
	};
	struct object *all = survey_object(profile, &record, NULL);

	all->is_folded = true;
	for (size_t i = 0; i < profile->inputs.count; i++) {
		const struct input *input = &profile->inputs.items[i];

		/* A file of version 1, which has no such record, keeps the rows that it had. */
		if (!input->machine.cache_line)
			continue;
		for (size_t number = 0; number < input->objects.count; number++) {
			struct object **object = &input->objects.items[number];

			if (is_small(profile, *object) && belongs_to_libc(*object))
				*object = all;
		}
	}
}
