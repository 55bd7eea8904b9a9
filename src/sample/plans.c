/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Reads code from its file where that is known, since the process may be gone by the drain, and
 * else from the process: JIT code, deleted files, and those of another mount namespace.
 */
#include "sample/plans.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include "sample/mappings.h"

enum {
	THREAD_CACHE_ENTRIES = 1024,
	TASKS_CACHE_ENTRIES = 8192,
	WINDOW_BYTES = ACCESS_CODE_BEFORE + ACCESS_CODE_AFTER,
	SMALLEST_PAGE = 4096,
};

/* A plan is kept under its place in a mapping, and under its code, which other processes share. */
struct cached_plan {
	uint64_t key;
	struct access_plan plan;
};

struct plans {
	enum instruction_set set;
	struct mappings *mappings; /* may be NULL */
	uint64_t vdso;		   /* this process's, which is the same as any other's */
	uint64_t window[WINDOW_BYTES / sizeof(uint64_t)];
	size_t cache_entries;
	struct cached_plan cache[];
};

struct plans *plans_new(enum instruction_set set, bool follows_tasks)
{
	const size_t entries = follows_tasks ? TASKS_CACHE_ENTRIES : THREAD_CACHE_ENTRIES;
	struct plans *plans = calloc(1, sizeof(*plans) + entries * sizeof(*plans->cache));

	if (!plans)
		return NULL;
	plans->set = set;
	plans->vdso = getauxval(AT_SYSINFO_EHDR);
	plans->cache_entries = entries;
	if (!follows_tasks)
		return plans;
	plans->mappings = calloc(1, sizeof(*plans->mappings));
	if (plans->mappings)
		return plans;
	free(plans);
	return NULL;
}

void plans_free(struct plans *plans)
{
	if (plans)
		free(plans->mappings);
	free(plans);
}

void plans_learn_process(struct plans *plans, uint32_t pid)
{
	mappings_learn_process(plans->mappings, pid);
}

void plans_follow(struct plans *plans, const struct evfit_task_record *task)
{
	if (plans->mappings)
		mappings_follow(plans->mappings, task);
}

static ssize_t read_memory(uint32_t pid, uint64_t address, void *bytes, size_t size)
{
	// NOLINTNEXTLINE(performance-no-int-to-ptr): it is an address in the other process
	const struct iovec local = { bytes, size }, remote = { (void *)(uintptr_t)address, size };

	return process_vm_readv((pid_t)pid, &local, 1, &remote, 1, 0);
}

static ssize_t read_file(const struct mapping *mapping, uint64_t offset, void *bytes, size_t size)
{
	const int fd = open(mapping->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
	struct stat file;
	ssize_t length = -1;

	if (fd < 0)
		return -1;
	if (fstat(fd, &file) == 0 && S_ISREG(file.st_mode) && file.st_ino == mapping->inode)
		length = pread(fd, bytes, size, (off_t)offset);
	close(fd);
	return length;
}

static struct code_window window_within(struct plans *plans, uint64_t ip, uint64_t start,
					uint64_t end)
{
	if (ip - start > ACCESS_CODE_BEFORE)
		start = ip - ACCESS_CODE_BEFORE;
	if (end - ip > ACCESS_CODE_AFTER)
		end = ip + ACCESS_CODE_AFTER;
	return (struct code_window){ (const uint8_t *)plans->window, start, (size_t)(end - start) };
}

static bool cut_to(struct code_window *window, ssize_t length, uint64_t ip)
{
	window->size = length > 0 ? (size_t)length : 0;
	return ip - window->address < window->size;
}

static bool read_mapped(struct plans *plans, const struct mapping *mapping, uint64_t ip,
			struct code_window *window)
{
	ssize_t length = -1;

	*window = window_within(plans, ip, mapping->start, mapping->end);

	const uint64_t offset = window->address - mapping->start;

	if (strcmp(mapping->path, "[vdso]") == 0)
		length = read_memory((uint32_t)getpid(), plans->vdso + offset, plans->window,
				     window->size);
	else if (mapping->inode)
		length = read_file(mapping, mapping->offset + offset, plans->window, window->size);
	return cut_to(window, length, ip);
}

/* The page before may not be mapped. The thread is asked, since the main one may have ended. */
static bool read_live(struct plans *plans, const struct evfit_sample *sample,
		      struct code_window *window)
{
	const uint64_t starts[] = { 0, sample->ip - sample->ip % SMALLEST_PAGE };
	const uint32_t tasks[] = { sample->tid, sample->pid };

	if (plans->mappings && mappings_replaced_since(plans->mappings, sample->pid, sample->time))
		return false;
	for (size_t i = 0; i < 4; i++) {
		*window = window_within(plans, sample->ip, starts[i % 2], UINT64_MAX);
		if (cut_to(window,
			   read_memory(tasks[i / 2], window->address, plans->window, window->size),
			   sample->ip))
			return true;
	}
	return false;
}

static uint64_t mix(uint64_t hash, uint64_t word)
{
	hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
	return hash ^ (hash >> 32);
}

static struct cached_plan *entry_for(struct plans *plans, uint64_t key)
{
	return &plans->cache[key % plans->cache_entries];
}

static const struct access_plan *plan_for(struct plans *plans, const struct code_window *window,
					  uint64_t ip)
{
	uint64_t key = mix(mix(0, window->size), ip - window->address);

	memset((char *)plans->window + window->size, 0, WINDOW_BYTES - window->size);
	for (size_t i = 0; i < WINDOW_BYTES / sizeof(uint64_t); i++)
		key = mix(key, plans->window[i]);

	struct cached_plan *entry = entry_for(plans, key);

	if (entry->key != key) {
		entry->key = key;
		access_plan(plans->set, window, ip, &entry->plan);
	}
	return &entry->plan;
}

const struct access_plan *plans_find(struct plans *plans, const struct evfit_sample *sample)
{
	struct mapping mapping;
	struct code_window window;

	if (plans->mappings &&
	    mappings_find(plans->mappings, sample->pid, sample->time, sample->ip, &mapping)) {
		const uint64_t key = mix(mix(0, mapping.serial), sample->ip);
		struct cached_plan *entry = entry_for(plans, key);

		if (entry->key == key)
			return &entry->plan;
		if (read_mapped(plans, &mapping, sample->ip, &window)) {
			*entry = (struct cached_plan){ key, *plan_for(plans, &window, sample->ip) };
			return &entry->plan;
		}
	}
	return read_live(plans, sample, &window) ? plan_for(plans, &window, sample->ip) : NULL;
}
