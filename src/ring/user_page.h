/* SPDX-License-Identifier: BSD-3-Clause */
/* Reads an event through its control page, with no system call. Only its own thread may. */
#ifndef EVFIT_RING_USER_PAGE_H
#define EVFIT_RING_USER_PAGE_H

#include <stdbool.h>

#include "base/linux_abi.h"
#include "ring/registers.h"

typedef const volatile struct perf_event_mmap_page user_page;

/* The register has `width` bits, and is signed, since the kernel starts it below zero. */
static inline uint64_t counter_value(uint64_t raw, uint32_t width, int64_t offset)
{
	const uint32_t unused = -width & 63;

	return (uint64_t)offset + (uint64_t)((int64_t)(raw << unused) >> unused);
}

/* False while the event is off the PMU, or may not be read like this. */
static inline bool user_page_count(user_page *page, uint64_t *count)
{
	uint32_t sequence;

	do {
		uint32_t index;

		sequence = page->lock;
		index = page->index;
		if (index == 0)
			return false;
		*count = counter_value(read_counter_register(index - 1), page->pmc_width,
				       page->offset);
	} while (page->lock != sequence);
	return true;
}

/* The time that the event was enabled but off the PMU. It stands still while the event is on it. */
static inline uint64_t user_page_missed(user_page *page)
{
	return page->time_enabled - page->time_running;
}

/* The nanoseconds since the kernel last wrote the page's times. */
static inline uint64_t user_page_elapsed(user_page *page, uint64_t clock)
{
	const volatile struct short_clock_page *wrap = (const volatile void *)page;
	const uint32_t shift = page->time_shift;
	const uint64_t multiplier = page->time_mult;

	/* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Branch): it loses the second view */
	if (wrap->cap_user_time_short)
		clock = wrap->time_cycles + ((clock - wrap->time_cycles) & wrap->time_mask);
	return page->time_offset + (clock >> shift) * multiplier +
	       (((clock & ((UINT64_C(1) << shift) - 1)) * multiplier) >> shift);
}

static inline bool user_page_times(user_page *page, uint64_t *running, uint64_t *missed)
{
	uint32_t sequence;

	do {
		sequence = page->lock;
		if (!page->cap_user_time || page->index == 0)
			return false;
		*running = page->time_running + user_page_elapsed(page, read_clock_register());
		*missed = user_page_missed(page);
	} while (page->lock != sequence);
	return true;
}

#endif
