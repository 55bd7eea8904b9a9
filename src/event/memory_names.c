/* SPDX-License-Identifier: BSD-3-Clause */
/* The names of the memory events. */
#include "event/memory_names.h"

#include <string.h>

#include "base/text.h"

static const char *const names[MEMORY_KINDS] = {
	[MEMORY_LOADS] = MEMORY_PREFIX "MEM_LOADS",
	[MEMORY_STORES] = MEMORY_PREFIX "MEM_STORES",
	[MEMORY_FAULTS] = MEMORY_PREFIX "MEM_FAULTS",
	[MEMORY_TIME] = MEMORY_PREFIX "MEM_TIME",
	[MEMORY_SAMPLES] = MEMORY_PREFIX "MEM_SAMPLES",
};

const char *memory_event_name(enum memory_kind kind)
{
	return names[kind];
}

const char *without_memory_prefix(const char *name)
{
	const char *rest = text_after(name, MEMORY_PREFIX);

	return rest ? rest : name;
}

enum memory_kind memory_kind_of(const char *name)
{
	enum memory_kind kind = 0;

	name += strspn(name, " \t");
	for (; kind < MEMORY_KINDS; kind++) {
		const char *rest = text_after(name, without_memory_prefix(names[kind]));

		if (rest && strchr(":", rest[strspn(rest, " \t\r\n")]))
			break;
	}
	return kind;
}

bool is_memory_event(const char *name)
{
	name += strspn(name, " \t\r\n");
	return text_after(name, MEMORY_PREFIX) || memory_kind_of(name) < MEMORY_KINDS;
}
