/* SPDX-License-Identifier: BSD-3-Clause */
/* Finds out whether a method of re-arming works here, and what its faults cost. */
#include "sample/method.h"

#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "sample/offer.h"

#define ROUNDS 3
#define LEAST_COST_NS 300
#define NO_EFFECT (-1)

/* A failed call is tried again next time: it may only have lacked a descriptor. */
static _Atomic int64_t known_costs[METHOD_COUNT];

static long minor_faults(void)
{
	struct rusage usage = { 0 };

	getrusage(RUSAGE_THREAD, &usage);
	return usage.ru_minflt;
}

/* Stores to each page. Returns the time for one, or NO_EFFECT unless most of them faulted. */
static int64_t time_stores(volatile char *pages, size_t page_size)
{
	const long faults = minor_faults();
	const int64_t begun = clock_ns(CLOCK_THREAD_CPUTIME_ID);

	for (size_t i = 0; i < WINDOW_PAGES; i++)
		pages[i * page_size] = 1;

	const int64_t each = (clock_ns(CLOCK_THREAD_CPUTIME_ID) - begun) / WINDOW_PAGES;

	if (minor_faults() - faults < WINDOW_PAGES / 2)
		return NO_EFFECT;
	/* A real fault also writes a sample, and finds the caches cold. */
	return each * 3 / 2 + LEAST_COST_NS;
}

static int64_t least_cost(const struct method *method, const struct reach *reach, char *pages,
			  size_t page_size)
{
	const struct region scratch = { (uintptr_t)pages,
					(uintptr_t)pages + WINDOW_PAGES * page_size };
	int64_t least = INT64_MAX;

	time_stores(pages, page_size);
	for (int round = 0; round < ROUNDS && least != NO_EFFECT; round++) {
		if (method->arm ? method->arm(reach, scratch, scratch) <= 0
				: !method_arm_process(method, getpid()))
			return 0;

		const int64_t cost = time_stores(pages, page_size);

		least = cost < least ? cost : least;
	}
	return least;
}

static int64_t try_method(enum method_id id)
{
	const size_t page_size = (size_t)getpagesize();
	const size_t size = WINDOW_PAGES * page_size;
	char *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	struct reach reach = { -1, -1 };

	if (pages == MAP_FAILED)
		return 0;
	madvise(pages, size, MADV_NOHUGEPAGE);
	if (id == METHOD_USERFAULT) {
		reach.userfault = userfault_prepare(userfault_create());
		reach.pagemap = procfs_open(getpid(), "pagemap", O_RDONLY);
	}

	const int64_t cost = least_cost(&methods[id], &reach, pages, page_size);

	munmap(pages, size);
	if (reach.userfault >= 0)
		close(reach.userfault);
	if (reach.pagemap >= 0)
		close(reach.pagemap);
	return cost;
}

int64_t method_probe(enum method_id id)
{
	int64_t cost = known_costs[id];

	if (cost == 0)
		known_costs[id] = cost = try_method(id);
	return cost == NO_EFFECT ? 0 : cost;
}
