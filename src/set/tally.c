/* SPDX-License-Identifier: BSD-3-Clause */
/* A tally: the counters of one event, and the arithmetic that makes them one count. */
#include "set/tally.h"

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

/* A user-space reading may be a little ahead of the read() that follows it. */
static uint64_t rise(uint64_t from, uint64_t to)
{
	return to > from ? to - from : 0;
}

static struct interval counter_interval(const struct counter *counter, enum moment since)
{
	const struct times *times = counter->group->times;
	const uint64_t running = rise(times[since].running, times[NOW].running);

	return (struct interval){
		.count = rise(counter_at(counter, since), counter_at(counter, NOW)),
		.enabled = running + rise(times[since].missed, times[NOW].missed),
		.running = running,
	};
}

static bool counts_in_parallel(const struct tally *tally)
{
	return tally->event->parts[0].whole_cpu;
}

/*
 * The core types of a hybrid CPU share one stretch of time, so their counts and running times add
 * up. Their groups are enabled moments apart: the shortest time shows no gap that was not there.
 */
struct interval tally_interval(const struct tally *tally, enum moment since)
{
	struct interval sum = counter_interval(tally->counters[0], since);

	for (size_t i = 0; i < tally->count; i++)
		if (tally->counters[i]->group->evicted)
			return (struct interval){ .enabled = 1 };
	for (size_t i = 1; i < tally->count; i++) {
		const struct interval part = counter_interval(tally->counters[i], since);

		sum.count += part.count;
		sum.running += part.running;
		if (counts_in_parallel(tally))
			sum.enabled += part.enabled;
		else if (part.enabled < sum.enabled)
			sum.enabled = part.enabled;
	}
	return sum;
}

uint64_t tally_estimate(const struct tally *tally, enum moment since)
{
	struct interval interval = tally_interval(tally, since);
	uint64_t sum = 0;

	if (tally->partial || interval.running >= interval.enabled)
		return interval.count;
	if (counts_in_parallel(tally) && interval.running > 0) {
		for (size_t i = 0; i < tally->count; i++)
			sum += interval_scale(counter_interval(tally->counters[i], since));
		return sum;
	}
	/*
	 * Intervals shorter than the kernel's turns fall wholly inside or outside them. Were those
	 * outside to read 0, a profiler that adds them up would get the unscaled count. They get
	 * what the run's estimate rose by, so that fractions of an event add up too.
	 */
	if (interval.running == 0 && tally->multiplexed) {
		const struct interval run = tally_interval(tally, AT_START);
		const struct interval before = { run.count, rise(interval.enabled, run.enabled),
						 run.running };

		return rise(interval_scale(before), interval_scale(run));
	}
	return interval_scale(interval);
}

uint64_t tally_read(struct tally *tally, uint32_t reset)
{
	const uint64_t estimate = tally_estimate(tally, AT_RESET);

	if (tally->highest_reset != reset || estimate > tally->highest) {
		tally->highest = estimate;
		tally->highest_reset = reset;
	}
	return tally->highest;
}
