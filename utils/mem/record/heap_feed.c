/* SPDX-License-Identifier: BSD-3-Clause */
/* evfit's end of the channel from the preload library. */
#include "heap_feed.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>

#include "commands.h"
#include "elf_file.h"
#include "heap_queue.h"
#include "installation.h"
#include "message.h"
#include "names.h"

struct heap_feed {
	struct heap_channel *channel;
	struct recorder *recorder; /* NULL until it is started */
	pthread_t thread;
	bool has_thread;
	atomic_bool stopping;
	pthread_mutex_t lock;
	uint16_t taken[HEAP_CHUNKS]; /* bytes, of a chunk that was locked at the last visit */
};

static bool names_an_allocator(const char *libraries)
{
	char *list = must(strdup(libraries ? libraries : "")), *rest = list;
	bool found = false;

	for (const char *library; !found && (library = strsep(&rest, ": "));)
		found = is_allocator(library);
	free(list);
	return found;
}

static bool has_own_allocator(const char *command)
{
	bool found = names_an_allocator(getenv("LD_PRELOAD"));
	const char *library;
	struct elf_file file;

	if (found || !elf_file_map(&file, open_command(command)))
		return found;
	for (size_t i = 0; !found && (library = elf_file_needed(&file, i)); i++)
		found = is_allocator(library);
	elf_file_unmap(&file);
	return found;
}

static int preload_tracker(const char *command)
{
	char *library = installed_file(has_own_allocator(command) ? HEAP_LIBRARY_FOR_ALLOCATORS
								  : HEAP_LIBRARY);
	const int status = library ? preload(library) : STATUS_FAILED;

	free(library);
	if (status != STATUS_OK)
		return status;
	/* AddressSanitizer refuses to come second, although every call is passed on to it. */
	return prepend_path("ASAN_OPTIONS", "verify_asan_link_order=0");
}

static void publish_tick(struct heap_channel *channel)
{
	channel->tick = (uint32_t)(clock_ns(CLOCK_MONOTONIC) / 1000000 % INT32_MAX + 1);
}

static struct heap_channel *make_channel(uint64_t min_size)
{
	const int fd = memfd_create("evfit-heap", MFD_CLOEXEC);
	struct heap_channel *channel = MAP_FAILED;

	if (fd >= 0 && ftruncate(fd, sizeof(*channel)) == 0)
		channel = mmap(NULL, sizeof(*channel), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (channel == MAP_FAILED) {
		warning("heap blocks get no names: cannot share memory with the command: %s",
			strerror(errno));
		return NULL;
	}
	channel->magic = HEAP_CHANNEL_MAGIC;
	channel->min_size = min_size;
	publish_tick(channel);

	char *path = format_text("/proc/%d/fd/%d", getpid(), fd);

	setenv(HEAP_CHANNEL_VARIABLE, path, 1);
	free(path);
	return channel;
}

int heap_feed_open(const char *command, uint64_t min_size, struct heap_feed **feed)
{
	/* The channel counts against the limit on file sizes. */
	const sighandler_t former = signal(SIGXFSZ, SIG_IGN);
	struct heap_channel *channel = make_channel(min_size);

	signal(SIGXFSZ, former);
	if (!channel)
		return STATUS_OK;
	if (preload_tracker(command) != STATUS_OK)
		return STATUS_FAILED;
	*feed = must(calloc(1, sizeof(**feed)));
	(*feed)->channel = channel;
	pthread_mutex_init(&(*feed)->lock, NULL);
	return STATUS_OK;
}

static void drain_chunk(struct heap_feed *feed, size_t index)
{
	struct heap_chunk *chunk = &feed->channel->chunks[index];
	uint64_t state = chunk->state;
	const size_t used = state & CHUNK_USED_MASK, taken = feed->taken[index];

	if (used > taken && used <= HEAP_CHUNK_BYTES) {
		const uint64_t ticket =
			(state & ~(uint64_t)(CHUNK_USED_MASK | CHUNK_LOCKED)) + taken;

		recorder_add_heap(feed->recorder,
				  heap_batch_new(chunk->pid, chunk->tid, ticket,
						 (char *)chunk->words + taken, used - taken));
		feed->taken[index] = (uint16_t)used;
	}
	if (state && !(state & CHUNK_LOCKED) &&
	    atomic_compare_exchange_strong(&chunk->state, &state, 0))
		feed->taken[index] = 0;
}

void heap_feed_drain(struct heap_feed *feed)
{
	struct heap_channel *channel = feed->channel;

	pthread_mutex_lock(&feed->lock);
	/* The pages of the other chunks have never been needed. */
	for (size_t i = 0; i < HEAP_CHUNKS && i < channel->chunks_used; i++)
		drain_chunk(feed, i);
	publish_tick(channel);

	const bool ran_out = atomic_exchange(&channel->next_chunk, 0) >= HEAP_CHUNKS;

	channel->visits++;
	if (ran_out)
		syscall(SYS_futex, &channel->visits, FUTEX_WAKE, INT_MAX, NULL, NULL, 0);
	pthread_mutex_unlock(&feed->lock);
}

static void *answer_calls(void *argument)
{
	struct heap_feed *feed = argument;

	for (uint32_t answered = 0; !feed->stopping;) {
		syscall(SYS_futex, &feed->channel->calls, FUTEX_WAIT, answered, NULL, NULL, 0);
		answered = feed->channel->calls;
		heap_feed_drain(feed);
	}
	return NULL;
}

/* Without the thread, a program that allocates fast waits for the next regular drain. */
void heap_feed_start(struct heap_feed *feed, struct recorder *recorder)
{
	feed->recorder = recorder;
	feed->has_thread = start_quiet_thread(&feed->thread, answer_calls, feed) == 0;
}

static void note_gaps(const struct heap_channel *channel, struct recorder *recorder)
{
	if (!channel->used)
		recorder_add_note(recorder,
				  "The program did not load evfit's preload library, as static and "
				  "set-user-ID programs do not, so heap blocks and threads' stacks "
				  "appear as anonymous mappings.");
	if (channel->sanitized)
		recorder_add_note(recorder,
				  "The program runs under a sanitizer, so its heap blocks "
				  "and threads' stacks have no names.");
	if (channel->skipped)
		recorder_add_note(
			recorder,
			"Some call sites freed and allocated too often to be followed all the "
			"time. Their other blocks count as short-lived or anonymous memory.");
	if (channel->closed)
		recorder_add_note(recorder,
				  "Allocation tracking broke off, because evfit stalled. From "
				  "then on, samples may be given to blocks that had been freed.");
}

void heap_feed_close(struct heap_feed *feed)
{
	struct heap_channel *channel = feed->channel;

	if (feed->has_thread) {
		feed->stopping = true;
		channel->calls++;
		syscall(SYS_futex, &channel->calls, FUTEX_WAKE, 1, NULL, NULL, 0);
		pthread_join(feed->thread, NULL);
	}
	if (feed->recorder) {
		heap_feed_drain(feed);
		note_gaps(channel, feed->recorder);
	}
	channel->closed = true;
	munmap(channel, sizeof(*channel));
	free(feed);
}
