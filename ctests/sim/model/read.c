// SPDX-License-Identifier: BSD-3-Clause
// Turns the page faults and times that read() gives into those of the simulated events.
#include <string.h>
#include <unistd.h>

#include "model.h"

/* PERF_FORMAT_LOST, which older headers lack. */
enum {
	FORMAT_LOST = 1 << 4
};

static uint64_t rounded(const struct tally *tally)
{
	return (uint64_t)(tally->simulated + 0.5);
}

static int64_t rise(const struct tally *tally, uint64_t value)
{
	return (int64_t)(value - tally->seen);
}

static void advance(struct tally *tally, uint64_t *value, double extra, double factor)
{
	tally->simulated += ((double)rise(tally, *value) + extra) * factor;
	tally->seen = *value;
	*value = rounded(tally);
}

static void rewrite_times(struct event *event, uint64_t format, uint64_t *word, uint64_t faults)
{
	const double extra = event->takes_counter
				     ? (double)(rise(&event->count, faults) * setting("fault_ns"))
				     : 0;

	if (format & PERF_FORMAT_TOTAL_TIME_ENABLED)
		advance(&event->time_enabled, word++, extra, 1);
	if (format & PERF_FORMAT_TOTAL_TIME_RUNNING)
		advance(&event->time_running, word, extra, event->share);
}

static void rewrite_count(struct event *event, uint64_t *word)
{
	advance(&event->count, word, 0, (double)event->weight * event->share);
	/* msr_event_update() sets the count, and does not add to it. */
	if (event->is_gauge)
		*word = (uint64_t)pmu_number(event->pmu, ".level");
}

/* POWER's record_and_restart() counts an invalid sample with those lost to a full ring. */
static void rewrite_lost(const struct event *event, uint64_t format, uint64_t *word)
{
	if (format & FORMAT_LOST && event->pmu->driver == &power_driver &&
	    event->attr.sample_type & PERF_SAMPLE_DATA_SRC)
		*word += (uint64_t)setting("invalid_samples");
}

/* perf_read_one() and perf_read_group() give the layouts. */
static void rewrite(struct event *event, uint64_t *words)
{
	const uint64_t format = event->attr.read_format;
	const size_t stride = 1U + !!(format & PERF_FORMAT_ID) + !!(format & FORMAT_LOST);
	const size_t head = 1U + !!(format & PERF_FORMAT_TOTAL_TIME_ENABLED) +
			    !!(format & PERF_FORMAT_TOTAL_TIME_RUNNING);
	uint64_t left = words[0];

	if (!(format & PERF_FORMAT_GROUP)) {
		rewrite_times(event, format, words + 1, words[0]);
		rewrite_count(event, words);
		rewrite_lost(event, format, words + head + stride - 2);
		return;
	}
	rewrite_times(event->leader, format, words + 1, words[head]);
	words += head;
	for (event = event->leader; event && left;
	     event = event->sibling, left--, words += stride) {
		rewrite_count(event, words);
		rewrite_lost(event, format, words + stride - 1);
	}
}

static ssize_t read_simulated(struct event *event, void *buffer, size_t size)
{
	static uint64_t words[MAX_GROUP];
	const ssize_t length =
		NEXT(read)(event->fd, words, size < sizeof(words) ? size : sizeof(words));

	if (length > 0)
		rewrite(event, words);
	if (length > 0 && buffer)
		memcpy(buffer, words, (size_t)length);
	return length;
}

ssize_t event_read(struct event *event, void *buffer, size_t size)
{
	log_line("read fd=%d", event->fd);
	/* merge_sched_in() puts a pinned group that does not fit in error; __perf_read() gives 0.
	 */
	if (event->attr.pinned && !group_can_run(event))
		return 0;
	return read_simulated(event, buffer, size);
}

/* Brings an event's tallies up to now, and gives its count. */
uint64_t event_settle(struct event *event)
{
	read_simulated(event, NULL, SIZE_MAX);
	return rounded(&event->count);
}
