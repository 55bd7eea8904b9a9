/* SPDX-License-Identifier: BSD-3-Clause */
/* The parts of an event: which PMU serves each, and one for each core type of a hybrid CPU. */
#include "event/draft.h"

#include "base/text.h"
#include "event/generic.h"
#include "machine/pmu.h"

#define CPUM_CF_NUMBER_MAX 0xffff

static const struct pmu *serving_pmu(uint32_t type, uint64_t config)
{
	const uint32_t extended_type = (uint32_t)(config >> EXTENDED_TYPE_SHIFT);

	if (type == PERF_TYPE_HARDWARE || type == PERF_TYPE_HW_CACHE)
		return extended_type ? pmu_of_type(extended_type) : pmu_core(0);
	if (type == PERF_TYPE_RAW && !pmu_of_type(type))
		return pmu_core(0);
	return pmu_of_type(type);
}

struct request *draft_add(struct draft *draft, uint32_t type, uint64_t config)
{
	struct request *part = &draft->parts[draft->part_count++];

	*part = (struct request){ .pmu = serving_pmu(type, config), .cpu = -1 };
	part->attr.type = type;
	part->attr.config = config;
	return part;
}

static void add_on_core(struct draft *draft, const struct pmu *core, uint32_t type, uint64_t config)
{
	/* On s390 the raw type belongs to the sampling facility, not to the counters. */
	const bool is_counter = core && core->kind == PMU_CPUM_CF && config <= CPUM_CF_NUMBER_MAX;
	const bool is_core_type = core && pmu_is_core_type(core);

	if (type == PERF_TYPE_RAW && (is_counter || is_core_type))
		type = core->id.type;
	else if (is_core_type)
		config |= (uint64_t)core->id.type << EXTENDED_TYPE_SHIFT;
	draft_add(draft, type, config);
}

void draft_add_core(struct draft *draft, const struct pmu *pmu, uint32_t type, uint64_t config)
{
	add_on_core(draft, pmu ? pmu : pmu_core(0), type, config);
	for (size_t i = 1; !pmu && pmu_core(i) && i < DRAFT_PARTS_MAX; i++)
		add_on_core(draft, pmu_core(i), type, config);
}

void draft_describe(struct draft *draft, const char *description)
{
	snprintf(draft->description, sizeof(draft->description), "%s", description);
}

int find_generic(const char *name, const struct pmu *pmu, struct draft *draft)
{
	struct generic generic;

	if (!generic_find(name, &generic) || (pmu && generic.type == PERF_TYPE_SOFTWARE))
		return 0;
	if (generic.type == PERF_TYPE_SOFTWARE)
		draft_add(draft, generic.type, generic.config);
	else
		draft_add_core(draft, pmu, generic.type, generic.config);
	draft_describe(draft, generic.description);
	return 1;
}

int find_raw(const char *name, const struct pmu *pmu, struct draft *draft)
{
	const char *digits = text_after(name, "r");
	uint64_t config;

	if (!digits || !text_to_hex(digits, &config))
		return 0;
	draft_add_core(draft, pmu, PERF_TYPE_RAW, config);
	draft_describe(draft, "A raw event code of the core PMU");
	return 1;
}
