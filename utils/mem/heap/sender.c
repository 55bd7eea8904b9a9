/* SPDX-License-Identifier: BSD-3-Clause */
/* The sampled program's end of the channel. */
#include "sender.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "base/linux_abi.h"

enum {
	NAP_NS = 10 * 1000 * 1000,
	NAPS_BEFORE_GIVING_UP = 500,
	EVENT_WORDS = sizeof(struct heap_event) / sizeof(uint64_t),
};

struct heap_channel *channel;

struct process {
	_Atomic uint32_t pid;
	uint64_t clock_offset;
};

/* In a page that the kernel zeroes at any kind of fork. */
static struct process *process;

static THREAD_LOCAL struct {
	struct heap_chunk *chunk;
	uint64_t state; /* as this thread left it */
	uint32_t pid, tid;
} thread;

void *map_private(size_t size)
{
	const int saved_errno = errno;
	void *memory = mmap64(NULL, size, PROT_READ | PROT_WRITE,
			      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

	if (memory == MAP_FAILED)
		memory = NULL;
	else
		madvise(memory, size, MADV_NOHUGEPAGE);
	errno = saved_errno;
	return memory;
}

/* In a namespace of process ids, the /proc that led to the channel knows us as evfit does. */
static __attribute__((noinline)) uint32_t identify_process(void)
{
	const int saved_errno = errno;
	char text[16] = "";

	if (readlink("/proc/self", text, sizeof(text) - 1) <= 0)
		*text = '\0';
	process->clock_offset = time_namespace_offset();
	process->pid = *text ? (uint32_t)strtoul(text, NULL, 10) : (uint32_t)getpid();
	errno = saved_errno;
	return process->pid;
}

uint32_t sender_pid(void)
{
	const uint32_t pid = atomic_load_explicit(&process->pid, memory_order_acquire);

	return pid ? pid : identify_process();
}

uint64_t sender_time(void)
{
	sender_pid();
	return clock_ns(CLOCK_MONOTONIC) - process->clock_offset;
}

static struct heap_channel *map_channel(const char *path)
{
	struct stat status;

	/* Once evfit has gone, its process id and so the path may be anybody's. */
	if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
	    status.st_size != sizeof(*channel))
		return NULL;
	const int fd = open(path, O_RDWR | O_CLOEXEC);

	if (fd < 0)
		return NULL;
	struct heap_channel *shared =
		mmap64(NULL, sizeof(*shared), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);

	close(fd);
	return shared != MAP_FAILED && shared->magic == HEAP_CHANNEL_MAGIC ? shared : NULL;
}

void sender_attach(void)
{
	const char *path = secure_getenv(HEAP_CHANNEL_VARIABLE);
	const int saved_errno = errno;

	if (channel || !path)
		return;
	struct heap_channel *shared = map_channel(path);

	if (shared)
		process = map_private(sizeof(*process));
	if (process && madvise(process, sizeof(*process), MADV_WIPEONFORK) == 0) {
		/* Now, before a child of vfork() can put its own there. */
		identify_process();
		shared->used = true;
		channel = shared;
	}
	errno = saved_errno;
}

static void call_reader(void)
{
	channel->calls++;
	syscall(SYS_futex, &channel->calls, FUTEX_WAKE, 1, NULL, NULL, 0);
}

static bool take_free_chunk(void)
{
	const uint64_t state = ++channel->tickets << CHUNK_TICKET_SHIFT;

	for (uint32_t index; (index = channel->next_chunk++) < HEAP_CHUNKS;) {
		struct heap_chunk *chunk = &channel->chunks[index];
		uint64_t unused = 0;

		for (uint32_t used = channel->chunks_used; used <= index;)
			atomic_compare_exchange_weak(&channel->chunks_used, &used, index + 1);
		if (index == HEAP_CHUNKS / 2)
			call_reader();
		if (atomic_compare_exchange_strong(&chunk->state, &unused, state | CHUNK_LOCKED)) {
			chunk->pid = thread.pid;
			chunk->tid = thread.tid;
			thread.chunk = chunk;
			thread.state = state;
			return true;
		}
	}
	return false;
}

/* A dropped event would give samples to the wrong object, so this waits for room. */
static __attribute__((noinline)) bool lock_new_chunk(void)
{
	static const struct timespec nap = { .tv_nsec = NAP_NS };
	const int saved_errno = errno;
	bool found = false;

	if (thread.pid != sender_pid()) {
		thread.pid = sender_pid();
		thread.tid = (uint32_t)syscall(SYS_gettid);
	}
	for (int naps = 0; !channel->closed;) {
		const uint32_t visits = channel->visits;

		found = take_free_chunk();
		if (found)
			break;
		call_reader();
		/* Only a nap that evfit did not end counts against it. */
		if (syscall(SYS_futex, &channel->visits, FUTEX_WAIT, visits, &nap, NULL, 0) != 0 &&
		    errno == ETIMEDOUT && ++naps == NAPS_BEFORE_GIVING_UP)
			channel->closed = true;
	}
	errno = saved_errno;
	return found;
}

static bool lock_chunk(size_t size)
{
	uint64_t expected = thread.state;

	if (thread.pid == sender_pid() && thread.chunk &&
	    (expected & CHUNK_USED_MASK) + size <= HEAP_CHUNK_BYTES &&
	    atomic_compare_exchange_strong(&thread.chunk->state, &expected,
					   expected | CHUNK_LOCKED))
		return true;
	return lock_new_chunk();
}

void send_event(struct heap_event event, const uint64_t *payload)
{
	const size_t size = sizeof(event) + event.words * sizeof(*payload);

	if (!channel || !lock_chunk(size))
		return;
	struct heap_chunk *chunk = thread.chunk;
	const uint64_t state = thread.state;
	uint64_t *words = chunk->words + (state & CHUNK_USED_MASK) / sizeof(*words);

	if (!event.time)
		event.time = sender_time();
	memcpy(words, &event, sizeof(event));
	for (size_t i = 0; i < event.words; i++)
		((volatile uint64_t *)words)[EVENT_WORDS + i] = payload[i];
	thread.state = state + size;
	atomic_store_explicit(&chunk->state, state + size, memory_order_release);
}

void send_text(struct heap_event event, const char *text)
{
	uint64_t payload[(HEAP_LONGEST_NAME + 1) / sizeof(uint64_t)] = { 0 };
	size_t length = 0;

	for (; text && text[length] && length < HEAP_LONGEST_NAME; length++)
		((char *)payload)[length] = text[length];
	if (text)
		event.words = (uint32_t)(length / sizeof(*payload) + 1);
	send_event(event, payload);
}
