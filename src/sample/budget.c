/* SPDX-License-Identifier: BSD-3-Clause */
/* Decides when to re-arm a process, and which share of its pages. */
#include "sample/budget.h"

#include <fcntl.h>
#include <unistd.h>

/* A turn waits until its fixed cost is at most this part of what it may spend. */
#define TURN_WORTH 4
#define LEAST_CREDIT_NS 200000
/* More would let a quiet phase pay for a burst of faults that overflows the ring. */
#define MOST_SAVED_NS 20000000

static int64_t own_time(void)
{
	return clock_ns(CLOCK_THREAD_CPUTIME_ID);
}

static int64_t clamp(int64_t value, int64_t least, int64_t most)
{
	if (value < least)
		return least;
	return value > most ? most : value;
}

/* Returns the time since `begun`. */
static int64_t note_turn_cost(struct subject *subject, int64_t begun)
{
	subject->turn_costs[1] = subject->turn_costs[0];
	subject->turn_costs[0] = own_time() - begun;
	return subject->turn_costs[0];
}

/* The lower cost, or one stalled turn would stop the sampling for 200 times its length. */
static int64_t least_credit(const struct subject *subject)
{
	return LEAST_CREDIT_NS +
	       TURN_WORTH * clamp(subject->turn_costs[0], 0, subject->turn_costs[1]);
}

/* A pass cannot choose its pages, so the faults are paid for as they come, on credit if need be. */
static void charge_faults(struct subject *subject, const struct paging *now, int64_t fault_cost)
{
	const int64_t first_touches = now->resident - subject->at_pass.resident;
	const int64_t faults = clamp(now->faults - subject->at_pass.faults - first_touches, 0,
				     subject->at_pass.resident);

	subject->credit -= (faults - subject->charged) * fault_cost;
	subject->charged = faults;
}

static uint64_t arm_process(struct subject *subject, const struct turn *turn, int64_t least)
{
	const int64_t begun = own_time();
	struct paging now;

	if (!procfs_paging(subject->pid, &now))
		return 0;
	charge_faults(subject, &now, turn->fault_cost);
	if (subject->credit < least || !method_arm_process(turn->method, subject->pid))
		return 0;
	subject->at_pass = now;
	subject->charged = 0;
	subject->credit -= note_turn_cost(subject, begun);
	return (uint64_t)now.resident;
}

/* The mappings, cut into aligned windows, so that every page has the same chance. */
struct windows {
	const struct region *regions;
	size_t region_count;
	uint64_t bytes;
	uint64_t count;
};

static uint64_t windows_in(struct region region, uint64_t bytes)
{
	return (region.end - 1) / bytes - region.start / bytes + 1;
}

static struct windows find_windows(pid_t pid, const struct turn *turn)
{
	struct windows windows = { turn->regions, 0, WINDOW_PAGES * (uint64_t)getpagesize(), 0 };
	const int maps = procfs_open(pid, "maps", O_RDONLY);

	if (maps < 0)
		return windows;

	const size_t found =
		procfs_regions(maps, turn->method->permissions, turn->regions, REGIONS_MAX);

	close(maps);
	for (size_t i = 0; i < found; i++) {
		const struct region region = turn->regions[i];

		if (region.end - region.start <= turn->largest_region) {
			turn->regions[windows.region_count++] = region;
			windows.count += windows_in(region, windows.bytes);
		}
	}
	return windows;
}

static int64_t arm_window(const struct windows *windows, uint64_t index,
			  const struct method *method, const struct reach *reach)
{
	const struct region *region = windows->regions;

	for (; index >= windows_in(*region, windows->bytes); region++)
		index -= windows_in(*region, windows->bytes);

	const uint64_t start = (region->start / windows->bytes + index) * windows->bytes;
	const uint64_t end = start + windows->bytes;
	const struct region window = { start > region->start ? start : region->start,
				       end < region->end ? end : region->end };

	return method->arm(reach, *region, window);
}

static uint64_t common_divisor(uint64_t a, uint64_t b)
{
	while (b) {
		const uint64_t rest = a % b;

		a = b;
		b = rest;
	}
	return a;
}

/* Steps of the golden ratio spread evenly, and reach each window once. */
static uint64_t even_stride(uint64_t count)
{
	uint64_t stride = count * 618 / 1000;

	while (common_divisor(count, stride) != 1)
		stride++;
	return stride;
}

static uint64_t random_number(void)
{
	return ((uint64_t)clock_ns(CLOCK_MONOTONIC) * UINT64_C(0x9e3779b97f4a7c15)) >> 24;
}

/* Each armed page is paid for at once, whether or not it will fault, so the budget always holds. */
static uint64_t arm_share(struct subject *subject, const struct turn *turn)
{
	const int64_t begun = own_time();
	const struct windows windows = find_windows(subject->pid, turn);
	struct reach reach = { subject->userfault, -1 };
	int64_t pages = 0;

	if (windows.count == 0)
		return 0;
	if (reach.userfault >= 0)
		reach.pagemap = procfs_open(subject->pid, "pagemap", O_RDONLY);

	const uint64_t stride = even_stride(windows.count);
	uint64_t index = random_number() % windows.count;
	int64_t spent = note_turn_cost(subject, begun);

	for (uint64_t i = 0; i < windows.count && spent < subject->credit; i++) {
		const int64_t armed = arm_window(&windows, index, turn->method, &reach);

		if (armed == REACH_IS_STALE) {
			close(subject->userfault);
			subject->userfault = -1;
			break;
		}
		pages += armed;
		index = (index + stride) % windows.count;
		spent = own_time() - begun + pages * turn->fault_cost;
	}
	if (reach.pagemap >= 0)
		close(reach.pagemap);
	subject->credit -= spent;
	return (uint64_t)pages;
}

uint64_t budget_spend(struct subject *subject, const struct turn *turn)
{
	const int64_t cpu_time = clock_ns(subject->clock);
	const int64_t least = least_credit(subject);

	if (cpu_time <= subject->cpu_time)
		return 0;
	subject->credit += (cpu_time - subject->cpu_time) / 100 * turn->percent;
	subject->credit = clamp(subject->credit, INT64_MIN, least + MOST_SAVED_NS);
	subject->cpu_time = cpu_time;
	if (!turn->method->arm)
		return arm_process(subject, turn, least);
	return subject->credit < least ? 0 : arm_share(subject, turn);
}
