/* SPDX-License-Identifier: BSD-3-Clause */
/* Parses names such as MEM_LOADS:ldlat=64:period=1000. */
#include "sample/spec.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "evfit_private.h"

#define BIT(kind) (1U << (kind))

static const char *const kind_names[] = {
	[MEMORY_LOADS] = "MEM_LOADS",
	[MEMORY_STORES] = "MEM_STORES",
	[MEMORY_FAULTS] = "MEM_FAULTS",
	[MEMORY_SAMPLES] = "MEM_SAMPLES",
};

static const struct qualifier {
	const char *name;
	size_t offset;
	uint64_t most;
	uint64_t bare; /* its value without "=", if it may stand so */
	uint32_t kinds;
} qualifiers[] = {
	{ "period", offsetof(struct spec, period), INT64_MAX, 0, UINT32_MAX },
	{ "ldlat", offsetof(struct spec, ldlat), UINT16_MAX, 0,
	  BIT(MEMORY_LOADS) | BIT(MEMORY_SAMPLES) },
	{ "rearm", offsetof(struct spec, budget), 100, DEFAULT_BUDGET_PERCENT,
	  BIT(MEMORY_FAULTS) | BIT(MEMORY_SAMPLES) },
};

static int apply(const struct qualifier *qualifier, const char *value, struct spec *spec)
{
	uint64_t *field = (void *)((char *)spec + qualifier->offset);

	if (!(qualifier->kinds & BIT(spec->kind)))
		return evfit_refuse(EVFIT_EINVALID, "leave it out, or use MEM_SAMPLES",
				    "%s takes no :%s", kind_names[spec->kind], qualifier->name);
	if (*field)
		return evfit_refuse(EVFIT_EINVALID, "give it once", ":%s is given twice",
				    qualifier->name);
	*field = qualifier->bare;
	if ((value && !text_to_number(value, field)) || *field == 0 || *field > qualifier->most)
		return evfit_refuse(EVFIT_EINVALID, "write a whole number after '='",
				    ":%s needs a value from 1 to %" PRIu64, qualifier->name,
				    qualifier->most);
	return EVFIT_OK;
}

static int parse_qualifier(char *text, struct spec *spec)
{
	const char *name = strsep(&text, "=");

	for (size_t i = 0; i < ARRAY_SIZE(qualifiers); i++)
		if (text_equal(name, qualifiers[i].name))
			return apply(&qualifiers[i], text, spec);
	return evfit_refuse(EVFIT_EINVALID, "use :period=N, :ldlat=CYCLES or :rearm[=PERCENT]",
			    "'%s' is no qualifier of a memory event", name);
}

static int parse_kind(const char *text, struct spec *spec)
{
	for (size_t kind = 0; kind < ARRAY_SIZE(kind_names); kind++) {
		if (text_equal(text, kind_names[kind])) {
			*spec = (struct spec){ .kind = (enum memory_kind)kind };
			return EVFIT_OK;
		}
	}
	return evfit_refuse(EVFIT_EUNKNOWN, "use MEM_LOADS, MEM_STORES, MEM_FAULTS or MEM_SAMPLES",
			    "'%s' is no memory event", text);
}

int spec_parse(const char *name, struct spec *spec)
{
	char copy[EVFIT_NAME_MAX + 1];
	char *rest = copy;

	if (!name || strnlen(name, sizeof(copy)) == sizeof(copy))
		return evfit_refuse(EVFIT_EINVALID, "name a memory event, such as MEM_SAMPLES",
				    "the name is missing, or longer than %d bytes", EVFIT_NAME_MAX);
	memcpy(copy, name, strlen(name) + 1);

	int status = parse_kind(strsep(&rest, ":"), spec);

	while (status == EVFIT_OK && rest)
		status = parse_qualifier(strsep(&rest, ":"), spec);
	return status;
}
