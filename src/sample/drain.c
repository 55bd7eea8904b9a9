/* SPDX-License-Identifier: BSD-3-Clause */
/* Takes samples out of a sampler's rings, and accounts for all the others. */
#include "sample/sampler.h"

#include <limits.h>
#include <string.h>

#include "sample/rearm.h"

/* Where samples go; the caller's structure may be older or newer than the library's. */
struct output {
	char *next;
	size_t size;
	size_t room;
};

static void copy_sized(void *to, size_t size, const void *from, size_t known)
{
	memcpy(to, from, size < known ? size : known);
	if (size > known)
		memset((char *)to + known, 0, size - known);
}

static uint64_t rearmed_pages(const struct evfit_sampler *sampler)
{
	if (!sampler->method)
		return 0;
	return (sampler->running ? rearm_total() : sampler->rearm_end) - sampler->rearm_start;
}

static void note_lost(struct stream *stream, const struct perf_event_header *record)
{
	const bool counted_by_event = record->type == PERF_RECORD_LOST &&
				      (stream->fit.attr.read_format & PERF_FORMAT_LOST);

	if (!counted_by_event)
		stream->lost += decode_lost(record);
}

/* Out of line, because a signal handler's stack may have no room for the scratch space. */
__attribute__((noinline)) static void drain_tasks(struct evfit_sampler *sampler,
						  struct stream *stream)
{
	struct ring *ring = &stream->ring;
	const struct evfit_sampler_extras *extras = &sampler->order.extras;
	const struct perf_event_header *record = NULL;
	uint64_t scratch[TASK_RECORD_WORDS];
	struct evfit_task_record task;

	while ((record = ring_next(ring, scratch, sizeof(scratch)))) {
		note_lost(stream, record);
		if (!decode_task(record, &task))
			continue;
		family_note(&sampler->family, &task);
		if (extras->visit)
			extras->visit(&task, extras->argument);
	}
	ring_release(ring);
}

static bool is_ours(const struct evfit_sampler *sampler, const struct evfit_sample *sample)
{
	if (sampler->order.target.inherit)
		return family_has(&sampler->family, sample->pid, sample->time);
	return sample->tid == sampler->tid;
}

