/* SPDX-License-Identifier: BSD-3-Clause */
/* Sources: the sets that readings come from. */
#include "region/reading.h"

#include <stdlib.h>

#include "base/error.h"

static int add_events(struct source *source, const struct evfit_options *options,
		      event_filter *wanted)
{
	for (size_t first = 0, next; first < plan.event_count; first = next) {
		int status = EVFIT_OK;

		next = first + 1;
		if (!wanted(&plan.events[first]))
			continue;
		if (!source->set)
			status = evfit_set_new(options, &source->set);
		if (status == EVFIT_OK)
			status = plan_add_group(source->set, first, &next);
		if (status < 0)
			return status;
		while (first < next)
			source->events[source->count++] = first++;
	}
	return EVFIT_OK;
}

int source_open(struct source *source, pid_t thread, uint32_t flags, event_filter *wanted)
{
	struct evfit_options options = plan.options;
	int status;

	options.pid = thread;
	options.flags |= flags;
	*source = (struct source){ .events = calloc(plan.event_count + 1, sizeof(size_t)),
				   .values = calloc(plan.event_count + 1, sizeof(int64_t)) };
	if (source->events && source->values)
		status = add_events(source, &options, wanted);
	else
		status = refuse_memory();
	if (status != EVFIT_OK)
		source_close(source);
	return status;
}

void source_close(struct source *source)
{
	evfit_set_free(source->set);
	free(source->events);
	free(source->values);
	*source = (struct source){ .set = NULL };
}

int source_start(struct source *source)
{
	return source->set ? evfit_set_start(source->set) : EVFIT_OK;
}

void source_stop(struct source *source)
{
	if (source->set)
		evfit_set_stop(source->set);
}

static int read_turns(struct source *source, size_t slot, int64_t *numbers)
{
	struct evfit_coverage coverage;
	const int status = evfit_set_coverage(source->set, (int)slot, &coverage);

	if (status != EVFIT_OK)
		return status;
	numbers[EVENT_VALUE] = source->values[slot];
	numbers[EVENT_UNSCALED] = coverage.count;
	numbers[EVENT_ENABLED] = (int64_t)coverage.time_enabled;
	numbers[EVENT_RUNNING] = (int64_t)coverage.time_running;
	if (coverage.estimated)
		numbers[EVENT_UNSCALED] =
			(int64_t)((double)coverage.count * (double)coverage.time_running /
					  (double)coverage.time_enabled +
				  0.5);
	else if (coverage.partial)
		numbers[EVENT_RUNNING] = numbers[EVENT_ENABLED];
	else if (coverage.time_running > 0 && coverage.time_running < coverage.time_enabled)
		source->gaps.events |= event_bit(source->events[slot]);
	return EVFIT_OK;
}

/* Where events take turns, each region's own times tell which of them had none. */
__attribute__((noinline)) static void find_gaps(struct source *source)
{
	struct evfit_coverage coverage;

	source->gaps.any = true;
	if (plan_is_multiplexed())
		return;
	for (size_t slot = 0; slot < source->count; slot++)
		if (evfit_set_coverage(source->set, (int)slot, &coverage) != EVFIT_OK ||
		    (coverage.time_running < coverage.time_enabled && !coverage.estimated &&
		     !coverage.partial))
			source->gaps.events |= event_bit(source->events[slot]);
	if (!source->gaps.events)
		source->gaps.events = ALL_EVENTS;
}

int source_read(struct source *source, int64_t *reading)
{
	int status;

	if (!source->set)
		return EVFIT_OK;
	source->gaps = (struct gaps){ .any = false };
	status = evfit_set_read(source->set, source->values);
	if (status == EVFIT_ENOTCOUNTED) {
		find_gaps(source);
		status = EVFIT_OK;
	}
	if (!plan_is_multiplexed()) {
		for (size_t slot = 0; slot < source->count; slot++)
			reading[READING_EVENTS + source->events[slot]] = source->values[slot];
		return status;
	}
	for (size_t slot = 0; slot < source->count && status == EVFIT_OK; slot++)
		status = read_turns(source, slot, reading + reading_offset(source->events[slot]));
	return status;
}

bool source_was_scaled(struct source *source)
{
	struct evfit_coverage coverage;

	for (size_t slot = 0; slot < source->count; slot++)
		if (evfit_set_coverage(source->set, (int)slot, &coverage) == EVFIT_OK &&
		    coverage.estimated)
			return true;
	return false;
}
