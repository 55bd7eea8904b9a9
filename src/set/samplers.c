/* SPDX-License-Identifier: BSD-3-Clause */
/* A set's memory events. */
#include "set/samplers.h"

#include <stdlib.h>

#include "base/error.h"
#include "sample/sampler.h"

struct memory_slot *samplers_find(struct memory_slot *first, size_t index)
{
	while (first && first->index != index)
		first = first->next;
	return first;
}

static bool uses_ibs(const struct memory_slot *slot)
{
	return slot->sampler && slot->sampler->source->id == EVFIT_SOURCE_IBS;
}

static int require_free_ibs(const struct memory_slot *first, const struct memory_slot *added)
{
	for (; first && uses_ibs(added); first = first->next)
		if (uses_ibs(first))
			return evfit_refuse(EVFIT_ECONFLICT,
					    "use MEM_SAMPLES for loads and stores at once",
					    "the set already uses the CPU's one IBS unit");
	return EVFIT_OK;
}

int samplers_add(struct memory_slot **first, size_t index, const char *name,
		 const struct target *target)
{
	const size_t name_size = strlen(name) + 1;
	struct memory_slot *slot = calloc(1, sizeof(*slot) + name_size);

	if (!slot)
		return refuse_memory();
	memcpy(slot->name, name, name_size);
	slot->index = index;

	int status = sampler_open(name, target, NULL, &slot->sampler);

	if (status == EVFIT_OK)
		status = require_free_ibs(*first, slot);
	slot->next = *first;
	*first = slot;
	if (status != EVFIT_OK)
		samplers_remove(first, index);
	return status;
}

void samplers_remove(struct memory_slot **first, size_t index)
{
	while (*first && (*first)->index != index)
		first = &(*first)->next;

	struct memory_slot *slot = *first;

	if (!slot)
		return;
	*first = slot->next;
	evfit_sampler_free(slot->sampler);
	free(slot);
}

void samplers_close(struct memory_slot *first)
{
	for (struct memory_slot *slot = first; slot; slot = slot->next) {
		evfit_sampler_free(slot->sampler);
		slot->sampler = NULL;
	}
}

int samplers_open(struct memory_slot *first, const struct slot *slots, const struct target *target)
{
	for (struct memory_slot *slot = first; slot; slot = slot->next) {
		const struct evfit_overflow_options *overflow = &slots[slot->index].sampling;
		const struct evfit_sampler_options options = {
			.size = sizeof(options),
			.period = overflow->period,
			.signal = overflow->period ? overflow->signal : 0,
		};

		if (sampler_open(slot->name, target, &options, &slot->sampler) != EVFIT_OK)
			return refusal_about(slot->name);
	}
	return EVFIT_OK;
}

/* One that waits for an exec is running already. */
int samplers_start(struct memory_slot *first)
{
	int status = EVFIT_OK;

	for (struct memory_slot *slot = first; slot && status == EVFIT_OK; slot = slot->next) {
		slot->at_reset = 0;
		if (!slot->sampler->running)
			status = evfit_sampler_start(slot->sampler);
	}
	return status;
}

int samplers_stop(struct memory_slot *first)
{
	int status = EVFIT_OK;

	for (struct memory_slot *slot = first; slot; slot = slot->next) {
		const int result =
			slot->sampler->running ? evfit_sampler_stop(slot->sampler) : EVFIT_OK;

		if (status == EVFIT_OK)
			status = result;
	}
	return status;
}

static int count_of(const struct memory_slot *slot, uint64_t *count)
{
	struct evfit_sample_totals totals = { .count = 0 };
	const int status = slot->sampler
				   ? evfit_sampler_totals(slot->sampler, &totals, sizeof(totals))
				   : EVFIT_OK;

	*count = totals.count;
	if (status != EVFIT_OK || totals.time_running > 0 || totals.time_enabled == 0)
		return status;
	return evfit_refuse(EVFIT_ENOTCOUNTED, "sample when no other program uses the PMU",
			    "%.100s: it never got a counter", slot->name);
}

int samplers_reset(struct memory_slot *first)
{
	for (struct memory_slot *slot = first; slot; slot = slot->next) {
		const int status = count_of(slot, &slot->at_reset);

		if (status != EVFIT_OK && status != EVFIT_ENOTCOUNTED)
			return status;
	}
	return EVFIT_OK;
}

int samplers_read(const struct memory_slot *first, int64_t *values)
{
	int status = EVFIT_OK;

	for (const struct memory_slot *slot = first; slot; slot = slot->next) {
		uint64_t count = 0;
		const int result = count_of(slot, &count);

		values[slot->index] = (int64_t)rise(slot->at_reset, count);
		if (status == EVFIT_OK)
			status = result;
	}
	return status;
}
