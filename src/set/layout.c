/* SPDX-License-Identifier: BSD-3-Clause */
/* A layout: a set's events as they are open now. */
#include "set/layout.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/error.h"
#include "base/process.h"

void layout_init(struct layout *layout, const struct target *target, bool multiplex)
{
	*layout = (struct layout){ .target = *target,
				   .multiplex = multiplex,
				   .thread = thread_identity(),
				   .thread_serial = thread_serial(),
				   .process = process_generation };
}

static void undo(struct layout *layout, uint32_t serial)
{
	while (layout->sampled && layout->sampled->serial >= serial)
		layout->sampled = layout->sampled->next_sampled;
	while (layout->tallies && layout->tallies->serial >= serial) {
		struct tally *tally = layout->tallies;

		layout->tallies = tally->next;
		free(tally);
	}
	place_undo(layout, serial);
}

void layout_clear(struct layout *layout)
{
	undo(layout, 0);
	while (layout->binding_count > 0)
		free(layout->bindings[--layout->binding_count].terms);
	free(layout->bindings);
	layout->bindings = NULL;
}

/* The request for one part of an event; false if the target has no use for that part. */
static bool request_part(const struct layout *layout, const struct event *event, size_t index,
			 const struct evfit_sampling *sampling, struct request *request)
{
	const int32_t cpu = layout->target.cpu;

	*request = event->parts[index];
	request->attr.read_format = GROUP_READ_FORMAT;
	if (sampling->period) {
		request->sampled = true;
		request->attr.freq = 0;
		request->attr.sample_period = sampling->period;
		request->attr.sample_type = PERF_SAMPLE_IP;
		request->attr.wakeup_events = sampling->delivery == EVFIT_DELIVER_EACH;
	}
	if (request->whole_cpu && cpu >= 0) {
		request->cpu = cpu;
		return event_part_covers(event, index, cpu);
	}
	return event->part_count == 1 ||
	       pmu_serves_cpu(request->pmu, request->cpu >= 0 ? request->cpu : cpu);
}

static int refuse_no_part(void)
{
	return evfit_refuse(EVFIT_EINVALID, "choose one from /sys/devices/system/cpu/online",
			    "the CPU is offline, or no core type that has this event");
}

int layout_check(const struct layout *layout, const struct event *event)
{
	static const struct evfit_sampling none;
	int status = 1;

	for (size_t i = 0; status >= EVFIT_OK && i < event->part_count; i++) {
		struct request request;
		struct fit fit;

		if (request_part(layout, event, i, &none, &request))
			status = policy_fit(&request, &layout->target, &fit);
	}
	return status == 1 ? refuse_no_part() : status;
}

static bool covers_some_cpus_only(const struct tally *tally)
{
	const struct fit *fit = &tally->counters[0]->fit;

	if (fit->pid == -1)
		return false;
	return fit->cpu >= 0 ||
	       (pmu_is_core_type(fit->pmu) && tally->count < evfit_core_pmu_count());
}

static bool stays_on_covered_cpus(const struct tally *tally)
{
	cpu_set_t allowed;

	if (sched_getaffinity(tally->counters[0]->fit.pid, sizeof(allowed), &allowed) != 0)
		return false;
	for (size_t i = 0; i < tally->count; i++) {
		const struct fit *fit = &tally->counters[i]->fit;
		cpu_set_t covered;

		CPU_ZERO(&covered);
		if (fit->cpu >= 0)
			CPU_SET((size_t)fit->cpu, &covered);
		else if (!pmu_cpus(fit->pmu, "cpus", &covered))
			return false;
		CPU_AND(&covered, &covered, &allowed);
		CPU_XOR(&allowed, &allowed, &covered);
	}
	return CPU_COUNT(&allowed) == 0;
}

/* The kernel's times do not tell waiting for a counter from running on another CPU. */
static void choose_scaling(const struct layout *layout, struct tally *tally)
{
	const struct lane *lane = &tally->counters[0]->group->lane;

	tally->multiplexed = layout->multiplex && lane->pmu && lane->pmu->kind != PMU_CPUM_CF;
	tally->partial = covers_some_cpus_only(tally) &&
			 !(tally->multiplexed && stays_on_covered_cpus(tally));
}

/*
 * IBS and cpum_sf count a period at a time, and IBS in every mode whatever the domain. So where one
 * of them serves a core event, a plain counter beside it gives the value.
 */
