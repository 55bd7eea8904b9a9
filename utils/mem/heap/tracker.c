/* SPDX-License-Identifier: BSD-3-Clause */
/* Inside the sampled program: chooses the blocks to follow, and reports them. */
#include "tracker.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <unwind.h>

enum {
	/* Unwinding takes a few microseconds, so this pace costs a site under 1% of a CPU. */
	SITE_INTERVAL_NS = 1000 * 1000,
	SITE_BURST = 16384,
	SITE_BITS = 10,

	TRIES_BEFORE_NAP = 64,
	NAP_NS = 1000 * 1000,
	NAPS_BEFORE_GIVING_UP = 2000,
};

size_t tracker_min_size = SIZE_MAX;
atomic_uchar *_Atomic tracker_leaves[1 << (ADDRESS_BITS - LEAF_BITS)];

static struct heap_channel *channel;
static _Atomic uint64_t site_due[1 << SITE_BITS];

/* In a page that the kernel zeroes at any kind of fork; NULL where it cannot. */
static _Atomic pid_t *known_pid;

static void make_pid_page(void)
{
	void *page = mmap(NULL, sizeof(*known_pid), PROT_READ | PROT_WRITE,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (page != MAP_FAILED && madvise(page, sizeof(*known_pid), MADV_WIPEONFORK) == 0)
		known_pid = page;
	/* Now, before a child of vfork() can put its own there. */
	if (known_pid)
		*known_pid = getpid();
}

static pid_t own_pid(void)
{
	if (known_pid && !*known_pid)
		*known_pid = getpid();
	return known_pid ? *known_pid : getpid();
}

void tracker_attach(void)
{
	const char *path = secure_getenv(HEAP_CHANNEL_VARIABLE);
	const int saved_errno = errno;
	struct heap_channel *shared = MAP_FAILED;
	struct stat status;

	if (channel || !path)
		return;
	/* Once evfit has gone, its process id and so the path may be anybody's. */
	if (stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
	    status.st_size == sizeof(*shared)) {
		const int fd = open(path, O_RDWR | O_CLOEXEC);

		if (fd >= 0) {
			shared = mmap(NULL, sizeof(*shared), PROT_READ | PROT_WRITE, MAP_SHARED, fd,
				      0);
			close(fd);
		}
	}
	if (shared != MAP_FAILED && shared->magic == HEAP_CHANNEL_MAGIC) {
		make_pid_page();
		channel = shared;
		channel->used = true;
		tracker_min_size = (size_t)channel->min_size;
	}
	errno = saved_errno;
}

static bool try_to_send(const struct heap_event *event)
{
	for (int tries = 0; tries < TRIES_BEFORE_NAP; tries++) {
		const unsigned int slot = channel->next_slot++ % HEAP_SLOTS;
		unsigned char expected = SLOT_EMPTY;

		if (atomic_compare_exchange_strong(&channel->states[slot], &expected,
						   SLOT_WRITING)) {
			channel->events[slot] = *event;
			atomic_store_explicit(&channel->states[slot], SLOT_READY,
					      memory_order_release);
			return true;
		}
	}
	return false;
}

/* A dropped event would give samples to the wrong object, so this waits for room. */
void tracker_send(struct heap_event *event)
{
	static const struct timespec nap = { .tv_nsec = NAP_NS };
	const int saved_errno = errno;

	if (!channel)
		return;
	event->pid = own_pid();
	for (int naps = 0; !channel->closed && !try_to_send(event); naps++) {
		if (naps == NAPS_BEFORE_GIVING_UP)
			channel->closed = true;
		/* libc's nanosleep() would make malloc() a cancellation point. */
		syscall(SYS_nanosleep, &nap, NULL);
	}
	errno = saved_errno;
}

/* The stack pointer tells most callers of a wrapper apart. A race only blurs the pace. */
static bool site_has_credit(const void *caller)
{
	const uint64_t site = (uintptr_t)caller ^ (uint64_t)(uintptr_t)__builtin_frame_address(0)
							  << 16;
	_Atomic uint64_t *due = &site_due[site * 0x9e3779b97f4a7c15 >> (64 - SITE_BITS)];
	const uint64_t now = clock_ns(CLOCK_MONOTONIC_COARSE);
	const uint64_t next = atomic_load_explicit(due, memory_order_relaxed);

	if (next > now + (uint64_t)SITE_BURST * SITE_INTERVAL_NS)
		return false;
	atomic_store_explicit(due, (next > now ? next : now) + SITE_INTERVAL_NS,
			      memory_order_relaxed);
	return true;
}

/* Frame 0 is set beforehand; `depth` stays 0 until the walk has left this library. */
static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *argument)
{
	struct heap_event *event = argument;
	const uint64_t address = _Unwind_GetIP(context);

	if (address && (event->depth || address == event->frames[0]))
		event->frames[event->depth++] = address;
	return event->depth < HEAP_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static void send_block(enum heap_change change, const void *block, size_t size, const void *caller)
{
	struct heap_event event = {
		.time = clock_ns(CLOCK_MONOTONIC),
		.address = (uintptr_t)block,
		.size = size,
		.change = change,
		.frames = { (uintptr_t)caller },
	};

	_Unwind_Backtrace(add_frame, &event);
	if (!event.depth)
		event.depth = 1;
	tracker_send(&event);
}

bool tracker_report_block(enum heap_change change, const void *block, size_t size,
			  const void *caller)
{
	if (!channel || channel->closed || (uint64_t)(uintptr_t)block >> ADDRESS_BITS)
		return false;
	if (size < HEAP_LARGE_BLOCK && !site_has_credit(caller)) {
		if (!channel->skipped)
			channel->skipped = true;
		return false;
	}
	send_block(change, block, size, caller);
	return true;
}

static void add_leaf(const void *block)
{
	const int saved_errno = errno;
	atomic_uchar *none = NULL;
	void *leaf = mmap(NULL, LEAF_BYTES, PROT_READ | PROT_WRITE,
			  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

	if (leaf == MAP_FAILED) {
		channel->closed = true;
	} else {
		madvise(leaf, LEAF_BYTES, MADV_NOHUGEPAGE);
		if (!atomic_compare_exchange_strong(&tracker_leaves[(uintptr_t)block >> LEAF_BITS],
						    &none, leaf))
			munmap(leaf, LEAF_BYTES);
	}
	errno = saved_errno;
}

void tracker_remember(const void *block)
{
	unsigned char bit;
	atomic_uchar *byte;

	if (!tracker_byte_of(block, &bit))
		add_leaf(block);
	byte = tracker_byte_of(block, &bit);
	if (byte)
		atomic_fetch_or_explicit(byte, bit, memory_order_relaxed);
}

bool tracker_forget(const void *block)
{
	unsigned char bit;
	atomic_uchar *byte = tracker_byte_of(block, &bit);

	if (!byte || !tracker_follows(block))
		return false;
	atomic_fetch_and_explicit(byte, (unsigned char)~bit, memory_order_relaxed);
	return true;
}
