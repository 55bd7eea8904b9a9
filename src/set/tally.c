/* SPDX-License-Identifier: BSD-3-Clause */
/* A tally: the counters of one event, and the arithmetic that makes them one count. */
#include "set/tally.h"

#include "base/error.h"

uint64_t interval_scale(struct interval interval)
{
	long double scaled;

	if (interval.running >= interval.enabled)
		return interval.count;
	if (interval.running == 0)
		return 0;
	scaled = (long double)interval.count * (long double)interval.enabled /
			 (long double)interval.running +
		 0.5L;
	return scaled < 0x1p63L ? (uint64_t)scaled : INT64_MAX;
}

static bool counts_in_parallel(const struct tally *tally)
{
	return tally->event->parts[0].whole_cpu;
}

static bool is_gauge(const struct tally *tally)
{
	return tally->event->parts[0].gauge;
}

static bool was_evicted(const struct tally *tally)
{
	for (size_t i = 0; i < tally->count; i++)
		if (tally->counters[i]->group->evicted ||
		    (tally->timekeepers && tally->timekeepers[i]->group->evicted))
			return true;
	return false;
}

/* The kernel's times do not tell waiting for a counter from running on another CPU. */
static struct interval part_interval(const struct tally *tally, size_t part, enum moment since)
{
	struct interval interval = counter_interval(tally->counters[part], since);

	if (tally->timekeepers) {
		const uint64_t there = counter_interval(tally->timekeepers[part], since).running;

		if (there < interval.enabled)
			interval.enabled = interval.running + rise(interval.running, there);
	}
	return interval;
}

/*
 * The core types of a hybrid CPU share one stretch of time, so their counts and running times add
 * up. Their groups are enabled moments apart: the shortest time shows no gap that was not there.
 */
struct interval tally_interval(const struct tally *tally, enum moment since)
{
	struct interval sum = part_interval(tally, 0, since);

	if (was_evicted(tally))
		return (struct interval){ .enabled = 1 };
	for (size_t i = 1; i < tally->count; i++) {
		const struct interval part = part_interval(tally, i, since);

		sum.count += part.count;
		sum.running += part.running;
		if (counts_in_parallel(tally) || tally->timekeepers)
			sum.enabled += part.enabled;
		else if (part.enabled < sum.enabled)
			sum.enabled = part.enabled;
	}
	return sum;
}

/* How long it has been enabled since a moment, if it never ran in that time; otherwise 0. */
static uint64_t time_starved(const struct tally *tally, enum moment since)
{
	struct interval interval = tally_interval(tally, since);

	/* One package's count would pass for that of all. */
	for (size_t i = 0; counts_in_parallel(tally) && interval.running > 0 && i < tally->count;
	     i++)
		interval = part_interval(tally, i, since);
	return interval.running == 0 && !tally->partial ? interval.enabled : 0;
}

bool tally_is_unknown(const struct tally *tally, enum moment since)
{
	return time_starved(tally, since) > 0 && tally->history[since].sum.running == 0;
}

/* A gauge's counts are its levels. The driver gives -1 where it has none. */
static int64_t level_of(const struct tally *tally)
{
	int64_t sum = 0;

	for (size_t i = 0; sum >= 0 && i < tally->count; i++) {
		const int64_t level = (int64_t)counter_at(tally->counters[i], NOW);

		sum = level < 0 ? level : sum + level;
	}
	return sum;
}

static bool holds_throttle_record(struct ring ring)
{
	const struct perf_event_header *record;
	uint64_t header;

	ring_begin(&ring);
	while ((record = ring_next(&ring, &header, sizeof(header))))
		if (record->type == PERF_RECORD_THROTTLE)
			return true;
	return false;
}

/* The record may still wait in a ring, as it does while a profile's batch fills. */
static bool was_throttled(const struct tally *tally, uint32_t reset)
{
	bool throttled = tally->throttled && tally->throttled_reset == reset;

	for (size_t i = 0; tally->sampling.period && i < tally->count; i++)
		throttled = throttled || holds_throttle_record(tally->counters[i]->ring);
	return throttled;
}

int tally_check(const struct tally *tally, uint32_t reset)
{
	const uint64_t starved = time_starved(tally, AT_RESET);

	if (was_evicted(tally) || (starved > 0 && !tally->multiplexed))
		return evfit_refuse(
			EVFIT_ENOTCOUNTED, "stop the other user of the PMU, or use fewer events",
			"it was not counted: another user of the PMU, such as a monitoring "
			"daemon or `perf -a`, held the counters");
	if (starved > 0 && starved + tally->history[AT_RESET].waited > tally->patience)
		return evfit_refuse(
			EVFIT_ENOTCOUNTED, "stop the other user of the PMU, or use fewer events",
			"it was not counted: it has missed all its turns on the counters, which "
			"another user of the PMU holds");
	if (!tally->sampler && was_throttled(tally, reset))
		return evfit_refuse(
			EVFIT_ENOTCOUNTED,
			"choose a longer period, or raise sysctl "
			"kernel.perf_event_max_sample_rate",
			"the kernel throttled its samples, and stopped its count meanwhile");
	if (is_gauge(tally) && level_of(tally) < 0)
		return evfit_refuse(EVFIT_ENOTCOUNTED, "read it again",
				    "the sensor has no valid reading");
	return EVFIT_OK;
}

/*
 * An interval that is shorter than the kernel's turns falls wholly inside or outside one. Were
 * those outside to read 0, a profiler that adds them up would get the unscaled count.
 */
static uint64_t estimate_with_history(struct interval interval, struct interval past)
{
	struct interval longer = past;

	/*
	 * The intervals before the first turn could be given no value, so the one with that turn
	 * makes up for them. A much longer one is a measurement in its own right, as after a
	 * warm-up.
	 */
	if (past.running == 0 && interval.enabled <= 2 * past.enabled)
		interval.enabled += past.enabled;
	if (interval.running > 0 || past.running == 0)
		return interval_scale(interval);
	/* What the whole estimate rises by, so that fractions of an event add up too. */
	longer.enabled += interval.enabled;
	return rise(interval_scale(past), interval_scale(longer));
}

uint64_t tally_estimate(const struct tally *tally, enum moment since)
{
	const struct interval interval = tally_interval(tally, since);
	const struct interval past = tally->history[since].sum;
	uint64_t sum = 0;

	if (is_gauge(tally))
		return (uint64_t)level_of(tally);
	if (tally->partial)
		return interval.count;
	if (!counts_in_parallel(tally) || tally->count == 1 || time_starved(tally, since) > 0)
		return estimate_with_history(interval, past);
	for (size_t i = 0; i < tally->count; i++)
		sum += interval_scale(part_interval(tally, i, since));
	return sum;
}

void tally_remember(struct tally *tally)
{
	const struct interval last = tally_interval(tally, AT_RESET);
	struct history *history = &tally->history[AT_RESET];

	history->sum.count += last.count;
	history->sum.enabled += last.enabled;
	history->sum.running += last.running;
	history->waited = last.running > 0 ? 0 : history->waited + last.enabled;
	/* That time was refused, so nothing is owed for it. */
	if (history->sum.running == 0 && history->waited > tally->patience)
		history->sum.enabled = 0;
}

uint64_t tally_read(struct tally *tally, uint32_t reset)
{
	const uint64_t estimate = tally_estimate(tally, AT_RESET);

	if (tally->highest_reset != reset || estimate > tally->highest || is_gauge(tally)) {
		tally->highest = estimate;
		tally->highest_reset = reset;
	}
	return tally->highest;
}
