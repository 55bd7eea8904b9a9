// SPDX-License-Identifier: BSD-3-Clause
// A known number of page faults, for test programs that need no harness.
#ifndef CTESTS_CLI_PAGES_H
#define CTESTS_CLI_PAGES_H

#include <err.h>
#include <sys/mman.h>
#include <unistd.h>

static inline void fault_in(size_t count)
{
	const size_t page = (size_t)getpagesize();
	char *pages = mmap(NULL, (count + 1) * page, PROT_READ | PROT_WRITE,
			   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (pages == MAP_FAILED)
		err(1, "mmap");
	madvise(pages, count * page, MADV_NOHUGEPAGE);
	for (size_t i = 0; i < count; i++)
		((volatile char *)pages)[i * page] = 1;
}

#endif
