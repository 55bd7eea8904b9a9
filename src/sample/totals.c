/* SPDX-License-Identifier: BSD-3-Clause */
/* Accounts for every sample that the kernel produced. */
#include "base/sized.h"
#include "sample/sampler.h"

static int read_all(const struct streams *streams, struct reading *sum)
{
	int status = EVFIT_OK;

	*sum = (struct reading){ 0 };
	for (size_t i = 0; status == EVFIT_OK && i < streams->count; i++) {
		struct reading reading;

		status = counter_read(streams->list[i].counter, &reading);
		sum->count += reading.count;
		sum->lost += reading.lost;
		sum->time_running += reading.time_running;
		if (reading.time_enabled > sum->time_enabled)
			sum->time_enabled = reading.time_enabled;
	}
	return status;
}

static bool any_ring_filled(const struct evfit_sampler *output)
{
	for (size_t i = 0; output && i < output->rings.count; i++)
		if (output->rings.list[i].was_full || shared_ring_is_full(&output->rings.list[i]))
			return true;
	return false;
}

/* Before Linux 6.0 the last losses are in no record, but every fault is a sample. */
static bool lost_follows_from_count(const struct evfit_sampler *sampler)
{
	const struct stream *first = sampler->samples.list;

	if (sampler->running || sampler->source != &fault_source || first->format.period != 1 ||
	    stream_counts_losses(first) || sampler->output != sampler)
		return false;
	for (size_t i = 0; i < sampler->rings.count; i++)
		if (sampler->rings.list[i].ring.page->data_head != sampler->rings.list[i].ring.tail)
			return false;
	return true;
}

int evfit_sampler_totals(struct evfit_sampler *sampler, struct evfit_sample_totals *totals,
			 size_t size)
{
	struct reading samples, tasks;
	int status = sampler_check_owner(sampler);

	if (status == EVFIT_OK)
		status = read_all(&sampler->samples, &samples);
	if (status == EVFIT_OK)
		status = read_all(&sampler->tasks, &tasks);
	if (status != EVFIT_OK)
		return status;

	/* The CPUs and core types share the time of one event; loads and stores each have it all.
	 */
	const uint64_t time_running = samples.time_running / sampler->event_count;
	struct evfit_sample_totals known = {
		.count = samples.count,
		.delivered = sampler->delivered,
		.lost = samples.lost,
		.throttled = sampler->throttled,
		.time_enabled = samples.time_enabled,
		.time_running =
			time_running < samples.time_enabled ? time_running : samples.time_enabled,
		.invalid = sampler->invalid,
		.lost_changes = tasks.lost,
	};

	if (lost_follows_from_count(sampler)) {
		known.lost = samples.count - sampler->delivered;
		/* The ring's own records told of both kinds together. */
		known.lost_changes -= known.lost < tasks.lost ? known.lost : tasks.lost;
	}
	if (sampler->source->counts_invalid_as_lost && !any_ring_filled(sampler->output)) {
		known.invalid += known.lost;
		known.lost = 0;
	}
	known.discarded = sampler->discarded + known.invalid;
	copy_sized(totals, size, &known, sizeof(known));
	return EVFIT_OK;
}
