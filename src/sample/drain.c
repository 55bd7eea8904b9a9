/* SPDX-License-Identifier: BSD-3-Clause */
/* Takes the records out of a sampler's rings. */
#include <errno.h>
#include <limits.h>

#include "base/error.h"
#include "base/sized.h"
#include "sample/plans.h"
#include "sample/sampler.h"

#define SCRATCH_BYTES (RECORD_WORDS * sizeof(uint64_t))

/* Where samples go; the caller's structure may be older or newer than the library's. */
struct output {
	char *next;
	size_t size;
	size_t room;
};

static void follow_task(struct evfit_sampler *first, const struct evfit_task_record *task)
{
	for (struct evfit_sampler *sampler = first; sampler; sampler = sampler->next) {
		if (sampler->family)
			family_note(sampler->family, task);
		if (sampler->plans)
			plans_follow(sampler->plans, task);
		if (sampler->options.visit)
			sampler->options.visit(task, sampler->options.argument);
	}
}

static void read_tasks(struct evfit_sampler *sampler, struct shared_ring *shared)
{
	struct ring ahead = shared->ring;
	const struct perf_event_header *record = NULL;
	struct evfit_task_record task;

	ahead.tail = shared->task_tail;
	ring_begin(&ahead);
	while ((record = ring_next(&ahead, sampler->rings.scratch, SCRATCH_BYTES)))
		if (record->type != PERF_RECORD_SAMPLE && decode_task(record, &task))
			follow_task(sampler, &task);
	shared->task_tail = ahead.tail;
}

/* The samples' ends are fixed first, so that each one's task and code are known by then. */
static void begin_drain(struct evfit_sampler *sampler)
{
	struct rings *rings = &sampler->rings;
	bool follows_tasks = sampler->follows_tasks;

	for (const struct evfit_sampler *each = sampler->next; each; each = each->next)
		follows_tasks |= each->follows_tasks;
	for (size_t i = 0; i < rings->count; i++) {
		rings->list[i].was_full |= shared_ring_is_full(&rings->list[i]);
		ring_begin(&rings->list[i].ring);
	}
	for (size_t i = 0; i < rings->count; i++) {
		if (follows_tasks)
			read_tasks(sampler, &rings->list[i]);
		else
			rings->list[i].task_tail = rings->list[i].ring.end;
	}
}

void sampler_drop_samples(struct evfit_sampler *sampler)
{
	begin_drain(sampler);
	for (size_t i = 0; i < sampler->rings.count; i++) {
		struct shared_ring *shared = &sampler->rings.list[i];

		shared->ring.tail = shared->ring.end;
		shared->was_full = false;
		ring_release(&shared->ring);
	}
}

/* The ring does not say whose records it lost, so where events keep no count, each may have. */
static void note_ring_loss(const struct shared_ring *shared, uint64_t lost)
{
	for (struct stream *stream = shared->first; stream; stream = stream->next)
		if (!stream_counts_losses(stream) &&
		    (stream == shared->first || stream->part == &stream->sampler->task_part))
			stream->counter->lost += lost;
}

static void take_sample(struct stream *stream, const struct perf_event_header *record,
			struct output *output)
{
	struct evfit_sampler *sampler = stream->sampler;
	struct evfit_sample spare;
	struct evfit_sample *sample = output->size == sizeof(spare) ? (void *)output->next : &spare;

	switch (sampler->source->decode(sampler, stream, record, sample)) {
	case SAMPLE_WANTED:
		if (sample == &spare)
			copy_sized(output->next, output->size, sample, sizeof(*sample));
		output->next += output->size;
		output->room--;
		sampler->delivered++;
		break;
	case SAMPLE_UNWANTED:
		sampler->discarded++;
		break;
	case SAMPLE_MALFORMED:
		stream->counter->lost++;
	}
}

static void drain_ring(struct shared_ring *shared, uint64_t *scratch, struct output *output)
{
	const struct perf_event_header *record = NULL;

	while (output->room && (record = ring_next(&shared->ring, scratch, SCRATCH_BYTES))) {
		const uint64_t id = decode_id(record);
		struct stream *stream = shared->first;

		while (stream && stream->counter->id != id)
			stream = stream->next;
		if (stream && record->type == PERF_RECORD_SAMPLE)
			take_sample(stream, record, output);
		else if (record->type == PERF_RECORD_LOST)
			note_ring_loss(shared, decode_lost(record));
		else if (stream && record->type == PERF_RECORD_LOST_SAMPLES)
			stream->sampler->invalid += decode_lost(record);
		else if (stream && record->type == PERF_RECORD_THROTTLE)
			stream->sampler->throttled++;
	}
	ring_release(&shared->ring);
}

static void drain_rings(struct evfit_sampler *sampler, struct output *output)
{
	struct rings *rings = &sampler->rings;
	const int saved_errno = errno;

	begin_drain(sampler);
	/* The rings take turns to be first, so that a busy one cannot starve the others. */
	for (size_t i = 0; i < rings->count && output->room; i++) {
		drain_ring(&rings->list[rings->next], rings->scratch, output);
		rings->next = (rings->next + 1) % rings->count;
	}
	errno = saved_errno;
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
	atomic_flag_clear(&sampler->draining);
	return (int)(room - output.room);
}
