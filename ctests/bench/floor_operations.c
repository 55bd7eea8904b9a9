/* SPDX-License-Identifier: BSD-3-Clause */
/* The floor: each operation by raw system calls, in the cheapest way that is still correct. */
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include "software_events.h"
#include "worker.h"

#define RING_PAGES 32 /* holds a whole batch of samples, so nothing need interrupt it */

struct group {
	int fds[EVENTS_MAX];
	int count;
};

static struct group group;
static int event_count;
static struct perf_event_mmap_page *ring;

static struct group open_group(struct perf_event_attr attr)
{
	struct group opened = { .count = event_count };

	for (int i = 0; i < opened.count; i++) {
		opened.fds[i] = open_software_event(i, i ? opened.fds[0] : -1, attr);
		if (opened.fds[i] < 0)
			fail("perf_event_open", i);
	}
	return opened;
}

static void close_group(const struct group *doomed)
{
	for (int i = doomed->count - 1; i >= 0; i--)
		close(doomed->fds[i]);
}

static void read_values(const struct group *counted)
{
	uint64_t values[EVENTS_MAX + 1];

	if (read(counted->fds[0], values, sizeof(values)) < 0)
		fail("read", 0);
}

static void count_nothing(const struct group *counted)
{
	ioctl(counted->fds[0], PERF_EVENT_IOC_ENABLE, 0);
	ioctl(counted->fds[0], PERF_EVENT_IOC_DISABLE, 0);
	read_values(counted);
}

static void life(void (*meanwhile)(void))
{
	const struct group opened = open_group((struct perf_event_attr){ .size = 0 });

	count_nothing(&opened);
	if (meanwhile)
		meanwhile();
	close_group(&opened);
}

static void whole_life(void)
{
	life(NULL);
}

static void thread_life(void)
{
	life(await_other_threads);
}

static void read_group(void)
{
	read_values(&group);
}

static void start_and_stop(void)
{
	count_nothing(&group);
}

static void enable(void)
{
	ioctl(group.fds[0], PERF_EVENT_IOC_ENABLE, 0);
}

static void disable(void)
{
	ioctl(group.fds[0], PERF_EVENT_IOC_DISABLE, 0);
	if (ring)
		ring->data_tail = ring->data_head;
}

static void begin(int size, struct perf_event_attr attr)
{
	event_count = size;
	group = open_group(attr);
}

static void run_life(int size)
{
	event_count = size;
	measure(whole_life);
}

static void run_read(int size)
{
	begin(size, (struct perf_event_attr){ .size = 0 });
	enable();
	measure(read_group);
}

static void run_start_stop(int size)
{
	begin(size, (struct perf_event_attr){ .size = 0 });
	measure(start_and_stop);
}

static void on_signal(int signal)
{
	(void)signal;
}

static void run_overflow(int size)
{
	begin(size, (struct perf_event_attr){ .sample_period = 1 });
	signal(SIGRTMIN, on_signal);
	fcntl(group.fds[0], F_SETOWN, getpid());
	fcntl(group.fds[0], F_SETSIG, SIGRTMIN);
	fcntl(group.fds[0], F_SETFL, O_ASYNC);
	measure_extra_per_fault(enable, disable);
}

static void run_profil(int size)
{
	begin(size, (struct perf_event_attr){ .sample_period = 1, .sample_type = PERF_SAMPLE_IP });
	ring = mmap(NULL, (RING_PAGES + 1) * (size_t)sysconf(_SC_PAGESIZE), PROT_READ | PROT_WRITE,
		    MAP_SHARED, group.fds[0], 0);
	if (ring == MAP_FAILED)
		fail("mmap", 0);
	measure_extra_per_fault(enable, disable);
}

static void run_threads(int size)
{
	event_count = 4;
	measure_threads(size, thread_life);
}

/* Software events need no multiplexing, and a reset or an accum is one read. */
const struct operation floor_operations[] = {
	{ "life", run_life },
	{ "read", run_read },
	{ "read-multiplexed", run_read },
	{ "read-inherited", run_read },
	{ "start-stop", run_start_stop },
	{ "start-stop-multiplexed", run_start_stop },
	{ "alternate", run_start_stop },
	{ "reset", run_read },
	{ "accum", run_read },
	{ "overflow", run_overflow },
	{ "profil", run_profil },
	{ "threads", run_threads },
	{ NULL, NULL },
};
