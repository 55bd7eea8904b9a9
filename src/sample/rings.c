/* SPDX-License-Identifier: BSD-3-Clause */
/* Sizes and maps a sampler's rings. They are pinned, and outside the job's memory limit. */
#include "sample/rings.h"

#include <linux/capability.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/resource.h>

#include "base/array.h"
#include "base/error.h"
#include "base/process.h"
#include "base/text.h"

enum {
	KIB = 1024,
	/* For all the rings on the CPUs that the target may run on. */
	AFFINITY_BYTES = 32 * KIB * KIB,
	/* For all the others, which serve only if the program changes its affinity. */
	ELSEWHERE_BYTES = 2 * KIB * KIB,
	/* With their control pages, 256 of these take five eighths of the usual 8 MiB. */
	SPARING_BYTES = 16 * KIB,
	LONGEST_SAMPLE_BYTES = KIB,
};

static size_t least(size_t a, size_t b)
{
	return a < b ? a : b;
}

static size_t share_of(size_t bytes, size_t rings)
{
	return rings > 1 ? bytes / rings : bytes;
}

/* The kernel takes a power of two. */
static size_t pages_within(size_t bytes)
{
	size_t pages = 1;

	while (2 * pages <= bytes / (size_t)sysconf(_SC_PAGESIZE))
		pages *= 2;
	return pages;
}

static uint64_t status_field(const char *status, const char *label, int base)
{
	const char *line = strstr(status, label);

	return line ? strtoull(line + strlen(label), NULL, base) : 0;
}

/*
 * The kernel charges rings to the user's allowance, and only then to the process's limit. From then
 * on each sampler takes half of what is spare, so that the last of many threads still gets a ring.
 */
static size_t fair_share(void)
{
	struct rlimit limit;
	char status[4096];

	if (getrlimit(RLIMIT_MEMLOCK, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY ||
	    !file_read("/proc/self/status", status, sizeof(status)) ||
	    (status_field(status, "\nCapEff:", 16) & CAP_TO_MASK(CAP_IPC_LOCK)))
		return SIZE_MAX;

	const uint64_t pinned = status_field(status, "\nVmPin:", 10) * KIB;
	const uint64_t spare = limit.rlim_cur / 8 * 3;

	if (pinned == 0)
		return SIZE_MAX;
	return pinned + UINT64_C(2) * SPARING_BYTES < spare ? (size_t)(spare - pinned) / 2
							    : SPARING_BYTES;
}

static struct shared_ring *ring_on(const struct rings *rings, int32_t cpu)
{
	for (size_t i = 0; i < rings->count; i++)
		if (rings->list[i].cpu == cpu)
			return &rings->list[i];
	return NULL;
}

static bool list_rings(struct rings *rings, const struct streams *streams,
		       const cpu_set_t *affinity)
{
	for (size_t i = 0; i < streams->count; i++) {
		const int32_t cpu = streams->list[i].counter->fit.cpu;

		if (ring_on(rings, cpu))
			continue;

		struct shared_ring *list =
			array_reserve(rings->list, rings->count, rings->count + 1, sizeof(*list));

		if (!list)
			return false;
		rings->list = list;
		list[rings->count++] = (struct shared_ring){
			.cpu = cpu,
			.fd = streams->list[i].counter->fd,
			.in_affinity = cpu < 0 || CPU_ISSET((size_t)cpu, affinity),
		};
	}
	return true;
}

static void unmap_all(struct rings *rings)
{
	for (size_t i = 0; i < rings->count; i++)
		ring_unmap(&rings->list[i].ring);
}

/* They shrink together, or the first CPUs would leave none of the locked memory to the last. */
static int map_all(struct rings *rings, size_t pages, size_t pages_elsewhere)
{
	for (;; pages /= 2) {
		bool fitted = true;
		int status = EVFIT_OK;

		rings->bytes = pages * (size_t)sysconf(_SC_PAGESIZE);
		for (size_t i = 0; fitted && i < rings->count; i++) {
			struct shared_ring *shared = &rings->list[i];

			status = ring_map(&shared->ring, shared->fd,
					  shared->in_affinity ? pages
							      : least(pages, pages_elsewhere));
			fitted = status == EVFIT_OK && !shared->ring.shrunk;
		}
		if (fitted || pages == 1 || (status != EVFIT_OK && status != EVFIT_ELOCKED))
			return status;
		unmap_all(rings);
	}
}

int rings_map(struct rings *rings, const struct streams *samples, const struct streams *tasks,
	      uint32_t tid, size_t bytes)
{
	cpu_set_t affinity;
	size_t within = 0;

	if (sched_getaffinity((pid_t)tid, sizeof(affinity), &affinity) != 0)
		memset(&affinity, 0xff, sizeof(affinity));
	rings->scratch = calloc(RECORD_WORDS, sizeof(*rings->scratch));
	if (!rings->scratch || !list_rings(rings, samples, &affinity) ||
	    !list_rings(rings, tasks, &affinity))
		return refuse_memory();
	for (size_t i = 0; i < rings->count; i++)
		within += rings->list[i].in_affinity;

	const size_t elsewhere = rings->count - within;
	const size_t pages = pages_within(least(bytes, share_of(AFFINITY_BYTES, within)));

	rings->wanted_bytes = pages * (size_t)sysconf(_SC_PAGESIZE);
	/* Threads that start together must not all take the same share. */
	library_lock();

	const int status = map_all(rings, least(pages, pages_within(fair_share())),
				   pages_within(share_of(ELSEWHERE_BYTES, elsewhere)));

	library_unlock();
	return status;
}

void rings_free(struct rings *rings)
{
	unmap_all(rings);
	free(rings->list);
	free(rings->scratch);
}

int rings_connect(struct rings *rings, struct streams *streams)
{
	for (size_t i = 0; i < streams->count; i++) {
		struct stream *stream = &streams->list[i];
		struct shared_ring *shared = ring_on(rings, stream->counter->fit.cpu);

		if (!shared ||
		    (stream->counter->fd != shared->fd &&
		     ioctl(stream->counter->fd, PERF_EVENT_IOC_SET_OUTPUT, shared->fd) != 0))
			return evfit_refuse(
				EVFIT_EUNSUPPORTED, "give it rings of its own",
				"samplers can share rings only if they have one target");

		struct stream **last = &shared->first;

		while (*last)
			last = &(*last)->next;
		*last = stream;
	}
	return EVFIT_OK;
}

void rings_disconnect(struct rings *rings, const struct streams *streams)
{
	for (size_t i = 0; i < streams->count; i++) {
		const struct stream *stream = &streams->list[i];
		struct shared_ring *shared = ring_on(rings, stream->counter->fit.cpu);
		struct stream **link = shared ? &shared->first : NULL;

		while (link && *link && *link != stream)
			link = &(*link)->next;
		if (link && *link)
			*link = stream->next;
	}
}

bool shared_ring_is_full(const struct shared_ring *shared)
{
	const struct ring *ring = &shared->ring;

	return __atomic_load_n(&ring->page->data_head, __ATOMIC_RELAXED) - ring->page->data_tail >
	       ring->size - LONGEST_SAMPLE_BYTES;
}
