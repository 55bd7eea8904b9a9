/* SPDX-License-Identifier: BSD-3-Clause */
/* Sampled events: their rings, the signal that announces a record, and the drain. */
#include <errno.h>
#include <sys/ioctl.h>

#include "base/error.h"
#include "base/process.h"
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
		if (status == EVFIT_OK && !paced)
			status = ring_signal_overflows(counter->fd, tally->sampling.signal);
	}
	return status == EVFIT_OK && paced ? open_pacer(layout, tally) : status;
}

/* Setting the period, even to what it was, drops what is left of the last one. */
static int restart_period(const struct counter *counter)
{
	uint64_t period = counter->fit.attr.sample_period;

	if (ioctl(counter->fd, PERF_EVENT_IOC_PERIOD, &period) != 0)
		return refuse_errno(errno, "restarting the overflow period");
	return EVFIT_OK;
}

int overflow_restart(struct layout *layout)
{
	int status = EVFIT_OK;

	for (struct tally *tally = layout->sampled; tally; tally = tally->next_sampled) {
		tally->lost = 0;
		tally->throttled = false;
		if (status == EVFIT_OK && tally->pacer)
			status = restart_period(tally->pacer);
		for (size_t i = 0; status == EVFIT_OK && i < tally->count; i++) {
			struct ring *ring = &tally_sampler(tally, i)->ring;

			ring_begin(ring); /* a trial run may have left records */
			ring->tail = ring->end;
			ring_release(ring);
			status = restart_period(tally_sampler(tally, i));
		}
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

static bool next_sample(struct tally *tally, struct counter *counter,
			struct evfit_overflow *overflow)
{
	uint64_t scratch[sizeof(struct lost_record) / sizeof(uint64_t)];
	const struct perf_event_header *record;
	bool found = false;

	while (!found && (record = ring_next(&counter->ring, scratch, sizeof(scratch)))) {
		const uint64_t *words = (const uint64_t *)(const void *)(record + 1);

		found = record->type == PERF_RECORD_SAMPLE &&
			record->size >= sizeof(struct sample_record);
		if (found)
			*overflow = (struct evfit_overflow){
				.slot = tally->slot,
				.ip = words[0],
				.in_user = (record->misc & PERF_RECORD_MISC_CPUMODE_MASK) ==
					   PERF_RECORD_MISC_USER,
			};
		else if (record->type == PERF_RECORD_LOST &&
			 record->size >= sizeof(struct lost_record))
			tally->lost += words[1];
		else if (record->type == PERF_RECORD_THROTTLE)
			tally->throttled = true;
		ring_release(&counter->ring);
	}
	return found;
}

bool evfit_set_next_overflow(struct evfit_set *set, enum evfit_delivery delivery,
			     struct evfit_overflow *overflow)
{
	for (struct tally *tally = first_sampled(set); tally; tally = tally->next_sampled)
		for (size_t i = 0; tally->sampling.delivery == delivery && i < tally->count; i++)
			if (next_sample(tally, tally_sampler(tally, i), overflow))
				return true;
	return false;
}

void evfit_set_drop_overflows(struct evfit_set *set, enum evfit_delivery delivery)
{
	struct evfit_overflow overflow;

	evfit_set_begin_drain(set, delivery);
	while (evfit_set_next_overflow(set, delivery, &overflow))
		set->layout.bindings[overflow.slot].terms[0]->lost++;
}
