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

void layout_undo(struct layout *layout, uint32_t serial)
{
	while (layout->sampled && layout->sampled->serial >= serial)
		layout->sampled = layout->sampled->next_sampled;
	while (layout->tallies && layout->tallies->serial >= serial) {
		struct tally *tally = layout->tallies;

		layout->tallies = tally->next;
		free(tally);
	}
	place_undo(layout, serial);
	if (!layout->tallies)
		descendants_forget(&layout->descendants);
}

void layout_clear(struct layout *layout)
{
	while (layout->groups) {
		struct group *group = layout->groups;

		layout->groups = group->next;
		group_free(group);
	}
	layout_undo(layout, 0);
	while (layout->slot_count > 0)
		free(layout->slots[--layout->slot_count].terms);
	free(layout->slots);
	layout->slots = NULL;
}

/* The request for one part of an event; false if the target has no use for that part. */
static bool request_part(const struct layout *layout, const struct event *event, size_t index,
			 const struct evfit_overflow_options *sampling, struct request *request)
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
	static const struct evfit_overflow_options none;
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

static int choose_scaling(struct layout *layout, struct tally *tally)
{
	const struct pmu *pmu = tally->counters[0]->group->key.pmu;
	int status = EVFIT_OK;

	tally->multiplexed = layout->multiplex && pmu && pmu->kind != PMU_CPUM_CF;
	if (!covers_some_cpus_only(tally))
		return EVFIT_OK;
	tally->partial = !tally->multiplexed;
	if (tally->multiplexed)
		tally->timekeepers = tally->counters + tally->event->part_count;
	for (size_t i = 0; tally->timekeepers && status == EVFIT_OK && i < tally->count; i++)
		status = place_timekeeper(layout, tally->counters[i], &tally->timekeepers[i]);
	return status;
}

/*
 * IBS and cpum_sf count a period at a time, and IBS in every mode whatever the domain. A clock or
 * tracepoint stops while its samples are throttled. So a plain counter gives the value.
 */
static int count_apart(struct layout *layout, struct request request, uint32_t tag,
		       struct tally *tally)
{
	const struct fit *fit = &tally->counters[0]->fit;
	const bool stops = request.sampled && fit_is_software(fit) && fit_may_be_throttled(fit);

	if (fit->pmu == request.pmu && !stops)
		return EVFIT_OK;
	tally->sampler = tally->counters[0];
	request.sampled = false;
	request.pins |= PIN_PRECISE;
	request.attr.precise_ip = 0;
	request.attr.freq = 0;
	request.attr.sample_period = 0;
	return place_counter(layout, &request, tag, &tally->counters[0]);
}

static int open_tally(struct layout *layout, const struct event *event,
		      const struct evfit_overflow_options *sampling, uint32_t tag,
		      struct tally **opened)
{
	/* Room for each part's counter, and then for its timekeeper. */
	struct tally *tally = calloc(1, sizeof(*tally) + 2 * event->part_count * sizeof(void *));
	int status;

	if (!tally)
		return refuse_memory();
	tally->event = event;
	tally->serial = layout->serial;
	tally->sampling = *sampling;
	tally->next = layout->tallies;
	layout->tallies = *opened = tally;
	for (size_t i = 0; i < event->part_count; i++) {
		struct request request;

		if (!request_part(layout, event, i, sampling, &request))
			continue;
		status = place_counter(layout, &request, tag, &tally->counters[tally->count++]);
		if (status == EVFIT_OK && event->part_count == 1)
			status = count_apart(layout, request, tag, tally);
		if (status != EVFIT_OK)
			return status;
	}
	if (tally->count == 0)
		return refuse_no_part();
	status = choose_scaling(layout, tally);
	if (status == EVFIT_OK && sampling->period)
		status = overflow_arm(layout, tally);
	return status;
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
	const bool may_share =
		!slot->sampling.period && (!layout->multiplex || (!recipe->formula && !slot->tag));
	uint32_t tag = layout->multiplex ? slot->tag : 0;
	int status;

	layout->serial++;
	status = descendants_watch(&layout->descendants, &layout->target);
	for (size_t i = 0; status == EVFIT_OK && i < recipe->term_count; i++) {
		const struct event *event = recipe->terms[i];

		if (layout->multiplex && !slot->tag && (i == 0 || !together))
			tag = ++layout->last_tag;
		terms[i] = may_share ? shared_tally(layout, event) : NULL;
		if (!terms[i])
			status = open_tally(layout, event, &slot->sampling, tag, &terms[i]);
		if (status != EVFIT_OK && strcmp(event->name, recipe->name) != 0)
			refusal_about(event->name);
	}
	if (status == EVFIT_OK)
		status = trial_run(layout);
	if (status != EVFIT_OK)
		layout_undo(layout, layout->serial);
	return status;
}

static bool make_room(struct layout *layout, size_t index)
{
	struct slot_counters *slots;

	if (index < layout->slot_count)
		return true;
	slots = array_reserve(layout->slots, layout->slot_count, index + 1, sizeof(*slots));
	if (!slots)
		return false;
	memset(slots + layout->slot_count, 0, (index + 1 - layout->slot_count) * sizeof(*slots));
	layout->slots = slots;
	return true;
}

/* Whether, as long as it misses no time, its value is what its one counter has risen by. */
static bool is_plain(const struct tally *tally)
{
	const bool may_be_throttled =
		tally->sampling.period && !tally->sampler && tally->counters[0]->group->key.pmu;

	return tally->count == 1 && !tally->multiplexed && !tally->event->parts[0].gauge &&
	       !may_be_throttled;
}

void layout_empty_slot(struct layout *layout, size_t index)
{
	free(layout->slots[index].terms);
	layout->slots[index] = (struct slot_counters){ .terms = NULL };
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
	if (status == EVFIT_ECONFLICT && layout->multiplex && !slot->tag && recipe->term_count > 1)
		status = open_terms(layout, slot, false, terms);
	if (status != EVFIT_OK) {
		free(terms);
		return status;
	}
	if (slot->sampling.period)
		terms[0]->slot = (int)index;
	layout->slots[index].terms = terms;
	if (!recipe->formula && is_plain(terms[0]))
		layout->slots[index].plain = terms[0]->counters[0];
	if (index >= layout->slot_count)
		layout->slot_count = index + 1;
	return EVFIT_OK;
}
