/* SPDX-License-Identifier: BSD-3-Clause */
/* The CPU's own events, which libpfm4 names. */
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "event/draft.h"
#include "event/libpfm.h"
#include "machine/pmu.h"

/* How libpfm4 spells some of Intel's names, as perf lists them. Each is the start of a name. */
static const struct {
	const char *in_perf;
	const char *in_libpfm;
} intel_spellings[] = {
	{ "inst_retired.any", "INST_RETIRED:ANY_P" },
	{ "cpu_clk_unhalted.thread_p_any", "CPU_CLK_UNHALTED:THREAD_P:t=1" },
	{ "cpu_clk_unhalted.thread_any", "UNHALTED_CORE_CYCLES:t=1" },
	{ "cpu_clk_unhalted.thread", "UNHALTED_CORE_CYCLES" },
	{ "cpu_clk_unhalted.core", "UNHALTED_CORE_CYCLES" },
	{ "cpu_clk_unhalted.ref_tsc", "UNHALTED_REFERENCE_CYCLES" },
	{ "mem_trans_retired.load_latency_gt_", "MEM_TRANS_RETIRED:LOAD_LATENCY:ldlat=" },
	{ "frontend_retired.latency_ge_", "FRONTEND_RETIRED:IDQ_4_BUBBLES:fe_thres=" },
};

static void add_encoding(struct draft *draft, const struct pmu *pmu,
			 const struct encoding *encoding)
{
	const bool generic =
		encoding->type == PERF_TYPE_HARDWARE || encoding->type == PERF_TYPE_HW_CACHE;
	const size_t first = draft->part_count;

	if (encoding->any_core_type &&
	    (encoding->type == PERF_TYPE_RAW || (generic && encoding->config <= UINT32_MAX)))
		draft_add_core(draft, pmu, encoding->type, encoding->config);
	else
		draft_add(draft, encoding->type, encoding->config);
	for (size_t i = first; i < draft->part_count; i++) {
		struct request *part = &draft->parts[i];

		part->attr.config1 = encoding->config1;
		part->attr.config2 = encoding->config2;
		part->attr.exclude_guest = encoding->exclude_guest;
		part->attr.precise_ip = encoding->precise;
		part->min_precise = encoding->precise;
	}
	draft_describe(draft, encoding->description);
}

static bool has_part_of_type(const struct draft *draft, uint32_t type)
{
	for (size_t i = 0; i < draft->part_count; i++)
		if (draft->parts[i].attr.type == type)
			return true;
	return false;
}

/* libpfm4 stops at the first table that has a name, which would count one core type only. */
static bool find_in_core_type_tables(const char *name, const struct pmu *pmu, struct draft *draft)
{
	const size_t first = draft->part_count;
	const struct evfit_table *table;

	for (size_t i = 0; (table = evfit_table(i)) && draft->part_count < DRAFT_PARTS_MAX; i++) {
		char qualified[EVFIT_NAME_MAX + 128];
		struct encoding encoding;

		snprintf(qualified, sizeof(qualified), "%s::%s", table->name, name);
		if (libpfm_encode(qualified, &encoding) == 1 && !encoding.any_core_type &&
		    (!pmu || encoding.type == pmu->id.type) &&
		    !has_part_of_type(draft, encoding.type))
			add_encoding(draft, pmu, &encoding);
	}
	return draft->part_count > first;
}

static int find_in_libpfm(const char *name, const struct pmu *pmu, struct draft *draft)
{
	struct encoding encoding;
	int found;

	if (evfit_core_pmu_count() > 1 && !strstr(name, "::") &&
	    find_in_core_type_tables(name, pmu, draft))
		return 1;
	found = libpfm_encode(name, &encoding);
	if (found != 1)
		return found;
	if (pmu && (encoding.type == PERF_TYPE_SOFTWARE ||
		    (pmu_is_core_type(pmu) && !encoding.any_core_type)))
		return 0;
	add_encoding(draft, pmu, &encoding);
	return 1;
}

/* False if libpfm4 has no other way to write the name. */
static bool respell(const char *name, char *other, size_t size)
{
	const char *last_dot = strrchr(name, '.');

	for (size_t i = 0; i < ARRAY_SIZE(intel_spellings); i++) {
		const char *rest = text_after(name, intel_spellings[i].in_perf);

		/* libpfm4 would read 2_bubbles_ge_1 as 2. */
		if (rest && !memchr(rest, '_', strcspn(rest, ":"))) {
			snprintf(other, size, "%s%s", intel_spellings[i].in_libpfm, rest);
			return true;
		}
	}
	if (last_dot == strchr(name, '.'))
		return false;
	/* A unit mask of perf's may have a dot in it: cycles_0_uops_deliv.core */
	snprintf(other, size, "%.*s_%s", (int)(last_dot - name), name, last_dot + 1);
	return true;
}

int find_native(const char *name, const struct pmu *pmu, struct draft *draft)
{
	char other[EVFIT_NAME_MAX + 64];
	const int found = find_in_libpfm(name, pmu, draft);

	if (found == 1 || !respell(name, other, sizeof(other)))
		return found;
	/* The second try is to leave the refusal that is about the user's own words. */
	return find_in_libpfm(other, pmu, draft) == 1 ? 1 : find_in_libpfm(name, pmu, draft);
}
