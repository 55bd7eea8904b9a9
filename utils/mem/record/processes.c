/* SPDX-License-Identifier: BSD-3-Clause */
/* What lies where in each sampled process, kept up to date as events come in order of time. */
#include "processes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "commands.h"
#include "message.h"
#include "source_lines.h"

struct process {
	/* The first that covers an address explains it. */
	struct ranges threads; /* their stacks and thread-local data */
	struct heap heap;
	struct ranges images, mappings;
	struct ranges in_transit; /* mappings that mremap() is moving, at their destinations */
	uint64_t large_mappings;
	uint64_t first_break;	 /* some kernels report the start of that area as anonymous */
	int64_t threads_started; /* less those that ended; -1 when the first has, too */
	bool is_tracked;
	char command[16]; /* from its exec; a forked child has none */
};

static struct process *process_of(struct processes *processes, uint32_t pid)
{
	if (!processes->last || processes->last_pid != pid)
		processes->last = table_get(&processes->by_pid, &pid, sizeof(pid),
					    sizeof(struct process), NULL);
	processes->last_pid = pid;
	processes->last->heap.groups = &processes->groups;
	return processes->last;
}

static void clear(struct process *process)
{
	ranges_clear(&process->threads);
	heap_clear(&process->heap);
	ranges_clear(&process->images);
	ranges_clear(&process->mappings);
	ranges_clear(&process->in_transit);
	*process = (struct process){ 0 };
}

static void inherit(struct process *child, struct process *parent)
{
	clear(child);
	ranges_copy(&child->threads, &parent->threads);
	heap_inherit(&child->heap, &parent->heap);
	ranges_copy(&child->images, &parent->images);
	ranges_copy(&child->mappings, &parent->mappings);
	child->large_mappings = parent->large_mappings;
	child->first_break = parent->first_break;
	child->is_tracked = parent->is_tracked;
}

/* The inode tells a rebuilt program from its former self. */
static struct module *module_of(struct processes *processes, const struct evfit_task_record *record)
{
	char *key = format_text("%llx %s", (unsigned long long)record->inode, record->name);
	struct module *module =
		table_get(&processes->modules, key, strlen(key), sizeof(*module), NULL);

	if (!module->path) {
		module->path = must(strdup(record->name));
		module->is_tracker =
			strcmp(basename(module->path), HEAP_LIBRARY) == 0 ||
			strcmp(basename(module->path), HEAP_LIBRARY_FOR_ALLOCATORS) == 0;
	}
	free(key);
	return module;
}

/* Nothing reports dlclose(), so an image goes when something else takes the place of its file. */
static void evict_images(struct process *process, uint64_t start, uint64_t end,
			 const struct module *newcomer)
{
	const struct range *image;

	for (uint64_t at = start; (image = ranges_first(&process->images, at, end));) {
		const struct module *module = image->occupant.source;
		const elf_segment *last = &module->segments.items[module->segments.count - 1];
		const bool is_its_bss =
			!newcomer && start >= image->occupant.origin + last->p_vaddr;

		at = image->end;
		if (module != newcomer && !is_its_bss)
			ranges_erase(&process->images, image->start, image->end);
	}
}

static void map_file(struct process *process, struct module *module,
		     const struct evfit_task_record *record)
{
	const uint64_t start = record->address, end = start + record->length;
	struct image image;

	evict_images(process, start, end, module);
	ranges_erase(&process->threads, start, end);
	heap_erase(&process->heap, start, end);
	ranges_put(&process->mappings, start, end,
		   (struct occupant){ OCCUPANT_FILE, .origin = start - record->offset,
				      .size = record->offset + record->length, .source = module });
	if (!(record->protection & PROT_EXEC) ||
	    !module_image(module, start, record->offset, &image))
		return;
	ranges_put(&process->images, image.start, image.end,
		   (struct occupant){ OCCUPANT_IMAGE, .origin = image.bias,
				      .size = image.end - image.start, .source = module });
	if (module->is_tracker)
		process->is_tracked = true;
}

static void fill_gap(struct process *process, uint64_t start, uint64_t end)
{
	if (start >= end)
		return;
	const bool told_apart =
		end - start >= LARGE_BLOCK && process->large_mappings < MAPPINGS_TOLD_APART;

	evict_images(process, start, end, NULL);
	ranges_put(&process->mappings, start, end,
		   (struct occupant){ OCCUPANT_ANONYMOUS,
				      told_apart ? ++process->large_mappings : 0, start,
				      .size = told_apart ? end - start : 0 });
}

/* The kernel reports a new mapping together with the neighbours that it merged with. */
static void map_anonymous(struct process *process, uint64_t start, uint64_t end)
{
	const struct range *known;
	uint64_t gap = start;

	for (uint64_t at = start; (known = ranges_first(&process->mappings, at, end));) {
		at = known->end;
		if (known->occupant.kind == OCCUPANT_ANONYMOUS) {
			fill_gap(process, gap, known->start);
			gap = at;
		}
	}
	fill_gap(process, gap, end);
}

