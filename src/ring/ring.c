/* SPDX-License-Identifier: BSD-3-Clause */
/* Maps an event's ring, and has its overflows signalled. */
#include "ring/ring.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/error.h"
#include "base/linux_abi.h"
#include "base/process.h"

static size_t page_size(void)
{
	return (size_t)sysconf(_SC_PAGESIZE);
}

/* Otherwise the first drain would add page faults of its own to the user's counts. */
static void touch(struct ring *ring)
{
	const size_t step = page_size();

	for (uint64_t offset = 0; offset < ring->size; offset += step)
		(void)*(const volatile unsigned char *)(ring->data + offset);
	ring_begin(ring);
	ring->tail = ring->end;
	if (ring->size)
		ring_release(ring);
}

bool ring_try_map(struct ring *ring, int fd, size_t pages)
{
	const size_t page = page_size();

	for (size_t fitting = pages;; fitting /= 2) {
		/* A ring that is writable is never overwritten: the kernel counts what it drops. */
		void *memory = mmap(NULL, (fitting + 1) * page,
				    PROT_READ | (pages ? PROT_WRITE : 0), MAP_SHARED, fd, 0);

		if (memory != MAP_FAILED) {
			*ring = (struct ring){ .page = memory,
					       .data = (const unsigned char *)memory + page,
					       .size = fitting * page,
					       .process = process_generation,
					       .shrunk = fitting < pages };
			touch(ring);
			return true;
		}
		if (fitting <= 1 || (errno != EPERM && errno != ENOMEM))
			return false;
	}
}

int ring_map(struct ring *ring, int fd, size_t pages)
{
	struct rlimit limit = { 0, 0 };

	if (ring_try_map(ring, fd, pages))
		return EVFIT_OK;
	if (errno != EPERM)
		return refuse_errno(errno, "mapping the event's ring");
	getrlimit(RLIMIT_MEMLOCK, &limit);
	return evfit_refuse(
		EVFIT_ELOCKED,
		"raise the limit (ulimit -l) or sysctl kernel.perf_event_mlock_kb, or "
		"sample in fewer threads",
		"out of locked memory for a sample ring: perf_event_mlock_kb is %d for each "
		"CPU, and RLIMIT_MEMLOCK is %llu KiB",
		evfit_settings().mlock_kb, (unsigned long long)limit.rlim_cur / 1024);
}

void ring_unmap(struct ring *ring)
{
	/* A forked child has no copy of the ring, and may have something else at its address. */
	if (ring->page && ring->process == process_generation)
		munmap(ring->page, (size_t)ring->size + page_size());
	ring->page = NULL;
}

const struct perf_event_header *ring_unwrap(const struct ring *ring, uint64_t offset,
					    uint64_t *scratch, size_t scratch_size)
{
	const struct perf_event_header *record = (const void *)(ring->data + offset);
	const size_t size = record->size < scratch_size ? record->size : scratch_size;
	const size_t room = (size_t)(ring->size - offset);
	const size_t first = size < room ? size : room;
	struct perf_event_header header = *record;

	memcpy(scratch, record, first);
	memcpy((unsigned char *)scratch + first, ring->data, size - first);
	header.size = (uint16_t)size;
	return memcpy(scratch, &header, sizeof(header));
}

int ring_signal_overflows(int fd, int signal)
{
	const struct f_owner_ex owner = { F_OWNER_TID, gettid() };

	if (fcntl(fd, F_SETOWN_EX, &owner) != 0 || fcntl(fd, F_SETSIG, signal) != 0 ||
	    fcntl(fd, F_SETFL, O_ASYNC | O_NONBLOCK) != 0)
		return refuse_errno(errno, "setting up the overflow signal");
	return EVFIT_OK;
}
