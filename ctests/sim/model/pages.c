// SPDX-License-Identifier: BSD-3-Clause
// Mappings that stand in for the kernel's, where a software event's would behave otherwise.
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "model.h"

/* The program gets a second view, which it may unmap. Like the kernel's, neither is inherited. */
static void *share_with_program(struct event *event, size_t size)
{
	void *own =
		NEXT(mmap)(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	if (own == MAP_FAILED)
		return own;
	madvise(own, size, MADV_DONTFORK);
	event->mapping = (struct mapping){ .shown = own, .size = size, .owner = getpid() };
	return mremap(own, 0, size, MREMAP_MAYMOVE);
}

/* intel_pmu_hw_config(): with large PEBS, records wait in the CPU's buffer. */
static bool has_large_pebs(const struct event *event)
{
	const struct perf_event_attr *attr = &event->attr;

	return event->pmu->driver == &intel_driver && attr->precise_ip && !attr->freq &&
	       (!attr->wakeup_events || attr->watermark);
}

static bool ring_is_batched(const struct event *event)
{
	for (event = event->leader; event; event = event->sibling)
		if (has_large_pebs(event))
			return setting("pebs_batches");
	return false;
}

void *pages_map(struct event *event, size_t size)
{
	void *ring, *shown;

	if (event->mapping.shown)
		return NULL;
	if (size == (size_t)getpagesize() ? !offers_rdpmc(event) : !ring_is_batched(event))
		return NULL;
	ring = NEXT(mmap)(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, event->fd, 0);
	if (ring == MAP_FAILED)
		return ring;
	shown = share_with_program(event, size);
	event->mapping.real = ring;
	pages_update();
	return shown;
}

static uint64_t *word_at(const struct perf_event_mmap_page *page, uint64_t position)
{
	return (uint64_t *)page +
	       (page->data_offset + position % page->data_size) / sizeof(uint64_t);
}

/* intel_pmu_drain_pebs_nhm() logs a collision in place of its sample. Here it keeps the size. */
static void collide_samples(const struct perf_event_mmap_page *page)
{
	struct perf_event_header header;

	for (uint64_t at = page->data_tail; at < page->data_head; at += header.size) {
		uint64_t *first = word_at(page, at + sizeof(header));

		memcpy(&header, word_at(page, at), sizeof(header));
		if (header.type != PERF_RECORD_SAMPLE)
			continue;
		header.type = PERF_RECORD_LOST_SAMPLES;
		memcpy(word_at(page, at), &header, sizeof(header));
		/* The event's id starts a sample, and ends any other record. */
		*word_at(page, at + header.size - sizeof(uint64_t)) = *first;
		*first = 1;
	}
}

/* intel_pmu_drain_pebs_buffer() */
static void flush_ring(const struct mapping *mapping)
{
	const uint64_t tail = mapping->shown->data_tail;

	mapping->real->data_tail = tail;
	memcpy(mapping->shown, mapping->real, mapping->size);
	if (setting("pebs_collisions"))
		collide_samples(mapping->shown);
}

static bool is_mapped_here(const struct event *event)
{
	return event->mapping.shown && event->mapping.owner == getpid();
}

void pages_update(void)
{
	for (struct event *event = NULL; (event = event_after(event));) {
		if (!is_mapped_here(event))
			continue;
		if (event->mapping.size == (size_t)getpagesize())
			update_user_page(event);
		else
			flush_ring(&event->mapping);
	}
}

void pages_unmap(struct event *event)
{
	if (!is_mapped_here(event))
		return;
	munmap(event->mapping.shown, event->mapping.size);
	munmap(event->mapping.real, event->mapping.size);
}