/* For an event that takes every operation, perhaps of every task and in every mode. */
static bool is_wanted(const struct evfit_sampler *sampler, const struct perf_event_header *record,
		      const struct evfit_sample *sample)
{
	const bool in_user =
		(record->misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_USER;

	if (!sample->access || (sampler->plan.only && sample->access != sampler->plan.only))
		return false;
	if (!(sampler->order.target.domain & (in_user ? EVFIT_DOMAIN_USER : EVFIT_DOMAIN_KERNEL)))
		return false;
	return !sampler->every_task || is_ours(sampler, sample);
}

static void drain_stream(struct evfit_sampler *sampler, struct stream *stream,
			 struct output *output)
{
	const bool filters = stream->format.source != EVFIT_SOURCE_FAULT && !stream->format.access;
	const bool rearmed = rearmed_pages(sampler) > 0;
	const bool confused = sampler_confuses_faults(sampler);
	const struct perf_event_header *record = NULL;
	uint64_t scratch[SAMPLE_RECORD_WORDS];
	struct evfit_sample spare;

	while (output->room && (record = ring_next(&stream->ring, scratch, sizeof(scratch)))) {
		const bool direct = output->size == sizeof(spare);
		struct evfit_sample *sample = direct ? (void *)output->next : &spare;

		if (record->type != PERF_RECORD_SAMPLE) {
			sampler->throttled += record->type == PERF_RECORD_THROTTLE;
			note_lost(stream, record);
		} else if (!decode_sample(record, &stream->format, sample)) {
			stream->lost++;
		} else if (filters && !is_wanted(sampler, record, sample)) {
			sampler->discarded++;
		} else {
			/* The kernel looks for the page before it handles the fault. */
			if (rearmed && sample->page_size != EVFIT_UNKNOWN_32)
				sample->source = EVFIT_SOURCE_REARMED;
			else if (confused)
				sample->source = EVFIT_SOURCE_UNKNOWN;
			if (!direct)
				copy_sized(output->next, output->size, sample, sizeof(*sample));
			output->next += output->size;
			output->room--;
		}
	}
	ring_release(&stream->ring);
}

static void drain_rings(struct evfit_sampler *sampler, struct output *output)
{
	const struct streams *samples = &sampler->samples;

	/* The samples' ends are fixed first, so that the birth of each one's task is known. */
	for (size_t i = 0; i < samples->count; i++)
		ring_begin(&samples->list[i].ring);
	for (size_t i = 0; i < sampler->tasks.count; i++)
		if (ring_begin(&sampler->tasks.list[i].ring))
			drain_tasks(sampler, &sampler->tasks.list[i]);
	/* The rings take turns to be first, so that a busy one cannot starve the others. */
	for (size_t i = 0; i < samples->count && output->room; i++) {
		drain_stream(sampler, &samples->list[sampler->next_ring], output);
		sampler->next_ring = (sampler->next_ring + 1) % samples->count;
	}
}

int evfit_sampler_drain(struct evfit_sampler *sampler, struct evfit_sample *samples,
			size_t capacity, size_t size)
{
	const size_t room = capacity < INT_MAX ? capacity : INT_MAX;
	struct output output = { (char *)samples, size, room };
	const int status = sampler_check_owner(sampler);

	if (status != EVFIT_OK)
		return status;
	if (size < offsetof(struct evfit_sample, caller) || (!samples && capacity))
		return evfit_refuse(EVFIT_EINVALID, "pass an array and sizeof(struct evfit_sample)",
				    "there is no room for a sample");
	/* A signal handler that interrupts a drain leaves the samples to it. */
	if (atomic_flag_test_and_set(&sampler->draining))
		return 0;
	drain_rings(sampler, &output);
	sampler->delivered += room - output.room;
	atomic_flag_clear(&sampler->draining);
	return (int)(room - output.room);
}

static int read_all(const struct evfit_sampler *sampler, struct reading *sum)
{
	int status = sampler_check_owner(sampler);

	*sum = (struct reading){ 0 };
	for (size_t i = 0; status == EVFIT_OK && i < sampler->samples.count; i++) {
		struct reading reading;

		status = stream_read(&sampler->samples.list[i], &reading);
		sum->count += reading.count;
		sum->lost += reading.lost;
		sum->time_running += reading.time_running;
		if (reading.time_enabled > sum->time_enabled)
			sum->time_enabled = reading.time_enabled;
	}
	/* The CPUs and core types share the time of one event; loads and stores each have it all.
	 */
	sum->time_running /= sampler->plan.event_count;
	if (sum->time_running > sum->time_enabled)
		sum->time_running = sum->time_enabled;
	return status;
}

/* Before Linux 6.0 the last losses are in no record, but every fault is a sample. */
static bool lost_follows_from_count(struct evfit_sampler *sampler)
{
	for (size_t i = 0; i < sampler->samples.count; i++) {
		const struct stream *stream = &sampler->samples.list[i];

		if ((stream->fit.attr.read_format & PERF_FORMAT_LOST) ||
		    stream->format.period != 1 || stream->ring.page->data_head != stream->ring.tail)
			return false;
	}
	return !sampler->running && sampler->plan.source == &fault_source;
}

int evfit_sampler_totals(struct evfit_sampler *sampler, struct evfit_sample_totals *totals,
			 size_t size)
{
	struct reading sum;
	const int status = read_all(sampler, &sum);

	if (status != EVFIT_OK)
		return status;

	const struct evfit_sample_totals known = {
		.count = sum.count,
		.delivered = sampler->delivered,
		.discarded = sampler->discarded,
		.lost = lost_follows_from_count(sampler) ? sum.count - sampler->delivered
							 : sum.lost,
		.throttled = sampler->throttled,
		.rearmed_pages = rearmed_pages(sampler),
		.time_enabled = sum.time_enabled,
		.time_running = sum.time_running,
	};

	copy_sized(totals, size, &known, sizeof(known));
	return EVFIT_OK;
}

uint64_t evfit_sampler_lost_changes(const struct evfit_sampler *sampler)
{
	uint64_t lost = 0;

	for (size_t i = 0; i < sampler->tasks.count; i++) {
		struct reading reading;

		if (stream_read(&sampler->tasks.list[i], &reading) == EVFIT_OK)
			lost += reading.lost;
	}
	return lost;
}
