/* SPDX-License-Identifier: BSD-3-Clause */
/* What the C examples share. */
#ifndef EXAMPLE_H
#define EXAMPLE_H

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include <evfit.h>
#include <papi.h>

/* PAPI gives a standard code; evfit adds the cause and the fix. */
static inline void check(int status)
{
	if (status >= PAPI_OK)
		return;
	fprintf(stderr, "%s: %s\n", PAPI_strerror(status), evfit_last_error());
	exit(EXIT_FAILURE);
}

/* Memory in small pages, each of which faults once, when it is first touched. */
static inline void *fresh_memory(size_t size)
{
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (memory == MAP_FAILED) {
		perror("mmap");
		exit(EXIT_FAILURE);
	}
	madvise(memory, size, MADV_NOHUGEPAGE);
	return memory;
}

/* Touches that many fresh pages, and returns the calling thread's page faults meanwhile. */
static inline long long count_faults(int pages)
{
	const size_t page_size = (size_t)sysconf(_SC_PAGESIZE);
	const size_t size = (size_t)pages * page_size;
	volatile char *memory = fresh_memory(size);
	int set = PAPI_NULL;
	long long faults;

	check(PAPI_create_eventset(&set));
	check(PAPI_add_named_event(set, "page-faults"));

	check(PAPI_start(set));
	for (size_t offset = 0; offset < size; offset += page_size)
		memory[offset] = 1;
	check(PAPI_stop(set, &faults));

	check(PAPI_cleanup_eventset(set));
	check(PAPI_destroy_eventset(&set));
	munmap((void *)memory, size);
	return faults;
}

#endif