static bool is_anonymous(const char *name)
{
	static const char *const prefixes[] = { "//anon", "/dev/zero", "/anon_hugepage", "[anon" };

	for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++) {
		if (strncmp(name, prefixes[i], strlen(prefixes[i])) == 0)
			return true;
	}
	return !*name;
}

static void map(struct processes *processes, struct process *process,
		const struct evfit_task_record *record)
{
	const uint64_t start = record->address, end = start + record->length;

	if (strcmp(record->name, "[stack]") == 0)
		ranges_put(&process->mappings, start, end,
			   (struct occupant){ OCCUPANT_STACK, .origin = end });
	else if (strcmp(record->name, "[heap]") == 0)
		ranges_put(&process->mappings, start, end,
			   (struct occupant){ OCCUPANT_BREAK, .origin = start });
	else if (is_anonymous(record->name))
		map_anonymous(process, start, end);
	else
		map_file(process, module_of(processes, record), record);
}

static void end_process(struct processes *processes, struct process *process)
{
	if (*process->command && !process->is_tracked)
		table_intern(&processes->untracked, process->command);
	clear(process);
}

void processes_follow_task(struct processes *processes, const struct evfit_task_record *record)
{
	struct process *process = process_of(processes, record->pid);

	switch (record->change) {
	case EVFIT_TASK_MMAP:
		map(processes, process, record);
		processes->any_tracked |= process->is_tracked;
		break;
	case EVFIT_TASK_EXEC:
		clear(process);
		snprintf(process->command, sizeof(process->command), "%s", record->name);
		break;
	case EVFIT_TASK_FORK:
		if (record->pid == record->parent_pid)
			process->threads_started++;
		else
			inherit(process, process_of(processes, record->parent_pid));
		break;
	case EVFIT_TASK_EXIT:
		/* If a thread's start was lost, the count alone would end the process too soon. */
		if (--process->threads_started < 0 && record->tid == record->pid)
			end_process(processes, process);
		break;
	}
}

/* The vDSO has no file to give symbols, so all of it is one place. */
static struct code code_outside_images(const struct process *process, uint64_t address)
{
	const struct range *mapping = ranges_at(&process->mappings, address);
	struct module *module = mapping ? mapping->occupant.source : NULL;

	if (module && strcmp(module->path, "[vdso]") == 0)
		return (struct code){ module, 0 };
	return (struct code){ NULL, 0 };
}

static struct code code_at(const struct process *process, uint64_t address)
{
	const struct range *image = ranges_at(&process->images, address);

	if (!image)
		return code_outside_images(process, address);
	return (struct code){ image->occupant.source,
			      (uintptr_t)(address - image->occupant.origin) };
}

static void define_site(struct processes *processes, struct process *process,
			const struct heap_event *event, const uint64_t *returns)
{
	struct code frames[HEAP_FRAMES];

	if (!event->words || event->words > HEAP_FRAMES)
		return;
	/* A return address may already belong to the next line. */
	for (size_t i = 0; i < event->words; i++)
		frames[i] = code_at(process, returns[i] - 1);
	heap_define_site(&process->heap, event->site,
			 site_of_frames(&processes->sites, frames, event->words));
}

char *payload_text(const struct heap_event *event, const uint64_t *payload)
{
	return must(strndup((const char *)payload, event->words * sizeof(*payload)));
}

static void define_name(struct processes *processes, struct process *process,
			const struct heap_event *event, const uint64_t *payload)
{
	char *name = payload_text(event, payload);

	heap_define_site(&process->heap, event->site, site_of_name(&processes->sites, name));
	free(name);
}

static void add_thread_local(struct process *process, const struct heap_event *event,
			     uint64_t in_module)
{
	struct module *module = code_at(process, in_module).module;

	if (module)
		ranges_put(&process->threads, event->address, event->address + event->size,
			   (struct occupant){ OCCUPANT_THREAD_LOCAL, .origin = event->address,
					      .size = event->size, .source = module });
}

static void unmap(struct process *process, uint64_t start, uint64_t end)
{
	ranges_erase(&process->threads, start, end);
	heap_erase(&process->heap, start, end);
	ranges_erase(&process->mappings, start, end);
}

static void depart(struct process *process, const struct heap_event *event, uint64_t start,
		   uint64_t end)
{
	const struct range *mapping = ranges_at(&process->mappings, event->address);
	struct occupant moved = { OCCUPANT_ANONYMOUS, .origin = start };

	if (mapping && mapping->occupant.kind == OCCUPANT_FILE) {
		moved = mapping->occupant;
		moved.origin += start - event->address;
		moved.size = end - moved.origin;
	}
	ranges_put(&process->in_transit, start, end, moved);
	unmap(process, event->address, event->address + event->size);
}

