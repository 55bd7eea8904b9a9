/* SPDX-License-Identifier: BSD-3-Clause */
/* Sampled events: their rings, the signal that announces a record, and the drain. */
#include <errno.h>
#include <sys/ioctl.h>

#include "base/error.h"
#include "base/process.h"
#include "base/sized.h"
#include "set/set.h"

#define EACH_RING_PAGES 2
#define BATCH_RING_PAGES 16
/* The kernel throttles a PMU to a sample every ten microseconds at most. */
#define SAMPLE_GAP_MIN_NS 10000

struct sample_record {
	struct perf_event_header header;
	uint64_t ip;
};

struct lost_record {
	struct perf_event_header header;
	uint64_t id;
	uint64_t lost;
};

/*
 * A descriptor signals at every overflow or never, so batches need a second, slower event. A
 * software event is paced by its twin. A twin in hardware would cost a counter: there a clock does.
 */
static int open_pacer(struct layout *layout, struct tally *tally)
{
	const struct counter *counter = tally_sampler(tally, 0);
	const uint64_t capacity = counter->ring.size / sizeof(struct sample_record);
	const bool twin = fit_is_software(&counter->fit);
	const struct event *event = tally->event;
	int status = twin ? EVFIT_OK : event_resolve("task-clock", &event);
	struct request request;

	if (status != EVFIT_OK)
		return status;
	request = (struct request){ .pmu = event->parts[0].pmu,
				    .cpu = counter->fit.cpu,
				    .pins = PIN_DOMAIN,
				    .sampled = true };
	request.attr.type = event->parts[0].attr.type;
	request.attr.config = event->parts[0].attr.config;
	request.attr.read_format = GROUP_READ_FORMAT;
	request.attr.exclude_user = counter->fit.attr.exclude_user;
	request.attr.exclude_kernel = counter->fit.attr.exclude_kernel;
	request.attr.sample_period =
		twin ? capacity / 8 * tally->sampling.period : capacity / 2 * SAMPLE_GAP_MIN_NS;
	status = place_counter(layout, &request, 0, &tally->pacer);
	return status == EVFIT_OK ? ring_signal_overflows(tally->pacer->fd, tally->sampling.signal)
				  : status;
}

/* From Linux 6.16 only the leader is told of throttling, and a helper has no ring of its own. */
static int share_ring_with_leader(const struct counter *counter)
{
	const int leader = counter->group->members[0]->fd;

	if (!counter->group->key.pmu || leader == counter->fd ||
	    ioctl(leader, PERF_EVENT_IOC_SET_OUTPUT, counter->fd) == 0)
		return EVFIT_OK;
	return refuse_errno(errno, "sharing the ring with the group's leader");
}

int overflow_arm(struct layout *layout, struct tally *tally)
{
	const bool batched = tally->sampling.delivery == EVFIT_DELIVER_BATCHED;
	/* A breakpoint's twin would cost a debug register, and nothing bounds its rate. */
	const bool paced =
		batched && tally_sampler(tally, 0)->fit.attr.type != PERF_TYPE_BREAKPOINT;
	int status = EVFIT_OK;

	tally->next_sampled = layout->sampled;
	layout->sampled = tally;
	for (size_t i = 0; status == EVFIT_OK && i < tally->count; i++) {
		struct counter *counter = tally_sampler(tally, i);

		status = ring_map(&counter->ring, counter->fd,
				  paced ? BATCH_RING_PAGES : EACH_RING_PAGES);
		if (status == EVFIT_OK)
			status = share_ring_with_leader(counter);
		if (status == EVFIT_OK && !paced)
			status = ring_signal_overflows(counter->fd, tally->sampling.signal);
	}
	return status == EVFIT_OK && paced ? open_pacer(layout, tally) : status;
}

int overflow_restart(struct layout *layout)
{
	int status = EVFIT_OK;

	for (struct tally *tally = layout->sampled; tally; tally = tally->next_sampled) {
		tally->throttled = false;
		if (status == EVFIT_OK && tally->pacer)
			status = counter_restart_sampling(tally->pacer);
		for (size_t i = 0; status == EVFIT_OK && i < tally->count; i++)
			status = counter_restart_sampling(tally_sampler(tally, i));
	}
	return status;
}

/* A forked child has none of the rings. */
static struct tally *first_sampled(const struct evfit_set *set)
{
	return set->layout.process == process_generation ? set->layout.sampled : NULL;
}

bool evfit_set_begin_drain(struct evfit_set *set, enum evfit_delivery delivery)
{
	bool waiting = false;

	for (struct tally *tally = first_sampled(set); tally; tally = tally->next_sampled)
		for (size_t i = 0; tally->sampling.delivery == delivery && i < tally->count; i++)
			waiting = ring_begin(&tally_sampler(tally, i)->ring) || waiting;
	return waiting;
}

/* Returns the next sample's record, having taken note of the others. */
static const struct perf_event_header *next_sample(const struct evfit_set *set, struct tally *tally,
						   struct counter *counter,
						   struct lost_record *scratch)
{
	const struct perf_event_header *record;

	while ((record =
			ring_next(&counter->ring, (uint64_t *)(void *)scratch, sizeof(*scratch)))) {
		if (record->type == PERF_RECORD_SAMPLE &&
		    record->size >= sizeof(struct sample_record))
			break;
		if (record->type == PERF_RECORD_LOST && record->size >= sizeof(struct lost_record))
			counter->lost += ((const struct lost_record *)(const void *)record)->lost;
		if (record->type == PERF_RECORD_THROTTLE) {
			tally->throttled = true;
			tally->throttled_reset = set->resets;
		}
	}
	return record;
}

/* Returns the counter that gave the overflow, or NULL if none waits. */
static struct counter *take_overflow(struct evfit_set *set, enum evfit_delivery delivery,
				     struct evfit_overflow *overflow)
{
	for (struct tally *tally = first_sampled(set); tally; tally = tally->next_sampled) {
		for (size_t i = 0; tally->sampling.delivery == delivery && i < tally->count; i++) {
			struct counter *counter = tally_sampler(tally, i);
			struct lost_record scratch;
			const struct sample_record *sample =
				(const void *)next_sample(set, tally, counter, &scratch);

			if (sample)
				*overflow = (struct evfit_overflow){
					.ip = sample->ip,
					.slot = tally->slot,
					.in_user = (sample->header.misc &
						    PERF_RECORD_MISC_CPUMODE_MASK) ==
						   PERF_RECORD_MISC_USER,
				};
			ring_release(&counter->ring);
			if (sample)
				return counter;
		}
	}
	return NULL;
}

bool evfit_set_next_overflow(struct evfit_set *set, enum evfit_delivery delivery,
			     struct evfit_overflow *overflow, size_t size)
{
	struct evfit_overflow found;

	if (size == sizeof(found))
		return take_overflow(set, delivery, overflow) != NULL;
	if (!take_overflow(set, delivery, &found))
		return false;
	copy_sized(overflow, size, &found, sizeof(found));
	return true;
}

void evfit_set_drop_overflows(struct evfit_set *set, enum evfit_delivery delivery)
{
	struct evfit_overflow overflow;
	struct counter *counter;

	evfit_set_begin_drain(set, delivery);
	while ((counter = take_overflow(set, delivery, &overflow)))
		counter->lost++;
}
