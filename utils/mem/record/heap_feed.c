/* SPDX-License-Identifier: BSD-3-Clause */
/* evfit's end of the channel from the preload library. */
#include "heap_feed.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "message.h"

struct heap_channel *heap_feed_open(uint64_t min_size)
{
	const int fd = memfd_create("evfit-heap", MFD_CLOEXEC);
	struct heap_channel *channel = MAP_FAILED;

	if (fd >= 0 && ftruncate(fd, sizeof(*channel)) == 0)
		channel = mmap(NULL, sizeof(*channel), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (channel == MAP_FAILED) {
		failure("cannot share memory with the command: %s; try --no-preload",
			strerror(errno));
		return NULL;
	}
	channel->magic = HEAP_CHANNEL_MAGIC;
	channel->min_size = min_size;

	char *path = format_text("/proc/%d/fd/%d", getpid(), fd);

	setenv(HEAP_CHANNEL_VARIABLE, path, 1);
	free(path);
	return channel;
}

void heap_feed_drain(struct heap_channel *channel, struct recorder *recorder)
{
	const unsigned char *states = (const unsigned char *)channel->states;

	for (const unsigned char *ready = states;
	     (ready = memchr(ready, SLOT_READY, HEAP_SLOTS - (size_t)(ready - states))); ready++) {
		const size_t slot = (size_t)(ready - states);

		atomic_thread_fence(memory_order_acquire);
		recorder_add_heap(recorder, &channel->events[slot]);
		atomic_store_explicit(&channel->states[slot], SLOT_EMPTY, memory_order_release);
	}
}

void heap_feed_close(struct heap_channel *channel, struct recorder *recorder)
{
	if (!channel->used)
		recorder_add_note(recorder,
				  "The program did not load evfit's preload library, as static and "
				  "set-user-ID programs do not, so heap blocks and threads' stacks "
				  "appear as anonymous mappings.");
	if (channel->skipped)
		recorder_add_note(
			recorder,
			"Some call sites allocated too often to be followed all the time. "
			"Their other blocks count as untracked heap or anonymous memory.");
	if (channel->closed)
		recorder_add_note(
			recorder,
			"Allocation tracking broke off, because evfit stalled or memory ran "
			"out. From then on, samples may be given to blocks that had been freed.");
	channel->closed = true;
}