/* Returns whether it is anonymous memory. */
static bool arrive(struct process *process, uint64_t address)
{
	const struct range *found = ranges_at(&process->in_transit, address);

	if (!found)
		return false;
	const struct range moved = *found;

	ranges_erase(&process->in_transit, moved.start, moved.end);
	evict_images(process, moved.start, moved.end, moved.occupant.source);
	unmap(process, moved.start, moved.end);
	ranges_put(&process->mappings, moved.start, moved.end, moved.occupant);
	return moved.occupant.kind == OCCUPANT_ANONYMOUS;
}

void processes_follow_heap(struct processes *processes, uint32_t pid, uint32_t tid,
			   const struct heap_event *event, const uint64_t *payload)
{
	struct process *process = process_of(processes, pid);
	const uint64_t start = event->address, end = start + event->size;
	const uint64_t first = event->words > 0 ? payload[0] : 0;

	switch (event->change) {
	case HEAP_SITE:
		define_site(processes, process, event, payload);
		break;
	case HEAP_SITE_NAME:
		define_name(processes, process, event, payload);
		break;
	case HEAP_FILLING:
		heap_filling(&process->heap, event, tid);
		break;
	case HEAP_ALLOCATED:
	case HEAP_MAPPED:
		heap_allocated(&process->heap, event, tid);
		break;
	case HEAP_FREED:
		heap_freed(&process->heap, event);
		break;
	case HEAP_SCRATCH:
		heap_scratch(&process->heap, event, tid, first);
		break;
	case HEAP_NAMED:
		heap_named(&process->heap, event);
		break;
	case HEAP_UNNAMED:
		heap_unnamed(&process->heap, event);
		break;
	case HEAP_UNMAPPED:
		unmap(process, start, end);
		break;
	case HEAP_DEPARTED:
		if (event->words == 2)
			depart(process, event, first, first + payload[1]);
		break;
	case HEAP_ARRIVED:
		if (arrive(process, start))
			heap_allocated(&process->heap, event, tid);
		break;
	case HEAP_BREAK:
		process->first_break = start;
		break;
	case HEAP_STACK:
		ranges_put(&process->threads, start, end,
			   (struct occupant){ OCCUPANT_STACK, first, .origin = end });
		break;
	case HEAP_THREAD_LOCAL:
		add_thread_local(process, event, first);
		break;
	case HEAP_THREAD_ENDED:
		ranges_erase(&process->threads, start, end);
		break;
	default:
		break;
	}
}

struct code processes_code_at(struct processes *processes, uint32_t pid, uint64_t address)
{
	return code_at(process_of(processes, pid), address);
}

/* The variable there, if it has a symbol. The module's addresses are counted from `base`. */
static struct occupant within_module(const struct range *range, uint64_t address, uint64_t base)
{
	struct occupant occupant = range->occupant;
	const struct symbol *symbol = module_symbol(occupant.source, address - base);

	if (symbol && symbol->is_data)
		return (struct occupant){ OCCUPANT_GLOBAL, symbol->address, base + symbol->address,
					  symbol->size, .source = occupant.source };
	occupant.origin = range->start;
	return occupant;
}

struct occupant processes_data_at(struct processes *processes, const struct evfit_sample *sample,
				  uint64_t address)
{
	struct process *process = process_of(processes, sample->pid);
	const struct range *range = ranges_at(&process->threads, address);
	struct occupant block;

	if (range && range->occupant.kind == OCCUPANT_THREAD_LOCAL)
		return within_module(range, address, range->occupant.origin - THREAD_LOCAL_BASE);
	if (range)
		return range->occupant;
	if (heap_block_at(&process->heap, sample->tid, sample->time, address, &block))
		return block;
	range = ranges_at(&process->images, address);
	if (range)
		return within_module(range, address, range->occupant.origin);
	range = ranges_at(&process->mappings, address);
	if (!range)
		return (struct occupant){ OCCUPANT_UNKNOWN, .origin = address };
	if (range->occupant.kind == OCCUPANT_ANONYMOUS && process->first_break &&
	    process->first_break >= range->start && process->first_break <= range->end)
		return (struct occupant){ OCCUPANT_BREAK, .origin = range->start };
	/* Where blocks are tracked, the rest is the allocator's, and its pieces mean nothing. */
	if (process->is_tracked && range->occupant.kind == OCCUPANT_ANONYMOUS)
		return (struct occupant){ OCCUPANT_ANONYMOUS, .origin = range->occupant.origin };
	return range->occupant;
}

void processes_free(struct processes *processes)
{
	struct process *process;
	struct module *module;

	for (size_t cursor = 0; (process = table_next(&processes->by_pid, &cursor));)
		clear(process);
	for (size_t cursor = 0; (module = table_next(&processes->modules, &cursor));) {
		source_lines_free(module);
		module_free(module);
	}
	table_free(&processes->by_pid);
	table_free(&processes->modules);
	groups_free(&processes->groups);
	sites_free(&processes->sites);
	table_free(&processes->untracked);
}
