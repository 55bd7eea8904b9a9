// SPDX-License-Identifier: BSD-3-Clause
// Work that causes a known number of events.
#include "workload.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "harness.h"

// Sanitizers' shadow memory would take faults of its own.
#define UNINSTRUMENTED __attribute__((noinline, no_sanitize("address", "thread", "undefined")))

// Linux 5.14's values, which older C libraries lack. An older kernel refuses them harmlessly.
enum {
	POPULATE_READ = 22,
	POPULATE_WRITE = 23
};

static size_t page_size(void)
{
	return (size_t)sysconf(_SC_PAGESIZE);
}

// mremap gives the area its size because the sanitizers' mmap and munmap write shadow memory.
char *map_fresh_pages(size_t count)
{
	char *seed = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	assert_true(seed != MAP_FAILED);
	madvise(seed, page_size(), MADV_NOHUGEPAGE);

	char *pages = mremap(seed, page_size(), count * page_size(), MREMAP_MAYMOVE);

	assert_true(pages != MAP_FAILED);
	return pages;
}

UNINSTRUMENTED void store_to_pages(char *pages, size_t count)
{
	size_t step = page_size();

	for (size_t i = 0; i < count; i++)
		((volatile char *)pages)[i * step] = 1;
}

void touch_pages(size_t count)
{
	if (!count)
		return;

	char *pages = map_fresh_pages(count);

	store_to_pages(pages, count);
	syscall(SYS_munmap, pages, count * page_size());
}

__attribute__((noinline)) void prefault_stack(void)
{
	volatile char area[64 * 1024];

	for (size_t i = 0; i < sizeof(area); i += 512)
		area[i] = 0;
}

void prefault_process(void)
{
	const size_t largest = (size_t)8 << 20; // leaves out the sanitizers' reservations
	FILE *maps = fopen("/proc/self/maps", "re");
	char line[512];

	prefault_stack();
	if (!maps)
		return;
	while (fgets(line, sizeof(line), maps)) {
		void *start, *end;
		char mode[5];

		if (sscanf(line, "%p-%p %4s", &start, &end, mode) != 3 || mode[3] != 'p')
			continue;

		size_t size = (size_t)((char *)end - (char *)start);

		if (size <= largest)
			madvise(start, size, mode[1] == 'w' ? POPULATE_WRITE : POPULATE_READ);
	}
	fclose(maps);
}

int64_t thread_cpu_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec * 1000 * NS_PER_MS + now.tv_nsec;
}

UNINSTRUMENTED void spin_ms(int64_t milliseconds)
{
	int64_t end = thread_cpu_ns() + milliseconds * NS_PER_MS;

	while (thread_cpu_ns() < end)
		for (volatile int i = 0; i < 50000; i++)
			continue;
}

void sleep_times(int count)
{
	for (int i = 0; i < count; i++) {
		struct timespec rest = { .tv_nsec = NS_PER_MS / 2 };

		while (nanosleep(&rest, &rest) && errno == EINTR)
			continue;
	}
}
