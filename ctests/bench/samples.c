// SPDX-License-Identifier: BSD-3-Clause
// What memory samples cost, as ratios within one run: a drain against raw system calls, and a
// sweep with time samples against one without. Times are of the thread's CPU.
#include <linux/perf_event.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "evfit.h"

enum {
	ROUNDS = 101,
	FAULTS = 4096,
	RING_PAGES = 128,
	SWEEPS = 500,
	ARRAY_BYTES = 32 << 20,
};

static struct evfit_sample samples[FAULTS + 64];

static void require(bool condition, const char *what)
{
	if (!condition) {
		fprintf(stderr, "%s failed. %s\n", what, evfit_last_error());
		exit(EXIT_FAILURE);
	}
}

static double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
	return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static void keep_least(double *least, double value)
{
	if (*least == 0 || value < *least)
		*least = value;
}

static void *map(size_t size, int advice)
{
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	require(memory != MAP_FAILED, "mmap");
	madvise(memory, size, advice);
	return memory;
}

static double time_faults(void)
{
	const size_t page = (size_t)getpagesize();
	volatile char *pages = map(FAULTS * page, MADV_NOHUGEPAGE);
	const double begun = now();

	for (size_t i = 0; i < FAULTS; i++)
		pages[i * page] = 1;

	const double taken = now() - begun;

	munmap((void *)pages, FAULTS * page);
	return taken / FAULTS;
}

struct cost {
	double fault, drain;
};

// The least that any consumer must do: copy each record's five words out of the ring.
static size_t drain_raw(struct perf_event_mmap_page *ring)
{
	const uint64_t *words = (const void *)((char *)ring + ring->data_offset);
	const uint64_t mask = ring->data_size / 8 - 1;
	const uint64_t head = __atomic_load_n(&ring->data_head, __ATOMIC_ACQUIRE);
	size_t count = 0;

	for (uint64_t at = ring->data_tail / 8; at != head / 8;) {
		struct perf_event_header header;
		uint64_t copy[5];

		memcpy(&header, &words[at & mask], sizeof(header));
		for (size_t i = 0; i < 5; i++)
			copy[i] = words[(at + 1 + i) & mask];
		memcpy(&samples[count], copy, sizeof(copy));
		count += header.type == PERF_RECORD_SAMPLE;
		at += header.size / 8;
	}
	__atomic_store_n(&ring->data_tail, head, __ATOMIC_RELEASE);
	return count;
}

static void compare_drains(void)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_PAGE_FAULTS,
		.sample_period = 1,
		.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME |
			       PERF_SAMPLE_ADDR | PERF_SAMPLE_CPU,
		.disabled = 1,
		.exclude_kernel = 1,
	};
	const int fd = (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
	void *ring = mmap(NULL, (RING_PAGES + 1) * (size_t)getpagesize(), PROT_READ | PROT_WRITE,
			  MAP_SHARED, fd, 0);
	struct evfit_sampler *sampler = NULL;
	struct cost raw = { 0 }, ours = { 0 };
	double plain = 0;

	require(ring != MAP_FAILED, "the raw ring");
	require(evfit_sampler_new("MEM_FAULTS", NULL, &sampler) == EVFIT_OK, "the sampler");
	for (int round = 0; round < ROUNDS; round++) {
		keep_least(&plain, time_faults());

		ioctl(fd, PERF_EVENT_IOC_ENABLE, 0);
		keep_least(&raw.fault, time_faults());
		ioctl(fd, PERF_EVENT_IOC_DISABLE, 0);

		double begun = now();

		require(drain_raw(ring) >= FAULTS, "the raw drain");
		keep_least(&raw.drain, (now() - begun) / FAULTS);

		evfit_sampler_start(sampler);
		keep_least(&ours.fault, time_faults());
		evfit_sampler_stop(sampler);
		begun = now();
		require(evfit_sampler_drain(sampler, samples, FAULTS, sizeof(*samples)) == FAULTS,
			"the drain");
		keep_least(&ours.drain, (now() - begun) / FAULTS);
	}
	evfit_sampler_free(sampler);

	const double floor = raw.fault - plain + raw.drain;
	const double whole = ours.fault - plain + ours.drain;

	printf("one sample, taken and drained: %.0f ns; floor %.0f ns; ratio %.2f\n", whole, floor,
	       whole / floor);
	printf("the drain alone: %.1f ns; floor %.1f ns; ratio %.2f\n", ours.drain, raw.drain,
	       ours.drain / raw.drain);
}

// Two processes take turns, sweep by sweep, so that the machine's moods hit both alike.
static void pass_turn(int to, int from)
{
	char token = 0;

	require(write(to, &token, 1) == 1 && read(from, &token, 1) == 1, "taking turns");
}

// Three equal arrays are filled, and the middle one is swept.
static double time_sweeps(struct evfit_sampler *sampler, int advice, int to, int from)
{
	char *arrays = map(3UL * ARRAY_BYTES, advice);
	volatile uint64_t *hot = (void *)(arrays + ARRAY_BYTES);
	const double begun = now();

	if (sampler)
		evfit_sampler_start(sampler);
	memset(arrays, 1, 3UL * ARRAY_BYTES);
	for (int sweep = 0; sweep < SWEEPS; sweep++) {
		pass_turn(to, from);
		for (size_t i = 0; i < ARRAY_BYTES / sizeof(*hot); i++)
			hot[i]++;
		if (sampler)
			evfit_sampler_drain(sampler, samples, FAULTS, sizeof(*samples));
	}
	if (sampler)
		evfit_sampler_stop(sampler);

	const double taken = now() - begun;

	munmap(arrays, 3UL * ARRAY_BYTES);
	return taken;
}

static void compare_sweeps(const char *title, int advice)
{
	struct evfit_sampler *sampler = NULL;
	struct evfit_sample_totals totals;
	int down[2], up[2];
	double plain = 0;
	char token = 0;

	if (evfit_sampler_new("MEM_TIME", NULL, &sampler) != EVFIT_OK) {
		printf("time samples are not measured: %s\n", evfit_last_error());
		return;
	}
	require(pipe(down) == 0 && pipe(up) == 0, "pipe");
	if (fork() == 0) {
		require(read(down[0], &token, 1) == 1, "the first turn");
		plain = time_sweeps(NULL, advice, up[1], down[0]);
		_exit(write(up[1], &plain, sizeof(plain)) != sizeof(plain));
	}

	const double sampled = time_sweeps(sampler, advice, down[1], up[0]);

	require(write(down[1], &token, 1) == 1 &&
			read(up[0], &plain, sizeof(plain)) == sizeof(plain),
		"the plain sweeps");
	wait(NULL);
	evfit_sampler_totals(sampler, &totals, sizeof(totals));
	printf("sweeps on %s, %llu samples: %.0f ms; plain %.0f ms; ratio %.3f\n", title,
	       (unsigned long long)totals.delivered, sampled / 1e6, plain / 1e6, sampled / plain);
	evfit_sampler_free(sampler);
}

int main(void)
{
	cpu_set_t here;

	CPU_ZERO(&here);
	CPU_SET((size_t)sched_getcpu(), &here);
	sched_setaffinity(0, sizeof(here), &here);
	compare_drains();
	compare_sweeps("small pages", MADV_NOHUGEPAGE);
	compare_sweeps("huge pages", MADV_HUGEPAGE);
	return EXIT_SUCCESS;
}
