/* SPDX-License-Identifier: BSD-3-Clause */
/* The log of executable mappings, forks and execs. */
#include "sample/mappings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* A path never wraps round, so that it can be used in place. */
static uint64_t keep_path(struct mappings *mappings, const char *path)
{
	const size_t size = strlen(path) + 1;
	const size_t room =
		MAPPINGS_PATH_BYTES - mappings->path_bytes_written % MAPPINGS_PATH_BYTES;
	const uint64_t place = mappings->path_bytes_written + (size > room ? room : 0);

	memcpy(&mappings->paths[place % MAPPINGS_PATH_BYTES], path, size);
	mappings->path_bytes_written = place + size;
	return place;
}

void mappings_follow(struct mappings *mappings, const struct evfit_task_record *task)
{
	const bool is_code = task->change == EVFIT_TASK_MMAP && (task->protection & PROT_EXEC);
	const bool is_process = task->change == EVFIT_TASK_FORK && task->pid != task->parent_pid;

	if (!is_code && !is_process && task->change != EVFIT_TASK_EXEC)
		return;

	struct log_entry *entry =
		&mappings->entries[mappings->entries_written % MAPPINGS_LOG_ENTRIES];

	*entry = (struct log_entry){
		.pid = task->pid,
		.change = task->change,
		.time = task->time,
		.start = task->address,
		.end = task->address + task->length,
		.offset = task->offset,
		.inode = task->inode,
		.path = is_code ? keep_path(mappings, task->name) : 0,
		.serial = ++mappings->entries_written,
		.parent_pid = task->parent_pid,
	};
}

/* "START-END PERMISSIONS OFFSET DEVICE INODE PATH" */
static void follow_maps_line(struct mappings *mappings, uint32_t pid, char *line)
{
	struct evfit_task_record task = { .change = EVFIT_TASK_MMAP, .pid = pid };
	char *fields[5];

	for (size_t i = 0; i < 5; i++)
		fields[i] = strsep(&line, " \n");
	if (!line || !strchr(fields[0], '-') || !strchr(fields[1], 'x'))
		return;
	line[strcspn(line, "\n")] = '\0';
	task.address = strtoull(fields[0], NULL, 16);
	task.length = strtoull(strchr(fields[0], '-') + 1, NULL, 16) - task.address;
	task.offset = strtoull(fields[2], NULL, 16);
	task.inode = strtoull(fields[4], NULL, 10);
	task.protection = PROT_EXEC;
	task.name = line + strspn(line, " ");
	mappings_follow(mappings, &task);
}

void mappings_learn_process(struct mappings *mappings, uint32_t pid)
{
	char path[32], *line = NULL;
	size_t room = 0;

	snprintf(path, sizeof(path), "/proc/%u/maps", pid);

	FILE *maps = fopen(path, "re");

	if (!maps)
		return;
	while (getline(&line, &room, maps) > 0)
		follow_maps_line(mappings, pid, line);
	free(line);
	fclose(maps);
}

static const struct log_entry *end_of(const struct mappings *mappings)
{
	if (mappings->entries_written > MAPPINGS_LOG_ENTRIES)
		return mappings->entries + MAPPINGS_LOG_ENTRIES;
	return mappings->entries + mappings->entries_written;
}

/* The last entry up to `time` that decided what the process has at the address. */
static const struct log_entry *last_change(const struct mappings *mappings, uint32_t pid,
					   uint64_t time, uint64_t address)
{
	const struct log_entry *last = NULL, *end = end_of(mappings);

	for (const struct log_entry *entry = mappings->entries; entry < end; entry++) {
		if (entry->pid != pid || entry->time > time)
			continue;
		if (entry->change == EVFIT_TASK_MMAP &&
		    (address < entry->start || address >= entry->end))
			continue;
		if (!last || entry->time > last->time ||
		    (entry->time == last->time && entry->serial > last->serial))
			last = entry;
	}
	return last;
}

bool mappings_find(const struct mappings *mappings, uint32_t pid, uint64_t time, uint64_t address,
		   struct mapping *found)
{
	const struct log_entry *entry = last_change(mappings, pid, time, address);

	/* A child has what its parent had at the fork. */
	while (entry && entry->change == EVFIT_TASK_FORK && entry->time > 0)
		entry = last_change(mappings, entry->parent_pid, entry->time - 1, address);
	if (!entry || entry->change != EVFIT_TASK_MMAP ||
	    mappings->path_bytes_written - entry->path > MAPPINGS_PATH_BYTES)
		return false;
	*found = (struct mapping){
		entry->serial, entry->start, entry->end,
		entry->offset, entry->inode, &mappings->paths[entry->path % MAPPINGS_PATH_BYTES]
	};
	return true;
}

bool mappings_replaced_since(const struct mappings *mappings, uint32_t pid, uint64_t time)
{
	for (const struct log_entry *entry = mappings->entries; entry < end_of(mappings); entry++)
		if (entry->pid == pid && entry->time > time && entry->change != EVFIT_TASK_MMAP)
			return true;
	return false;
}
