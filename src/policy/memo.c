/* SPDX-License-Identifier: BSD-3-Clause */
/* Remembers the plans that worked. An entry is one word: a hash of the question, and the plan. */
#include "policy/memo.h"

#include <stdatomic.h>
#include <string.h>

#define ENTRIES 2048
/* An entry lies within this many places of its own. Only when all are taken is one forgotten. */
#define REACH 32
#define PRECISE_BITS 2
#define PLAN_MASK UINT64_C(0xfffff)

static _Atomic uint64_t entries[ENTRIES];
static atomic_uint generation;

static uint64_t mix(uint64_t hash, uint64_t word)
{
	hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
	return hash ^ (hash >> 29);
}

static uint64_t key_of(const struct request *request, const struct target *target)
{
	const uint64_t facts[] = {
		generation,
		(uintptr_t)request->pmu,
		(uint32_t)request->cpu,
		request->pins,
		request->min_precise,
		request->whole_cpu,
		request->kernel_only,
		request->sampled,
		request->gauge,
		(uint32_t)target->pid,
		(uint32_t)target->cpu,
		target->domain,
		target->inherit,
		target->on_exec,
		target->user_read,
	};
	uint64_t words[sizeof(request->attr) / sizeof(uint64_t)];
	uint64_t hash = 1;

	memcpy(words, &request->attr, sizeof(words));
	for (size_t i = 0; i < sizeof(words) / sizeof(words[0]); i++)
		hash = mix(hash, words[i]);
	for (size_t i = 0; i < sizeof(facts) / sizeof(facts[0]); i++)
		hash = mix(hash, facts[i]);
	return hash;
}

static bool answers(uint64_t entry, uint64_t key)
{
	return entry != 0 && (entry & ~PLAN_MASK) == (key & ~PLAN_MASK);
}

bool memo_recall(const struct request *request, const struct target *target, struct plan *plan)
{
	const uint64_t key = key_of(request, target);

	for (uint64_t step = 0; step < REACH; step++) {
		const uint64_t entry = entries[(key + step) % ENTRIES];

		if (entry == 0)
			break;
		if (answers(entry, key)) {
			plan->precise = (uint32_t)(entry & PRECISE_MAX);
			plan->fallbacks = (uint32_t)((entry & PLAN_MASK) >> PRECISE_BITS);
			return true;
		}
	}
	return false;
}

void memo_keep(const struct request *request, const struct target *target, struct plan plan)
{
	const uint64_t key = key_of(request, target);
	const uint64_t packed = (uint64_t)plan.fallbacks << PRECISE_BITS | plan.precise;
	const uint64_t entry = (key & ~PLAN_MASK) | packed;

	if (target->pid > 0 || packed > PLAN_MASK)
		return;
	for (uint64_t step = 0; step < REACH; step++) {
		_Atomic uint64_t *place = &entries[(key + step) % ENTRIES];
		uint64_t held = 0;

		if (atomic_compare_exchange_strong(place, &held, entry))
			return;
		if (answers(held, key)) {
			*place = entry;
			return;
		}
	}
	entries[key % ENTRIES] = entry;
}

/* The generation voids a plan that another thread keeps meanwhile; the rest only makes room. */
void memo_forget_all(void)
{
	generation++;
	for (size_t i = 0; i < ENTRIES; i++)
		if (entries[i] != 0)
			entries[i] = 0;
}
