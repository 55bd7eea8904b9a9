/* SPDX-License-Identifier: BSD-3-Clause */
/* The kernel's generic events, under perf's names. */
#include "event/generic.h"

#include <stdio.h>

#include "base/linux_abi.h"
#include "base/text.h"

#define HARDWARE(id) PERF_TYPE_HARDWARE, PERF_COUNT_HW_##id
/* PAPI's test library knows a software event by the constant in its description. */
#define SOFTWARE(id, text) PERF_TYPE_SOFTWARE, PERF_COUNT_SW_##id, text " (PERF_COUNT_SW_" #id ")"

static const struct {
	const char *name;
	const char *other_name;
	uint32_t type;
	uint32_t config;
	const char *description;
} plain_events[] = {
	{ "cycles", "cpu-cycles", HARDWARE(CPU_CYCLES), "Core clock cycles" },
	{ "instructions", NULL, HARDWARE(INSTRUCTIONS), "Retired instructions" },
	{ "cache-references", NULL, HARDWARE(CACHE_REFERENCES),
	  "Cache accesses; the level depends on the CPU" },
	{ "cache-misses", NULL, HARDWARE(CACHE_MISSES),
	  "Cache misses; the level depends on the CPU" },
	{ "branches", "branch-instructions", HARDWARE(BRANCH_INSTRUCTIONS),
	  "Retired branch instructions" },
	{ "branch-misses", NULL, HARDWARE(BRANCH_MISSES), "Mispredicted branches" },
	{ "bus-cycles", NULL, HARDWARE(BUS_CYCLES), "Bus clock cycles" },
	{ "stalled-cycles-frontend", "idle-cycles-frontend", HARDWARE(STALLED_CYCLES_FRONTEND),
	  "Cycles in which the front end issued nothing" },
	{ "stalled-cycles-backend", "idle-cycles-backend", HARDWARE(STALLED_CYCLES_BACKEND),
	  "Cycles in which the back end retired nothing" },
	{ "ref-cycles", NULL, HARDWARE(REF_CPU_CYCLES), "Cycles at a constant reference rate" },
	{ "task-clock", NULL, SOFTWARE(TASK_CLOCK, "Nanoseconds that the task ran") },
	{ "cpu-clock", NULL, SOFTWARE(CPU_CLOCK, "Nanoseconds on the CPU's timer") },
	{ "page-faults", "faults", SOFTWARE(PAGE_FAULTS, "Page faults") },
	{ "minor-faults", NULL, SOFTWARE(PAGE_FAULTS_MIN, "Page faults that needed no I/O") },
	{ "major-faults", NULL, SOFTWARE(PAGE_FAULTS_MAJ, "Page faults that needed I/O") },
	{ "context-switches", "cs", SOFTWARE(CONTEXT_SWITCHES, "Context switches") },
	{ "cpu-migrations", "migrations", SOFTWARE(CPU_MIGRATIONS, "Moves to another CPU") },
	{ "cgroup-switches", NULL,
	  SOFTWARE(CGROUP_SWITCHES, "Context switches to a task of another cgroup") },
	{ "alignment-faults", NULL,
	  SOFTWARE(ALIGNMENT_FAULTS, "Unaligned accesses that the kernel fixed up") },
	{ "emulation-faults", NULL,
	  SOFTWARE(EMULATION_FAULTS, "Instructions that the kernel emulated") },
	{ "dummy", NULL, SOFTWARE(DUMMY, "A placeholder that counts nothing") },
};

struct spellings {
	const char *words[6]; /* the usual one first */
};

/* In the order of the kernel's ids. perf also calls the last level L2, which it seldom is. */
static const struct spellings caches[] = {
	{ { "L1-dcache", "l1-d", "l1d", "L1-data" } },
	{ { "L1-icache", "l1-i", "l1i", "L1-instruction" } },
	{ { "LLC" } },
	{ { "dTLB", "d-tlb", "Data-TLB" } },
	{ { "iTLB", "i-tlb", "Instruction-TLB" } },
	{ { "branch", "branches", "bpu", "btb", "bpc" } },
	{ { "node" } },
};
static const struct spellings operations[] = {
	{ { "load", "loads", "read" } },
	{ { "store", "stores", "write" } },
	{ { "prefetch", "prefetches", "speculative-read", "speculative-load" } },
};
static const struct spellings results[] = {
	{ { "refs", "Reference", "ops", "access" } },
	{ { "misses", "miss" } },
};

/* For each operation, its accesses and then its misses. */
static const struct {
	const char *name;
	const char *description;
} cache_uses[] = {
	{ "loads", "Reads of this cache" },
	{ "load-misses", "Reads that missed this cache" },
	{ "stores", "Writes to this cache" },
	{ "store-misses", "Writes that missed this cache" },
	{ "prefetches", "Prefetches into this cache" },
	{ "prefetch-misses", "Prefetches that missed this cache" },
};

static void plain_event(size_t index, struct generic *generic)
{
	snprintf(generic->name, sizeof(generic->name), "%s", plain_events[index].name);
	generic->description = plain_events[index].description;
	generic->type = plain_events[index].type;
	generic->config = plain_events[index].config;
}

static void cache_event(size_t cache, size_t use, struct generic *generic)
{
	snprintf(generic->name, sizeof(generic->name), "%s-%s", caches[cache].words[0],
		 cache_uses[use].name);
	generic->description = cache_uses[use].description;
	generic->type = PERF_TYPE_HW_CACHE;
	generic->config = cache | (use / 2) << 8 | (use % 2) << 16;
}

bool generic_at(size_t index, struct generic *generic)
{
	if (index < ARRAY_SIZE(plain_events)) {
		plain_event(index, generic);
		return true;
	}
	index -= ARRAY_SIZE(plain_events);
	if (index >= ARRAY_SIZE(caches) * ARRAY_SIZE(cache_uses))
		return false;
	cache_event(index / ARRAY_SIZE(cache_uses), index % ARRAY_SIZE(cache_uses), generic);
	return true;
}

/* Takes the longest of the words, which a hyphen or the end must follow. Returns its id, or -1. */
static int take_word(const char **text, const struct spellings *ids, size_t count)
{
	const char *end = *text;
	int found = -1;

	for (size_t id = 0; id < count; id++) {
		for (const char *const *word = ids[id].words; *word; word++) {
			const char *rest = text_after(*text, *word);

			if (rest && rest > end && (*rest == '\0' || (rest[0] == '-' && rest[1]))) {
				end = rest;
				found = (int)id;
			}
		}
	}
	*text = end + (found >= 0 && *end == '-');
	return found;
}

/* CACHE-OPERATION-RESULT. As in perf, one of the last two may be left out: loads, and accesses. */
static bool find_cache_event(const char *name, struct generic *generic)
{
	const int cache = take_word(&name, caches, ARRAY_SIZE(caches));
	int operation;
	int result;
	size_t use;

	if (cache < 0 || *name == '\0')
		return false;
	operation = take_word(&name, operations, ARRAY_SIZE(operations));
	result = take_word(&name, results, ARRAY_SIZE(results));
	if (*name != '\0')
		return false;
	use = operation > 0 ? 2 * (size_t)operation : 0;
	cache_event((size_t)cache, use + (result > 0), generic);
	return true;
}

bool generic_find(const char *name, struct generic *generic)
{
	for (size_t i = 0; i < ARRAY_SIZE(plain_events); i++) {
		const char *other_name = plain_events[i].other_name;

		if (text_equal(name, plain_events[i].name) ||
		    (other_name && text_equal(name, other_name)))
			return generic_at(i, generic);
	}
	return find_cache_event(name, generic);
}