static int count_apart(struct layout *layout, struct request request, uint32_t bundle,
		       struct tally *tally)
{
	if (tally->counters[0]->fit.pmu == request.pmu)
		return EVFIT_OK;
	tally->sampler = tally->counters[0];
	request.sampled = false;
	request.pins |= PIN_PRECISE;
	request.attr.precise_ip = 0;
	request.attr.freq = 0;
	request.attr.sample_period = 0;
	return place_counter(layout, &request, bundle, &tally->counters[0]);
}

static int open_tally(struct layout *layout, const struct event *event,
		      const struct evfit_sampling *sampling, uint32_t bundle, struct tally **opened)
{
	struct tally *tally = calloc(1, sizeof(*tally) + event->part_count * sizeof(void *));

	if (!tally)
		return refuse_memory();
	tally->event = event;
	tally->serial = layout->serial;
	tally->sampling = *sampling;
	tally->next = layout->tallies;
	layout->tallies = *opened = tally;
	for (size_t i = 0; i < event->part_count; i++) {
		struct request request;
		int status;

		if (!request_part(layout, event, i, sampling, &request))
			continue;
		status = place_counter(layout, &request, bundle, &tally->counters[tally->count++]);
		if (status == EVFIT_OK && event->part_count == 1)
			status = count_apart(layout, request, bundle, tally);
		if (status != EVFIT_OK)
			return status;
	}
	if (tally->count == 0)
		return refuse_no_part();
	choose_scaling(layout, tally);
	return sampling->period ? overflow_arm(layout, tally) : EVFIT_OK;
}

static struct tally *shared_tally(const struct layout *layout, const struct event *event)
{
	struct tally *tally = layout->tallies;

	while (tally && (tally->event != event || tally->sampling.period))
		tally = tally->next;
	return tally;
}

/* Multiplexed, a formula's terms get a group of their own, so that they see the same turns. */
static int open_terms(struct layout *layout, const struct slot *slot, bool together,
		      struct tally **terms)
{
	const struct recipe *recipe = slot->recipe;
	const bool may_share = !slot->sampling.period && (!layout->multiplex || !recipe->formula);
	uint32_t bundle = 0;
	int status = EVFIT_OK;

	layout->serial++;
	for (size_t i = 0; status == EVFIT_OK && i < recipe->term_count; i++) {
		const struct event *event = recipe->terms[i];

		if (layout->multiplex && (i == 0 || !together))
			bundle = ++layout->bundle;
		terms[i] = may_share ? shared_tally(layout, event) : NULL;
		if (!terms[i])
			status = open_tally(layout, event, &slot->sampling, bundle, &terms[i]);
		if (status != EVFIT_OK && strcmp(event->name, recipe->name) != 0)
			refusal_about(event->name);
	}
	if (status == EVFIT_OK)
		status = trial_run(layout);
	if (status != EVFIT_OK)
		undo(layout, layout->serial);
	return status;
}

static bool make_room(struct layout *layout, size_t index)
{
	struct binding *bindings;

	if (index < layout->binding_count)
		return true;
	bindings = array_reserve(layout->bindings, layout->binding_count, index + 1,
				 sizeof(*bindings));
	if (!bindings)
		return false;
	memset(bindings + layout->binding_count, 0,
	       (index + 1 - layout->binding_count) * sizeof(*bindings));
	layout->bindings = bindings;
	return true;
}

int layout_add(struct layout *layout, size_t index, const struct slot *slot)
{
	const struct recipe *recipe = slot->recipe;
	struct tally **terms =
		make_room(layout, index) ? calloc(recipe->term_count, sizeof(void *)) : NULL;
	int status;

	if (!terms)
		return refuse_memory();
	status = open_terms(layout, slot, true, terms);
	if (status == EVFIT_ECONFLICT && layout->multiplex && recipe->term_count > 1)
		status = open_terms(layout, slot, false, terms);
	if (status != EVFIT_OK) {
		free(terms);
		return status;
	}
	if (slot->sampling.period)
		terms[0]->slot = (int)index;
	layout->bindings[index].terms = terms;
	if (!recipe->formula && terms[0]->count == 1)
		layout->bindings[index].plain = terms[0]->counters[0];
	if (index >= layout->binding_count)
		layout->binding_count = index + 1;
	return EVFIT_OK;
}
