/* SPDX-License-Identifier: BSD-3-Clause */
/* Merges the preload library's events, which come in a batch from each thread, in order of time. */
#include "heap_queue.h"

#include "message.h"

enum {
	EVENT_WORDS = sizeof(struct heap_event) / sizeof(uint64_t)
};

struct heap_batch *heap_batch_new(uint32_t pid, uint32_t tid, uint64_t ticket, const void *events,
				  size_t size)
{
	struct heap_batch *batch = must(malloc(sizeof(*batch) + size));

	*batch = (struct heap_batch){ pid, tid, ticket, 0, size / sizeof(uint64_t) };
	memcpy(batch->words, events, size);
	return batch;
}

static struct heap_event next_event(const struct heap_batch *batch)
{
	struct heap_event event;

	memcpy(&event, batch->words + batch->next, sizeof(event));
	return event;
}

/* A faulty program may have written over the channel. */
static bool has_event(const struct heap_batch *batch)
{
	const size_t left = batch->count - batch->next;

	return left >= EVENT_WORDS && next_event(batch).words <= left - EVENT_WORDS;
}

static bool precedes(const struct heap_batch *a, const struct heap_batch *b)
{
	const uint64_t ours = a->words[a->next], theirs = b->words[b->next];

	return ours < theirs || (ours == theirs && a->ticket < b->ticket);
}

void heap_queue_add(heap_queue *queue, struct heap_batch *batch)
{
	size_t at = queue->count;

	if (!has_event(batch)) {
		free(batch);
		return;
	}
	*APPEND(queue) = batch;
	for (; at && precedes(batch, queue->items[(at - 1) / 2]); at = (at - 1) / 2)
		queue->items[at] = queue->items[(at - 1) / 2];
	queue->items[at] = batch;
}

static void replace_first(heap_queue *queue, struct heap_batch *batch)
{
	size_t at = 0;

	for (size_t child; (child = 2 * at + 1) < queue->count; at = child) {
		child += child + 1 < queue->count &&
			 precedes(queue->items[child + 1], queue->items[child]);
		if (!precedes(queue->items[child], batch))
			break;
		queue->items[at] = queue->items[child];
	}
	queue->items[at] = batch;
}

static void pass_on(const struct heap_batch *batch, const struct heap_event *event,
		    struct attribution *attribution)
{
	const uint64_t *payload = batch->words + batch->next + EVENT_WORDS;

	if (event->change == HEAP_REGION) {
		char *name = event->words ? payload_text(event, payload) : NULL;

		attribution_follow_region(attribution, batch->pid, batch->tid, name, event->size);
		free(name);
		return;
	}
	if (event->change == HEAP_THREAD_POINTER) {
		attribution_follow_thread_pointer(attribution, batch->pid, batch->tid,
						  event->address);
		return;
	}
	processes_follow_heap(&attribution->processes, batch->pid, batch->tid, event, payload);
	if (event->change == HEAP_ALLOCATED)
		attribution_follow_block(attribution, batch->pid, batch->tid, event->address,
					 event->size);
}

void heap_queue_replay(heap_queue *queue, uint64_t time, struct attribution *attribution)
{
	while (queue->count) {
		struct heap_batch *batch = queue->items[0];
		const struct heap_event event = next_event(batch);

		if (event.time > time)
			break;
		pass_on(batch, &event, attribution);
		batch->next += EVENT_WORDS + event.words;
		if (has_event(batch)) {
			replace_first(queue, batch);
			continue;
		}
		free(batch);
		if (--queue->count)
			replace_first(queue, queue->items[queue->count]);
	}
}
