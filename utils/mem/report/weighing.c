/* SPDX-License-Identifier: BSD-3-Clause */
/* The second pass over a sample file: adds each sample to all that it belongs to. */
#include "weighing.h"

#include <sys/param.h>

#include "fields.h"
#include "samples.h"
#include "sharing.h"

static bool is_first_touch(const struct sample_record *sample)
{
	return sample->source == EVFIT_SOURCE_FAULT && !(sample->flags & SAMPLE_REFAULT);
}

static struct tally tally_of(const struct profile *profile, const struct sample_record *sample)
{
	const double weight = (double)period_of(sample);
	struct tally tally = { 0 };

	if (is_ranked(profile, sample))
		tally = (struct tally){ .samples = 1,
					.weight = weight,
					.squares = weight * weight };
	if (is_first_touch(sample))
		tally.first_touches = period_of(sample);
	return tally;
}

static void add_part(struct profile *profile, struct parts *parts, uintptr_t number,
		     const struct tally *tally)
{
	tally_add(parts_get(parts, &profile->part_index, number), tally);
}

static void add_access(struct traits *traits, const struct sample_record *sample, double amount)
{
	if (sample->access == EVFIT_ACCESS_LOAD)
		traits->loads += amount;
	if (sample->access == EVFIT_ACCESS_STORE)
		traits->stores += amount;
}

static bool has_level(const struct sample_record *sample)
{
	return sample->level != EVFIT_LEVEL_UNKNOWN && sample->level < LEVELS;
}

static bool has_latency(const struct sample_record *sample)
{
	return sample->latency < EVFIT_UNKNOWN_32 && measure_of(sample) != MEASURE_STORES;
}

/* Intel's stores have a latency from Sapphire Rapids on. Neither it nor their TLB bit is a load's.
 */
static bool has_tlb_result(const struct sample_record *sample)
{
	if (measure_of(sample) == MEASURE_STORES && sample->latency != MISSING)
		return false;
	return sample->tlb == EVFIT_TLB_HIT || sample->tlb == EVFIT_TLB_MISS;
}

static void add_results(struct traits *traits, const struct sample_record *sample, double amount)
{
	if (has_tlb_result(sample) && sample->tlb == EVFIT_TLB_HIT)
		traits->tlb_hits += amount;
	if (has_tlb_result(sample) && sample->tlb == EVFIT_TLB_MISS)
		traits->tlb_misses += amount;
	if (has_level(sample))
		traits->levels[sample->level] += amount;
	if (has_latency(sample)) {
		traits->timed += amount;
		traits->cycles += amount * (double)sample->latency;
	}
	if (sample->flags & SAMPLE_CONTENDED)
		traits->contended += amount;
}

static void add_hardware(struct profile *profile, struct object *object,
			 const struct sample_record *sample)
{
	add_results(&object->counted, sample, 1);
	add_results(&object->weighed, sample, (double)period_of(sample));
	profile->has_levels |= has_level(sample);
	profile->has_latency |= has_latency(sample);
	profile->has_tlb_results |= has_tlb_result(sample);
}

/* Intel's stores, where something else ranks. */
static void add_store_apart(struct profile *profile, struct object *object,
			    const struct sample_record *sample)
{
	const double weight = (double)period_of(sample);

	object->store_events += weight;
	profile->store_events += weight;
	if (profile->measure == MEASURE_LOADS) {
		object->counted.stores++;
		object->weighed.stores += weight;
	}
}

static void add_ranked(struct profile *profile, struct object *object,
		       const struct sample_record *sample, double weight)
{
	add_access(&object->counted, sample, 1);
	add_access(&object->weighed, sample, weight);
	if (profile->measure >= MEASURE_STORES && !(sample->flags & SAMPLE_INEXACT))
		fields_add(object, sample, weight);
	if (sample->node == MISSING || sample->cpu_node == MISSING)
		return;
	profile->has_nodes = true;
	if (sample->node == sample->cpu_node)
		object->local_weight += weight;
	else
		object->remote_weight += weight;
}

static void add_to_object(struct profile *profile, const struct input *input, struct object *object,
			  const struct sample_record *sample, const struct tally *tally)
{
	const size_t rank = (size_t)(input - profile->inputs.items);
	struct parts *ranks = &object->ranks;

	tally_add(&object->tally, tally);
	add_part(profile, &object->places, (uintptr_t)input->places.items[sample->place], tally);
	if (sample->thread != MISSING)
		add_part(profile, &object->threads, sample->thread, tally);
	if (!ranks->count || ranks->items[ranks->count - 1].number != rank)
		APPEND(ranks)->number = rank;
	tally_add(&ranks->items[ranks->count - 1].tally, tally);
	if (!(sample->flags & SAMPLE_INEXACT)) {
		RAISE(object->highest_offset, sample->offset);
		object->lowest_offset = MIN(object->lowest_offset, sample->offset);
	}
	if (tally->samples)
		add_ranked(profile, object, sample, tally->weight);
}

/* `object` is NULL for time that no access explains. */
static void add_to_regions(struct profile *profile, const struct input *input,
			   const struct sample_record *sample, const struct object *object,
			   const struct tally *tally)
{
	struct region *region = input->regions.items[sample->region - 1];

	if (sample->thread && region->in_workers)
		region = region->in_workers;
	for (; region; region = region->parent) {
		tally_add(&region->tally, tally);
		if (object)
			add_part(profile, &region->objects, (uintptr_t)object, tally);
	}
}

static void add_sample(struct profile *profile, struct input *input,
		       const struct sample_record *sample)
{
	const enum measure measure = measure_of(sample);
	const struct tally tally = tally_of(profile, sample);
	struct object *object = input->objects.items[sample->object];

	/* A fault that is no first touch tells nothing, unless faults are all there is. */
	if (measure == MEASURE_FAULTS && !tally.samples && !tally.first_touches)
		return;
	if (measure == MEASURE_TIME && sample->address == MISSING) {
		object = NULL;
		tally_add(&profile->unexplained, &tally);
	} else {
		add_to_object(profile, input, object, sample, &tally);
		if (measure == MEASURE_STORES && !tally.samples)
			add_store_apart(profile, object, sample);
		else if (measure >= MEASURE_STORES && measure <= MEASURE_ACCESSES)
			add_hardware(profile, object, sample);
	}
	tally_add(&input->tally, &tally);
	tally_add(&input->places.items[sample->place]->tally, &tally);
	if (sample->region && tally.samples)
		add_to_regions(profile, input, sample, object, &tally);
}

/* The first touch puts a page on the toucher's node. */
static void add_placement(struct profile *profile, const struct input *input,
			  const struct sample_record *sample)
{
	struct object *object = input->objects.items[sample->object];
	const struct tally tally = { .first_touches = period_of(sample) };

	add_part(profile, &object->first_threads, sample->thread, &tally);
	add_part(profile, &object->first_places, (uintptr_t)input->places.items[sample->place],
		 &tally);
}

void weigh_input(struct profile *profile, struct input *input, struct progress *progress)
{
	struct contention *contention = contention_begin(input);
	struct samples samples = samples_open(input, progress);

	for (const struct sample_record *sample; (sample = samples_next(&samples));) {
		if (is_first_touch(sample))
			add_placement(profile, input, sample);
		if (!in_phase(&profile->phase, sample->time))
			continue;
		add_sample(profile, input, sample);
		contention_add(contention, sample);
	}
	/* The survey reads only the start of each sample, and may have got past damage. */
	if (*samples.reader->problem)
		input->problem = profile_keep(profile, samples.reader->problem);
	samples_close(&samples);
	contention_end(contention, profile);
}
