/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Counts context switches from switch records. The rings overwrite themselves and are never
 * drained: the records have one size, so the head of a ring tells how many there have been.
 *
 * A task writes one record when it comes onto a CPU, and one when it leaves. So the records pair
 * up, except for one of each task that is running now, or that left by exiting.
 */
#include "counter/switches.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/error.h"
#include "base/process.h"
#include "base/text.h"
#include "ring/ring.h"

#define TASK_RING_BYTES 16384

struct switch_record {
	struct perf_event_header header;
	uint32_t pid, tid;
};

/* Of a fork or an exit. */
struct task_record {
	struct perf_event_header header;
	uint32_t pid, parent_pid, tid, parent_tid;
	uint64_t time;
};

struct cpu_rings {
	struct ring switches;
	struct ring tasks; /* only for an inherited event */
};

struct switches {
	uint32_t process;
	size_t count;
	struct cpu_rings cpus[];
};

/* A ring that is mapped read-only is overwritten. The mapping keeps the event alive. */
static int map_ring(int fd, size_t bytes, struct ring *ring)
{
	const size_t page = (size_t)sysconf(_SC_PAGESIZE);
	const size_t size = bytes > page ? bytes : page;
	unsigned char *memory = mmap(NULL, page + size, PROT_READ, MAP_SHARED, fd, 0);

	if (memory == MAP_FAILED && errno == EPERM)
		return evfit_refuse(
			EVFIT_ELOCKED,
			"raise the limit (ulimit -l) or sysctl kernel.perf_event_mlock_kb",
			"out of locked memory for the records of context switches");
	if (memory == MAP_FAILED)
		return refuse_errno(errno, "mapping the switch records");
	*ring = (struct ring){ .page = (void *)memory,
			       .data = memory + page,
			       .size = size,
			       .process = process_generation };
	/* Otherwise a read would add page faults to the user's counts. */
	for (size_t offset = 0; offset < page + size; offset += page)
		(void)*(volatile unsigned char *)(memory + offset);
	return EVFIT_OK;
}

static int open_ring(const struct fit *fit, size_t bytes, struct ring *ring)
{
	const int fd = policy_open_plain(fit, -1);
	int status;

	if (fd < 0)
		return fd;
	status = map_ring(fd, bytes, ring);
	if (status == EVFIT_OK && !fit->attr.enable_on_exec &&
	    ioctl(fd, PERF_EVENT_IOC_ENABLE, 0) != 0)
		status = refuse_errno(errno, "enabling the switch records");
	close(fd);
	return status;
}

static int open_cpu(struct fit fit, int32_t cpu, struct cpu_rings *rings)
{
	int status;

	fit.cpu = cpu;
	fit.attr.sample_id_all = 1;
	fit.attr.sample_type = PERF_SAMPLE_TID;
	status = open_ring(&fit, 0, &rings->switches);
	if (status != EVFIT_OK || !fit.attr.inherit)
		return status;
	fit.attr.sample_id_all = 0;
	fit.attr.context_switch = 0;
	fit.attr.task = 1;
	return open_ring(&fit, TASK_RING_BYTES, &rings->tasks);
}

static int read_online_cpus(cpu_set_t *cpus)
{
	char text[4096];

	if (!file_read("/sys/devices/system/cpu/online", text, sizeof(text)) ||
	    !cpu_list_parse(text, cpus))
		return evfit_refuse(EVFIT_ESYSTEM, "mount sysfs on /sys",
				    "the list of online CPUs cannot be read");
	if (CPU_COUNT(cpus) < sysconf(_SC_NPROCESSORS_ONLN))
		return evfit_refuse(EVFIT_EUNSUPPORTED, "give each thread a set of its own",
				    "inherited switch records cover only the first %d CPUs",
				    CPU_SETSIZE);
	return EVFIT_OK;
}

int switches_open(const struct fit *fit, struct switches **switches)
{
	const bool each_cpu = fit->attr.inherit; /* the kernel maps no other inherited event */
	struct switches *fresh;
	cpu_set_t cpus;
	int status = EVFIT_OK;

	CPU_ZERO(&cpus);
	CPU_SET(0, &cpus);
	if (each_cpu)
		status = read_online_cpus(&cpus);
	if (status != EVFIT_OK)
		return status;
	fresh = calloc(1, sizeof(*fresh) + (size_t)CPU_COUNT(&cpus) * sizeof(fresh->cpus[0]));
	if (!fresh)
		return refuse_memory();
	fresh->process = process_generation;
	for (int32_t cpu = 0; status == EVFIT_OK && cpu < CPU_SETSIZE; cpu++)
		if (CPU_ISSET((size_t)cpu, &cpus))
			status = open_cpu(*fit, each_cpu ? cpu : -1, &fresh->cpus[fresh->count++]);
	if (status == EVFIT_OK)
		*switches = fresh;
	else
		switches_close(fresh);
	return status;
}

void switches_close(struct switches *switches)
{
	for (size_t i = 0; switches && i < switches->count; i++) {
		ring_unmap(&switches->cpus[i].switches);
		ring_unmap(&switches->cpus[i].tasks);
	}
	free(switches);
}

static uint64_t records_in(const struct ring *ring, size_t record_size)
{
	if (!ring->page)
		return 0;
	return __atomic_load_n(&ring->page->data_head, __ATOMIC_ACQUIRE) / record_size;
}

static const void *record_at(const struct ring *ring, size_t record_size, uint64_t index)
{
	return ring->data + (index * record_size & (ring->size - 1));
}

/* The switch records of one CPU, less that of a task that is running there now. */
static uint64_t finished_records(const struct cpu_rings *rings)
{
	const uint64_t count = records_in(&rings->switches, sizeof(struct switch_record));
	const uint64_t changes = records_in(&rings->tasks, sizeof(struct task_record));
	const struct switch_record *last;
	const struct task_record *change;

	if (count == 0)
		return 0;
	last = record_at(&rings->switches, sizeof(*last), count - 1);
	if (last->header.misc & PERF_RECORD_MISC_SWITCH_OUT)
		return count;
	if (changes == 0)
		return count - 1;
	change = record_at(&rings->tasks, sizeof(*change), changes - 1);
	if (change->header.type == PERF_RECORD_EXIT && change->tid == last->tid)
		return count;
	return count - 1;
}

/* Once a ring has been overwritten, each task that was started is taken to have exited too. */
static uint64_t count_exits(const struct switches *switches)
{
	uint64_t changes = 0;
	uint64_t exits = 0;
	bool complete = true;

	for (size_t i = 0; i < switches->count; i++) {
		const struct ring *ring = &switches->cpus[i].tasks;
		const uint64_t count = records_in(ring, sizeof(struct task_record));

		changes += count;
		complete = complete && count * sizeof(struct task_record) <= ring->size;
		for (uint64_t k = 0; complete && k < count; k++) {
			const struct task_record *change = record_at(ring, sizeof(*change), k);

			exits += change->header.type == PERF_RECORD_EXIT;
		}
	}
	return complete ? exits : (changes + 1) / 2;
}

int switches_count(const struct switches *switches, uint64_t *count)
{
	uint64_t records = 1; /* the first task may have been running when the records began */
	uint64_t exits;

	if (switches->process != process_generation)
		return refuse_forked();
	for (size_t i = 0; i < switches->count; i++)
		records += finished_records(&switches->cpus[i]);
	exits = count_exits(switches);
	*count = records > exits ? (records - exits) / 2 : 0;
	return EVFIT_OK;
}
